//! The values of one feature that reach a node, as data. `wording.rs` formats them.
//!
//! A branch's condition omits the categories and missing values that its ancestors exclude, so
//! every format lists the same categories for it. A condition is never much larger than its split.

use std::collections::BTreeSet;

use bosket_data::Schema;
use bosket_model::{Split, Test, Tree};

use crate::guard::{Guards, Values};

/// A branch with at most this many categories lists them, even if its split stores fewer.
pub(crate) const MAX_LISTED_CATEGORIES: usize = 64;

/// The same limit for the rest of a one-vs-rest split, which is clearer as a negation.
const MAX_LISTED_REST: usize = 3;

/// A set of non-missing values. Category codes ascend.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueSet {
    Empty,
    Number(f64),
    Interval {
        above: Option<f64>,
        at_most: Option<f64>,
        excluded: Vec<f64>,
    },
    Categories(Vec<u32>),
    /// The categories of a numbered `group`, or else all of the schema's, without `excluded`.
    OtherCategories {
        group: Option<usize>,
        excluded: Vec<u32>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub feature: usize,
    pub values: ValueSet,
    /// The fraction of a row with a missing or unseen value that passes: 0 or 1, unless blended.
    pub missing_fraction: f64,
    /// If set, `missing_fraction` also applies to every category that is not among these.
    pub unblended_categories: Option<Vec<u32>>,
}

impl Condition {
    /// The values that pass both this condition and `descendant`, which tests the same feature
    /// further down the tree.
    pub fn intersect(&self, descendant: &Self) -> Self {
        use ValueSet::{Categories, Empty, Interval, Number, OtherCategories};
        let values = match (&self.values, &descendant.values) {
            (&Number(number), other) | (other, &Number(number)) if other.contains(number) => {
                Number(number)
            }
            (
                Interval { above, at_most, excluded },
                Interval { above: other_above, at_most: other_at_most, excluded: other_excluded },
            ) => Interval {
                above: above.iter().chain(other_above).copied().reduce(f64::max),
                at_most: at_most.iter().chain(other_at_most).copied().reduce(f64::min),
                excluded: [&excluded[..], other_excluded].concat(),
            },
            (_, Categories(codes)) => Categories(codes.clone()),
            (Categories(codes), OtherCategories { excluded, .. }) => {
                Categories(subtract_codes(codes.iter().copied(), excluded))
            }
            (OtherCategories { group, excluded }, OtherCategories { excluded: other, .. }) => {
                let mut excluded = [&excluded[..], other].concat();
                excluded.sort_unstable();
                OtherCategories { group: *group, excluded }
            }
            _ => Empty,
        };
        let missing_fraction = self.missing_fraction * descendant.missing_fraction;
        Self { feature: self.feature, values, missing_fraction, unblended_categories: None }
    }
}

impl ValueSet {
    fn contains(&self, number: f64) -> bool {
        match self {
            Self::Number(own) => *own == number,
            Self::Interval { above, at_most, excluded } => {
                above.is_none_or(|bound| number > bound)
                    && at_most.is_none_or(|bound| number <= bound)
                    && !excluded.contains(&number)
            }
            _ => false,
        }
    }
}

fn subtract_codes(codes: impl Iterator<Item = u32>, excluded: &[u32]) -> Vec<u32> {
    codes.filter(|code| excluded.binary_search(code).is_err()).collect()
}

/// What the ancestors of a node let through of one feature.
#[derive(Clone, Default)]
struct Domain {
    /// `None` for all of the schema's categories.
    categories: Option<BTreeSet<u32>>,
    excludes_missing: bool,
}

/// Reverts the categories of a [`Domain`] after a subtree has been visited.
enum CategoryUndo {
    Keep,
    Replace(Option<BTreeSet<u32>>),
    Insert(Vec<u32>),
}

impl Domain {
    /// The condition of each branch. `weight_fraction` gives a branch's fraction of a blended row.
    fn build_conditions(
        &self,
        schema: &Schema,
        split: &Split,
        weight_fraction: impl Fn(usize) -> f64,
    ) -> Vec<Condition> {
        let feature = split.rule.feature as usize;
        let category_count = count_categories(schema, feature);
        let max_listed = match &split.rule.test {
            Test::Equals(_) => MAX_LISTED_REST,
            Test::Levels(routes) => routes.len().max(MAX_LISTED_CATEGORIES),
            _ => MAX_LISTED_CATEGORIES,
        };
        let restrict = |values| self.restrict_values(values, category_count, max_listed);
        let Guards { branches, blend } = Guards::new(split, schema);
        let is_blend = blend.is_some();
        let unblended_categories = match (&split.rule.test, blend) {
            (Test::Levels(routes), Some(blend))
                if restrict(blend.values.clone()) != ValueSet::Empty =>
            {
                Some(Vec::from_iter(routes.iter().map(|route| route.level)))
            }
            _ => None,
        };
        let conditions = branches.into_iter().enumerate().map(|(branch, guard)| Condition {
            feature,
            missing_fraction: match is_blend {
                _ if self.excludes_missing && unblended_categories.is_none() => 0.0,
                true => weight_fraction(branch),
                false => f64::from(guard.missing),
            },
            values: restrict(guard.values),
            unblended_categories: unblended_categories.clone(),
        });
        conditions.collect()
    }

    fn restrict_values(
        &self,
        values: Values,
        category_count: usize,
        max_listed: usize,
    ) -> ValueSet {
        let interval = |above, at_most, excluded| ValueSet::Interval { above, at_most, excluded };
        let retain_reachable = |mut codes: Vec<u32>| {
            codes.retain(|code| self.categories.as_ref().is_none_or(|set| set.contains(code)));
            codes
        };
        let list = |codes: Vec<u32>| match codes.is_empty() {
            true => ValueSet::Empty,
            false => ValueSet::Categories(codes),
        };
        let exclude = |codes| {
            let excluded = retain_reachable(codes);
            let reachable_count = self.categories.as_ref().map_or(category_count, BTreeSet::len);
            match &self.categories {
                _ if reachable_count > max_listed + excluded.len() => {
                    ValueSet::OtherCategories { group: None, excluded }
                }
                Some(reachable) => list(subtract_codes(reachable.iter().copied(), &excluded)),
                None => list(subtract_codes(0..category_count as u32, &excluded)),
            }
        };
        match values {
            Values::Nothing => ValueSet::Empty,
            Values::AnyNumber => interval(None, None, Vec::new()),
            Values::AtMost(threshold) => interval(None, Some(threshold), Vec::new()),
            Values::Above(threshold) => interval(Some(threshold), None, Vec::new()),
            Values::Except(numbers) => interval(None, None, numbers),
            Values::Exactly(number) => ValueSet::Number(number),
            Values::OtherLevels(codes) => exclude(codes),
            Values::Levels(codes) => list(retain_reachable(codes)),
        }
    }

    /// Applies a condition in time proportional to its size, and returns how to revert that.
    fn narrow_to(&mut self, condition: &Condition, category_count: usize) -> CategoryUndo {
        self.excludes_missing |= condition.missing_fraction == 0.0;
        match &condition.values {
            _ if condition.unblended_categories.is_some() => CategoryUndo::Keep,
            ValueSet::Empty => CategoryUndo::Replace(self.categories.replace(BTreeSet::new())),
            ValueSet::Categories(codes) => {
                CategoryUndo::Replace(self.categories.replace(codes.iter().copied().collect()))
            }
            ValueSet::OtherCategories { excluded, .. } => {
                let reachable =
                    self.categories.get_or_insert_with(|| (0..category_count as u32).collect());
                for code in excluded {
                    reachable.remove(code);
                }
                CategoryUndo::Insert(excluded.clone())
            }
            ValueSet::Number(_) | ValueSet::Interval { .. } => CategoryUndo::Keep,
        }
    }
}

fn count_categories(schema: &Schema, feature: usize) -> usize {
    schema.features()[feature].levels().map_or(0, |categories| categories.len())
}

/// The condition of each branch of a split that has no ancestors, without blended fractions.
pub(crate) fn build_root_conditions(schema: &Schema, split: &Split) -> Vec<Condition> {
    Domain::default().build_conditions(schema, split, |_| 0.0)
}

/// For each node, the condition of the branch that leads to it. It is `None` for the root and
/// below any node that is not expanded.
pub(crate) fn build_tree_conditions(
    schema: &Schema,
    tree: &Tree,
    is_expanded: &[bool],
) -> Vec<Option<Condition>> {
    enum Step {
        Enter { node: usize },
        Leave { feature: usize, excludes_missing: bool, undo: CategoryUndo },
    }
    let nodes = tree.nodes();
    let mut conditions: Vec<Option<Condition>> = vec![None; nodes.len()];
    let mut domains = vec![Domain::default(); schema.features().len()];
    let mut stack = vec![Step::Enter { node: 0 }];
    while let Some(step) = stack.pop() {
        match step {
            Step::Enter { node } => {
                let Some(split) = nodes[node].split.as_ref().filter(|_| is_expanded[node]) else {
                    continue;
                };
                if let Some(condition @ Condition { feature, .. }) = &conditions[node] {
                    let domain = &mut domains[*feature];
                    let excludes_missing = domain.excludes_missing;
                    let undo = domain.narrow_to(condition, count_categories(schema, *feature));
                    stack.push(Step::Leave { feature: *feature, excludes_missing, undo });
                }
                let children = nodes[node].children();
                let fraction =
                    |branch: usize| nodes[children.start + branch].weight / nodes[node].weight;
                let domain = &domains[split.rule.feature as usize];
                let branches = domain.build_conditions(schema, split, fraction);
                for (child, condition) in children.zip(branches) {
                    conditions[child] = Some(condition);
                    stack.push(Step::Enter { node: child });
                }
            }
            Step::Leave { feature, excludes_missing, undo } => {
                let domain = &mut domains[feature];
                domain.excludes_missing = excludes_missing;
                match undo {
                    CategoryUndo::Keep => {}
                    CategoryUndo::Replace(categories) => domain.categories = categories,
                    CategoryUndo::Insert(codes) => {
                        domain.categories.get_or_insert_default().extend(codes);
                    }
                }
            }
        }
    }
    conditions
}

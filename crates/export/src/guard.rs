//! A rule turned inside out: for each branch, the values that take it.

use bosket_data::Schema;
use bosket_model::{Member, Model, Split, Test, Tree};

/// Values of one feature.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    Nothing,
    AnyNumber,
    AtMost(f64),
    Above(f64),
    Exactly(f64),
    Except(Vec<f64>),
    /// These level codes, which ascend.
    Levels(Vec<u32>),
    /// Every category of the feature but those with these ascending codes.
    OtherLevels(Vec<u32>),
}

/// What a row must hold to take a branch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guard {
    pub feature: usize,
    pub values: Values,
    /// Whether a missing value or an unseen category takes it too.
    pub missing: bool,
}

/// Every row passes exactly one of these guards.
pub(crate) struct Guards {
    pub branches: Vec<Guard>,
    /// For the rows that take all branches, if there can be any.
    pub blend: Option<Guard>,
}

impl Guards {
    /// Takes time proportional to the size of the rule, whatever the feature's category count.
    pub fn new(Split { rule, children, .. }: &Split, schema: &Schema) -> Self {
        let (feature, branch_count) = (rule.feature as usize, *children as usize);
        let missing_branch = rule.missing.branch().unwrap_or(*children);
        let categories = schema.features()[feature].levels();
        let mut values = match &rule.test {
            &Test::AtMost { threshold, .. } => {
                vec![Values::AtMost(threshold), Values::Above(threshold)]
            }
            Test::Present => vec![Values::AnyNumber],
            Test::Among(listed) if categories.is_none() => {
                let each = listed.iter().map(|&value| Values::Exactly(value));
                each.chain([Values::Except(listed.to_vec())]).collect()
            }
            Test::Among(listed) => {
                let codes = Vec::from_iter(listed.iter().map(|&code| code as u32));
                let each = codes.iter().map(|&code| Values::Levels(vec![code]));
                each.chain([Values::OtherLevels(codes.clone())]).collect()
            }
            &Test::Equals(code) => {
                vec![Values::Levels(vec![code]), Values::OtherLevels(vec![code])]
            }
            Test::EachLevel => (0..*children).map(|code| Values::Levels(vec![code])).collect(),
            Test::Levels(routes) => {
                let (mut groups, mut routed) = (vec![Vec::new(); branch_count + 1], Vec::new());
                for route in routes.iter().filter(|route| route.branch != missing_branch) {
                    groups[route.branch as usize].push(route.level);
                    routed.push(route.level);
                }
                let mut values = Vec::from_iter(groups.into_iter().map(Values::Levels));
                values[missing_branch as usize] = Values::OtherLevels(routed);
                values
            }
        };
        values.resize(branch_count + 1, Values::Nothing);
        let category_count = categories.map_or(0, |categories| categories.len());
        let mut branches = Vec::from_iter(values.into_iter().zip(0..).map(|(values, branch)| {
            let values = values.shorten_list(category_count);
            Guard { feature, values, missing: branch == missing_branch }
        }));
        Self { blend: branches.pop().filter(|blend| blend.missing), branches }
    }
}

impl Values {
    /// The same values, with a list of at most half of the categories.
    fn shorten_list(self, category_count: usize) -> Self {
        match self {
            Self::Levels(codes) if codes.len() > category_count / 2 => {
                Self::OtherLevels(complement_codes(&codes, category_count))
            }
            Self::OtherLevels(codes) if codes.len() > category_count / 2 => {
                Self::Levels(complement_codes(&codes, category_count))
            }
            values => values,
        }
    }
}

/// The codes below `code_count` that are not in `codes`, which must ascend.
pub(crate) fn complement_codes(codes: &[u32], code_count: usize) -> Vec<u32> {
    let mut excluded = codes.iter().peekable();
    (0..code_count as u32).filter(|code| excluded.next_if_eq(&code).is_none()).collect()
}

/// Whether some row can take several branches of a tree.
pub(crate) fn blends(tree: &Tree) -> bool {
    let mut splits = tree.nodes().iter().filter_map(|node| node.split.as_ref());
    splits.any(|split| split.rule.missing.branch().is_none())
}

/// For each node, the one answer of all leaves below it. An export need not look further there.
pub(crate) fn settled<T: Copy + PartialEq>(
    tree: &Tree,
    answer: impl Fn(usize) -> T,
) -> Vec<Option<T>> {
    let mut answers = vec![None; tree.nodes().len()];
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        answers[index] = match &answers[node.children()] {
            [] => Some(answer(index)),
            [first, others @ ..] => first.filter(|_| others.iter().all(|other| other == first)),
        };
    }
    answers
}

/// The trees that add to one of a model's scores, each with what is [`settled`] of its part.
pub(crate) fn terms(
    model: &Model,
    output: usize,
) -> impl Iterator<Item = (&Tree, Vec<Option<f64>>)> {
    let members = model.members().iter();
    members.filter_map(move |member| Some((&member.tree, list_term_values(member, output)?)))
}

/// What is [`settled`] of a member's part of one score, or `None` if that part is always zero.
pub(crate) fn list_term_values(member: &Member, output: usize) -> Option<Vec<Option<f64>>> {
    let tree = &member.tree;
    let index = output.checked_sub(member.first_output).filter(|&index| index < tree.width())?;
    let values = settled(tree, |leaf| member.weight * tree.value(leaf)[index]);
    (values[0] != Some(0.0)).then_some(values)
}

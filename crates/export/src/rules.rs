//! A tree as if/then rules, in which all tests of a feature are merged into one condition.
//!
//! A long category list is printed once, as a numbered group that rules and other groups refer
//! to. The text is then linear in the size of the tree, for a given number of features.

use std::collections::HashMap;
use std::rc::Rc;

use crate::answer::Answers;
use crate::condition::{Condition, MAX_LISTED_CATEGORIES, ValueSet, build_tree_conditions};
use crate::guard::blends;
use crate::terminal::inert;
use crate::{TreeView, Wording, number};

const BLENDING_NOTE: &str = "\
A row with a missing or unseen value can match several rules, each by the product of the
percentages that apply. Its prediction is their average, weighted by those products.
";

#[derive(Default)]
struct CategoryGroups {
    definitions: Vec<Condition>,
    /// The indices of the definitions that the text refers to, in order of first reference.
    referenced: Vec<usize>,
    /// For each of those indices, its printed number.
    numbers: HashMap<usize, usize>,
}

impl CategoryGroups {
    /// Replaces a long category list by the index of a new group.
    fn extract_long_list(&mut self, mut condition: Condition) -> Condition {
        if let ValueSet::Categories(codes) | ValueSet::OtherCategories { excluded: codes, .. } =
            &condition.values
            && codes.len() > MAX_LISTED_CATEGORIES
        {
            let group = Some(self.definitions.len());
            let reference = ValueSet::OtherCategories { group, excluded: Vec::new() };
            self.definitions.push(Condition {
                feature: condition.feature,
                values: std::mem::replace(&mut condition.values, reference),
                missing_fraction: 0.0,
                unblended_categories: None,
            });
        }
        condition
    }

    fn format_condition(&mut self, wording: Wording<'_>, mut condition: Condition) -> String {
        if let ValueSet::OtherCategories { group: Some(group), .. } = &mut condition.values {
            *group = *self.numbers.entry(*group).or_insert_with(|| {
                self.referenced.push(*group);
                self.referenced.len()
            });
        }
        inert(&wording.format_with_fraction(&condition)).into_owned()
    }

    /// The definition of each referenced group, including those that only other groups refer to.
    fn format_definitions(mut self, wording: Wording<'_>) -> Vec<String> {
        let mut paragraphs = Vec::new();
        while let Some(&index) = self.referenced.get(paragraphs.len()) {
            let definition = self.format_condition(wording, self.definitions[index].clone());
            paragraphs.push(format!("Group {}: {definition}\n", paragraphs.len() + 1));
        }
        paragraphs
    }
}

pub(crate) fn write(view: &TreeView<'_>, opened: &[bool]) -> String {
    let (schema, tree) = (view.model.schema(), &view.member().tree);
    let (answers, subject) = (Answers::new(view.model, tree), view.subject());
    let (wording, is_blending) = (Wording::new(schema), opened[0] && blends(tree));
    let mut branch_conditions = build_tree_conditions(schema, tree, opened);
    let (mut paragraphs, mut groups) = (Vec::new(), CategoryGroups::default());
    let mut stack = vec![(0, Vec::<Rc<Condition>>::new())];
    while let Some((node, mut conditions)) = stack.pop() {
        if let Some(branch) = branch_conditions[node].take() {
            // A condition that blends known categories has no merged form.
            let is_mergeable = |condition: &Condition| {
                condition.feature == branch.feature && condition.unblended_categories.is_none()
            };
            match conditions.iter_mut().find(|c| is_mergeable(c) && is_mergeable(&branch)) {
                Some(merged) => {
                    *merged = groups.extract_long_list(merged.intersect(&branch)).into()
                }
                None => conditions.push(groups.extract_long_list(branch).into()),
            }
        }
        if opened[node] {
            let children = tree.nodes()[node].children().rev();
            stack.extend(children.map(|child| (child, conditions.clone())));
            continue;
        }
        let statistics = answers.format_rule_statistics(node);
        let mut rule = format!("Rule {}: {statistics}\n", paragraphs.len() + 1);
        for (index, condition) in conditions.iter().enumerate() {
            let keyword = if index == 0 { "if  " } else { "and " };
            let condition = groups.format_condition(wording, Condition::clone(condition));
            rule += &format!("  {keyword} {condition}\n");
        }
        let keyword = if conditions.is_empty() { "always" } else { "then" };
        rule += &format!("  {keyword} {subject} is {}\n", inert(&answers.answer(node)));
        // The prediction for a blended row depends on the probabilities of all classes.
        for (class, probability) in answers.list_other_classes(node).filter(|_| is_blending) {
            let probability = number::brief(probability);
            rule += &format!("  with probability {probability} of {}\n", inert(class));
        }
        paragraphs.push(rule);
    }
    paragraphs.extend(groups.format_definitions(wording));
    paragraphs.extend(is_blending.then(|| BLENDING_NOTE.to_owned()));
    paragraphs.join("\n")
}

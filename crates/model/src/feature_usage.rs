//! One pass over all splits, which validates them and records how each feature is used.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use bosket_data::Schema;
use rayon::prelude::*;

use crate::tasks::in_parallel;
use crate::{Member, Missing, ModelError, Node, Split, Test};

const USED: u8 = 1;
const SAW_MISSING: u8 = 1 << 1;
const LISTS_NUMBERS: u8 = 1 << 2;

pub(crate) struct FeatureUsage {
    /// The features that some node splits on, in ascending order.
    pub used: Vec<usize>,
    /// For each feature, whether a training row lacked its value at some split on it.
    pub saw_missing: Vec<bool>,
    /// The values of every [`Test::Among`] on each numeric feature that has one.
    pub listed_numbers: BTreeMap<usize, Vec<f64>>,
}

impl FeatureUsage {
    pub fn check_and_collect(schema: &Schema, members: &[Member]) -> Result<Self, ModelError> {
        let features = schema.features();
        let flags = Vec::from_iter(features.iter().map(|_| AtomicU8::new(0)));
        let find_error = |member: &Member| {
            let nodes = member.tree.nodes();
            nodes.iter().enumerate().find_map(|(index, node)| {
                let Split { rule, children, .. } = node.split.as_ref()?;
                if let Err(fault) = rule.check(features, *children) {
                    return Some(ModelError::Node { node: index, fault });
                }
                let feature = rule.feature as usize;
                let lists_numbers =
                    matches!(rule.test, Test::Among(_)) && features[feature].levels().is_none();
                let new_flags = USED
                    | (SAW_MISSING * u8::from(saw_missing(node, rule.missing, nodes)))
                    | (LISTS_NUMBERS * u8::from(lists_numbers));
                // Reading first avoids contention for the cache line.
                if flags[feature].load(Relaxed) & new_flags != new_flags {
                    flags[feature].fetch_or(new_flags, Relaxed);
                }
                None
            })
        };
        in_parallel(members).find_map_first(find_error).map_or(Ok(()), Err)?;

        let flags = Vec::from_iter(flags.into_iter().map(AtomicU8::into_inner));
        let mut listed_numbers = BTreeMap::<_, Vec<_>>::new();
        if flags.iter().any(|flags| flags & LISTS_NUMBERS != 0) {
            let nodes = members.iter().flat_map(|member| member.tree.nodes());
            for Split { rule, .. } in nodes.filter_map(|node| node.split.as_ref()) {
                let feature = rule.feature as usize;
                if let (Test::Among(values), None) = (&rule.test, features[feature].levels()) {
                    listed_numbers.entry(feature).or_default().extend(values);
                }
            }
        }
        Ok(Self {
            used: (0..flags.len()).filter(|&feature| flags[feature] & USED != 0).collect(),
            saw_missing: flags.iter().map(|flags| flags & SAW_MISSING != 0).collect(),
            listed_numbers,
        })
    }
}

fn saw_missing(node: &Node, missing: Missing, nodes: &[Node]) -> bool {
    match missing {
        Missing::Learned(_) => true,
        Missing::Heavier(_) => false,
        // A training row that blends is counted in every child.
        Missing::Blend => {
            let child_rows = nodes[node.children()].iter().map(|child| u64::from(child.rows));
            child_rows.sum::<u64>() > node.rows.into()
        }
    }
}

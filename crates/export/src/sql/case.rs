//! One tree as an expression.

use bosket_data::Schema;
use bosket_model::Tree;

use super::inputs::Inputs;
use super::syntax::{chain, double, number};
use crate::ExportError;
use crate::guard::{Guards, blends};

/// SQLite before 3.46 parses with a stack of 100, of which each open `CASE` takes 6.
const MAX_NESTING: usize = 5;

/// Below [`MAX_NESTING`], each leaf repeats the conditions above it. For a long list of categories
/// that would be quadratic, so beyond both of these limits the query nests further instead.
const MAX_SHORT_CONDITION_BYTES: usize = 256;
const MAX_REPEATED_BYTES: usize = 64 << 10;

/// A blending tree's text grows with its leaves times its depth.
const MAX_BLENDED_BYTES: usize = 64 << 20;

pub(super) struct Cases<'a> {
    pub schema: &'a Schema,
    pub inputs: &'a Inputs<'a>,
}

enum Task {
    /// Write the `WHEN`s of a node, each under the conditions that no open `CASE` has tested.
    Node {
        node: usize,
        conditions: Vec<String>,
        nesting: usize,
    },
    /// The same, for a node that has conditions of its own and may open a `CASE` for them.
    Branch {
        node: usize,
        conditions: Vec<String>,
        nesting: usize,
    },
    Close {
        nesting: usize,
    },
}

impl Cases<'_> {
    /// The number that a tree gives, where `values` holds what is settled at each node.
    pub fn number(&self, tree: &Tree, values: &[Option<f64>]) -> Result<String, ExportError> {
        Ok(double(&match blends(tree) {
            true => self.sum_of_leaves(tree, values)?,
            false => self.case(tree, values, number),
        }))
    }

    /// A `CASE` for a tree that does not blend.
    ///
    /// The first `WHEN` that holds wins, so a node's largest branch needs no condition and no
    /// `CASE` of its own: it follows its siblings. Any other branch has at most half the leaves,
    /// so even the deepest tree needs few conditions at a time.
    pub fn case<T: Copy>(
        &self,
        tree: &Tree,
        answers: &[Option<T>],
        spell: impl Fn(T) -> String,
    ) -> String {
        if let Some(only) = answers[0] {
            return spell(only);
        }
        let mut sizes = vec![1; answers.len()];
        for (index, node) in tree.nodes().iter().enumerate().rev() {
            if answers[index].is_none() {
                sizes[index] = sizes[node.children()].iter().sum::<usize>();
            }
        }
        let line = |nesting: usize, words: &str| format!("\n  {}{words}", "  ".repeat(nesting));
        let when = |conditions: &[String]| format!("WHEN {} THEN", conditions.join(" AND "));
        let mut sql = String::from("CASE");
        let root = Task::Node { node: 0, conditions: Vec::new(), nesting: 1 };
        let mut tasks = vec![Task::Close { nesting: 0 }, root];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Close { nesting } => sql += &line(nesting, "END"),
                Task::Branch { node, conditions, nesting }
                    if answers[node].is_none()
                        && (nesting < MAX_NESTING
                            || is_costly_to_repeat(&conditions, sizes[node])) =>
                {
                    sql += &line(nesting, &(when(&conditions) + " CASE"));
                    tasks.push(Task::Close { nesting });
                    tasks.push(Task::Node { node, conditions: Vec::new(), nesting: nesting + 1 });
                }
                Task::Node { node, conditions, nesting }
                | Task::Branch { node, conditions, nesting } => {
                    if let Some(answer) = answers[node] {
                        let lead =
                            if conditions.is_empty() { "ELSE".into() } else { when(&conditions) };
                        sql += &line(nesting, &format!("{lead} {}", spell(answer)));
                    } else if let Some(split) = &tree.nodes()[node].split {
                        let children = tree.nodes()[node].children();
                        let largest =
                            children.clone().max_by_key(|&child| sizes[child]).unwrap_or(0);
                        tasks.push(Task::Node {
                            node: largest,
                            conditions: conditions.clone(),
                            nesting,
                        });
                        let branches = children.zip(Guards::new(split, self.schema).branches);
                        for (node, guard) in branches.filter(|branch| branch.0 != largest).rev() {
                            let conditions =
                                [&conditions[..], &[self.inputs.condition(&guard)]].concat();
                            tasks.push(Task::Branch { node, conditions, nesting });
                        }
                    }
                }
            }
        }
        sql
    }

    /// A row that blends reaches several leaves, so each leaf is a term: its value times the
    /// share of the row that gets there.
    fn sum_of_leaves(&self, tree: &Tree, values: &[Option<f64>]) -> Result<String, ExportError> {
        let (nodes, mut terms, mut bytes) = (tree.nodes(), Vec::new(), 0);
        // Each branch's condition, and its factor if it blends.
        let mut path: Vec<(String, Option<String>)> = Vec::new();
        let mut waiting = vec![(0, 0, None)];
        while let Some((node, depth, branch)) = waiting.pop() {
            path.truncate(depth);
            path.extend(branch);
            match (values[node], &nodes[node].split) {
                (Some(value), _) if node == 0 => return Ok(number(value)),
                (Some(0.0), _) | (None, None) => {}
                (Some(value), _) => {
                    let reached = chain(path.iter().map(|step| step.0.clone()).collect(), " AND ");
                    let factors = path.iter().filter_map(|step| step.1.clone());
                    let product =
                        chain([number(value)].into_iter().chain(factors).collect(), " * ");
                    bytes += reached.len() + product.len();
                    if bytes > MAX_BLENDED_BYTES {
                        let what = "so large a tree with blended missing values in SQL";
                        return Err(ExportError::Inexpressible(what.into()));
                    }
                    terms.push(format!("CASE WHEN {reached}\n      THEN {product} ELSE 0 END"));
                }
                (None, Some(split)) => {
                    let Guards { branches, blend } = Guards::new(split, self.schema);
                    let blend = blend.map(|guard| self.inputs.condition(&guard));
                    for (child, guard) in nodes[node].children().zip(branches).rev() {
                        let (own, share) = (
                            self.inputs.condition(&guard),
                            nodes[child].weight / nodes[node].weight,
                        );
                        let step = match blend.as_ref().filter(|_| share > 0.0) {
                            None => (own, None),
                            Some(blend) => (
                                format!("({own} OR {blend})"),
                                Some(format!(
                                    "CASE WHEN {blend} THEN {} ELSE 1 END",
                                    number(share)
                                )),
                            ),
                        };
                        waiting.push((child, path.len(), Some(step)));
                    }
                }
            }
        }
        Ok(chain(terms, "\n    + "))
    }
}

fn is_costly_to_repeat(conditions: &[String], leaf_count: usize) -> bool {
    let byte_count = conditions.last().map_or(0, String::len);
    byte_count > MAX_SHORT_CONDITION_BYTES && byte_count * leaf_count > MAX_REPEATED_BYTES
}

//! A tree as indented lines, one for each branch.

use std::fmt;

use bosket_model::{Model, Tree};

use crate::answer::Answers;
use crate::condition::build_tree_conditions;
use crate::guard::blends;
use crate::terminal::{column_width, inert, padded};
use crate::view::{leaves_below, member};
use crate::{ExportError, Wording};

/// Indenting starts afresh after this many levels, or a deep tree's text would grow with the
/// square of its size.
const MAX_INDENT: usize = 24;

/// One tree of a model as text that is safe to print. Write it with [`fmt::Display`].
#[derive(Clone, Copy, Debug)]
pub struct TextTree<'a> {
    model: &'a Model,
    tree: &'a Tree,
    wording: Wording<'a>,
    max_depth: usize,
}

struct Line {
    node: usize,
    branch: String,
    /// `None` if the node's own branches follow.
    answer: Option<String>,
}

impl<'a> TextTree<'a> {
    /// The whole of a model's first tree.
    pub fn new(model: &'a Model) -> Self {
        let wording = Wording::new(model.schema());
        Self { model, tree: model.tree(), wording, max_depth: usize::MAX }
    }

    /// Shows another of the model's trees, counted from 0.
    pub fn tree(self, tree: usize) -> Result<Self, ExportError> {
        Ok(Self { tree: &member(self.model, tree)?.tree, ..self })
    }

    /// Folds whatever lies below this many splits.
    #[must_use]
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// Names at most this many levels on a line, and counts the rest.
    #[must_use]
    pub fn max_levels(self, max_levels: usize) -> Self {
        Self { wording: self.wording.max_levels(max_levels), ..self }
    }

    /// The greatest depth at which the tree takes at most this many lines, but at least 1.
    pub fn depth_within(&self, lines: usize) -> usize {
        let (mut layer, mut depth, mut used) = (vec![0], 0, 0);
        loop {
            layer = layer.iter().flat_map(|&node| self.tree.nodes()[node].children()).collect();
            used += layer.len();
            if layer.is_empty() || used > lines {
                return depth.max(1);
            }
            depth += 1;
        }
    }

    fn lines(&self, answers: &Answers<'_>) -> Vec<Line> {
        let nodes = self.tree.nodes();
        let mut depths = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let child_depth = depths[index] + 1;
            depths[node.children()].fill(child_depth);
        }
        let is_expanded = Vec::from_iter(
            nodes
                .iter()
                .zip(&depths)
                .map(|(n, &depth)| n.split.is_some() && depth < self.max_depth),
        );
        let conditions = build_tree_conditions(self.model.schema(), self.tree, &is_expanded);
        let (mut lines, mut stack) = (Vec::new(), vec![(0, true)]);
        // For each node on the way down, whether it is the last of its siblings.
        let mut path = Vec::new();
        while let Some((node, is_last)) = stack.pop() {
            path.truncate(depths[node]);
            path.push(is_last);
            if is_expanded[node] {
                let children = nodes[node].children().rev().enumerate();
                stack.extend(children.map(|(index_from_end, child)| (child, index_from_end == 0)));
            }
            let condition = match &conditions[node] {
                Some(condition) => self.wording.format_branch(condition),
                None if is_expanded[node] => continue,
                None => "all rows".into(),
            };
            let answer = (!is_expanded[node]).then(|| inert(&answers.answer(node)).into_owned());
            lines.push(Line { node, branch: indent(&path) + &inert(&condition), answer });
        }
        lines
    }

    /// The last line of a tree that blends, which says how missing values are routed.
    pub fn get_footnote(&self) -> Option<&'static str> {
        (self.max_depth > 0 && blends(self.tree)).then_some(
            "A missing or unseen value meets no condition, and follows each branch by its fraction of the weight.",
        )
    }
}

/// The lines that lead to the last node of a path from the root.
fn indent(path: &[bool]) -> String {
    let Some([above @ .., is_last]) = path.get(2..) else { return String::new() };
    let skipped = above.len() / MAX_INDENT * MAX_INDENT;
    let depth = if skipped > 0 { format!("[depth {}] ", path.len() - 1) } else { String::new() };
    let stems = above[skipped..].iter().map(|&is_last| if is_last { "   " } else { "│  " });
    depth + &String::from_iter(stems) + if *is_last { "└─ " } else { "├─ " }
}

impl fmt::Display for TextTree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answers = Answers::new(self.model, self.tree);
        let (lines, leaves) = (self.lines(&answers), leaves_below(self.tree));
        let ends = || lines.iter().filter_map(|line| Some((&line.branch, line.answer.as_ref()?)));
        let branch_width = column_width(ends().map(|(branch, _)| branch));
        let answer_width = column_width(ends().map(|(_, answer)| answer));
        for Line { node, branch, answer } in &lines {
            let Some(answer) = answer else {
                writeln!(f, "{branch}")?;
                continue;
            };
            let (branch, answer) = (padded(branch, branch_width), padded(answer, answer_width));
            write!(f, "{branch}  → {answer}   {}", answers.support(*node))?;
            match leaves[*node] {
                1 => writeln!(f)?,
                folded => writeln!(f, "  … {folded} leaves")?,
            }
        }
        self.get_footnote().map_or(Ok(()), |footnote| writeln!(f, "{footnote}"))
    }
}

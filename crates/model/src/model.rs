//! Trees, the way their answers combine, and the schema that gives them meaning.

use bosket_data::alignment::Aligner;
use bosket_data::memory::{GROWTH_CHECK_INTERVAL, check_growth};
use bosket_data::{OutOfMemory, Schema};

use crate::feature_usage::FeatureUsage;
use crate::layout::Layout;
use crate::{Link, ModelError, Notes, Tree};

/// A tree and its part in a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The tree.
    pub tree: Tree,
    /// Multiplies its values.
    pub weight: f64,
    /// The first score that its values add to: 0, unless the tree speaks for only some classes.
    pub first_output: usize,
}

impl Member {
    /// Adds a share of a node's values to a row's scores.
    #[inline]
    pub(crate) fn add(&self, node: usize, share: f64, scores: &mut [f64]) {
        for (score, value) in scores[self.first_output..].iter_mut().zip(self.tree.value(node)) {
            *score += self.weight * share * value;
        }
    }
}

/// A fitted model, which answers `link(base + sum of weight * leaf)`.
#[derive(Clone, Debug)]
pub struct Model {
    schema: Schema,
    members: Vec<Member>,
    base: Vec<f64>,
    link: Link,
    notes: Notes,
    used: Vec<usize>,
    aligner: Aligner,
    pub(crate) layout: Layout,
    /// Caches [`Self::has_inexact_probabilities`].
    pub(crate) needs_correction: bool,
}

impl Model {
    /// Checks trees against the schema and combines them. `base` has a score for each class, or
    /// one for regression.
    ///
    /// # Errors
    /// If there are no trees, or a rule, a width or the link does not suit the schema.
    pub fn new(
        schema: Schema,
        members: Vec<Member>,
        base: Vec<f64>,
        link: Link,
    ) -> Result<Self, ModelError> {
        check_combination(&schema, &members, &base, link).map_err(ModelError::Combination)?;
        let FeatureUsage { used, saw_missing, listed_numbers } =
            FeatureUsage::check_and_collect(&schema, &members)?;
        let aligner = (listed_numbers.into_iter())
            .fold(Aligner::new(&schema, &used), |aligner, (feature, values)| {
                aligner.with_listed_numbers(feature, values)
            });
        check_layout_memory(&members)?;
        let model = Self {
            used,
            aligner,
            layout: Layout::new(&members, &schema, saw_missing),
            schema,
            members,
            base,
            link,
            notes: Notes::default(),
            needs_correction: false,
        };
        Ok(Self { needs_correction: model.has_inexact_probabilities(), ..model })
    }

    /// A model that answers with the values of one tree.
    pub fn from_tree(schema: Schema, tree: Tree) -> Result<Self, ModelError> {
        let base = vec![0.0; tree.width()];
        let member = Member { tree, weight: 1.0, first_output: 0 };
        Self::new(schema, vec![member], base, Link::Identity)
    }

    /// Replaces the notes on the fit.
    #[must_use]
    pub fn with_notes(self, notes: Notes) -> Self {
        Self { notes, ..self }
    }

    /// What the fit found out besides the trees.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The features and the target that the model was fitted to.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Matches new rows to the features that the model splits on.
    #[inline]
    pub fn aligner(&self) -> &Aligner {
        &self.aligner
    }

    /// The trees: at least one.
    #[inline]
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The first tree, which in a single-tree model is the only one.
    pub fn tree(&self) -> &Tree {
        &self.members[0].tree
    }

    /// Whether the model answers with nothing but the values of [`Self::tree`].
    pub fn is_single_tree(&self) -> bool {
        matches!(&self.members[..], [only] if only.weight == 1.0 && only.tree.width() == self.base.len())
            && self.link == Link::Identity
            && self.base.iter().all(|&score| score == 0.0)
    }

    /// The scores before any tree adds to them.
    #[inline]
    pub fn base(&self) -> &[f64] {
        &self.base
    }

    /// How scores become an answer.
    pub fn link(&self) -> Link {
        self.link
    }

    /// The features that some node splits on, by ascending place in the schema.
    pub fn used_features(&self) -> &[usize] {
        &self.used
    }

    /// The schema as a model file stores it: without the categories of the features that no node
    /// splits on. They affect no prediction, and may be private values such as names.
    pub fn redacted_schema(&self) -> Schema {
        self.schema.without_categories(|feature| self.used.binary_search(&feature).is_err())
    }

    /// The number of leaves in all trees.
    pub fn leaves(&self) -> usize {
        self.members.iter().map(|member| member.tree.leaves()).sum()
    }
}

/// Compares what a model file stores, so a model equals its saved and loaded copy.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        (self.redacted_schema(), &self.members, &self.base, self.link, &self.notes)
            == (other.redacted_schema(), &other.members, &other.base, other.link, &other.notes)
    }
}

fn check_layout_memory(members: &[Member]) -> Result<(), OutOfMemory> {
    const BYTES_PER_NODE: usize = 24;
    const BYTES_PER_TREE: usize = 256;
    let node_count: usize = members.iter().map(|member| member.tree.nodes().len()).sum();
    let bytes = node_count * BYTES_PER_NODE + members.len() * BYTES_PER_TREE;
    // Loading a small model does not depend on how much memory is free.
    if (bytes as u64) < GROWTH_CHECK_INTERVAL { Ok(()) } else { check_growth(bytes) }
}

fn check_combination(
    schema: &Schema,
    members: &[Member],
    base: &[f64],
    link: Link,
) -> Result<(), &'static str> {
    let outputs = schema.task().outputs();
    let overhangs = |m: &Member| m.first_output.saturating_add(m.tree.width()) > outputs;
    if members.is_empty() {
        return Err("has no trees");
    }
    if base.len() != outputs || members.iter().any(overhangs) {
        return Err("has values that do not match its classes or target");
    }
    if !members.iter().map(|m| &m.weight).chain(base).all(|number| number.is_finite()) {
        return Err("has a tree weight or base score that is not finite");
    }
    match (link, schema.task().classes()) {
        (Link::Exp | Link::Median, Some(_)) | (Link::Softmax, None) => {
            Err("has a link that does not suit its task")
        }
        _ => Ok(()),
    }
}

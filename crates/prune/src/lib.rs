//! Shrinks fitted trees. Knows nothing about how their splits were found.
//!
//! A [`Sequence`] holds every subtree that is best for some price of a leaf. Pick one of its steps
//! by that price, by a number of leaves, or by the loss on [`HeldOut`] rows. C4.5's own
//! ways are [`collapse`] and [`ErrorBased`].
//!
//! ```
//! use bosket_model::{Missing, Node, Rule, Split, Test, Tree};
//! use bosket_prune::{Risk, Sequence};
//!
//! // The targets 0 and 2 on the left, and 10 and 12 on the right.
//! let rule = Rule { feature: 0, test: Test::at_most(2.5), missing: Missing::Heavier(0) };
//! let root = Node {
//!     split: Some(Split { rule, first_child: 1, children: 2 }),
//!     ..Node::leaf(4, 4.0, 26.0)
//! };
//! let nodes = vec![root, Node::leaf(2, 2.0, 1.0), Node::leaf(2, 2.0, 1.0)];
//! let tree = Tree::new(nodes, vec![6.0, 1.0, 11.0])?;
//!
//! let sequence = Sequence::new(&tree, Risk::Impurity)?;
//! assert_eq!(sequence.steps()[1].alpha, 25.0);
//! assert_eq!(sequence.subtree(sequence.step_at_alpha(24.0)).leaves(), 2);
//! assert_eq!(sequence.subtree(sequence.step_at_alpha(25.0)).leaves(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod collapse;
mod error;
mod error_based;
mod held_out;
mod rebuild;
mod risk;
mod sequence;
mod table;
mod weakest_link;

pub use collapse::collapse;
pub use error::PruneError;
pub use error_based::ErrorBased;
pub use held_out::{HeldOut, misclassification};
pub use risk::Risk;
pub use sequence::{Sequence, Step};
pub use table::{Estimate, PruningTable};

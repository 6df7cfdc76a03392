//! Why a model answers as it does, in numbers. Knows nothing about growing trees or drawing them.
//!
//! Impurity importances need nothing but the trees, and are [`bosket_model::Model::importances`].
//!
//! ```
//! use bosket_data::{Feature, Kind, Schema, Task};
//! use bosket_explain::{Shap, decision_path};
//! use bosket_model::{Missing, Model, Node, Rule, Split, Test, Tree};
//! use ndarray::array;
//!
//! let rule = Rule { feature: 0, test: Test::at_most(18.0), missing: Missing::Heavier(1) };
//! let split = Some(Split { rule, first_child: 1, children: 2 });
//! let root = Node { split, ..Node::leaf(4, 4.0, 12.0) };
//! let nodes = vec![root, Node::leaf(1, 1.0, 0.0), Node::leaf(3, 3.0, 0.0)];
//! let schema = Schema::new(vec![Feature::new("age", Kind::Numeric)], "fare", Task::Regress)?;
//! let model = Model::from_tree(schema, Tree::new(nodes, vec![10.0, 4.0, 12.0])?)?;
//!
//! let child = array![[7.0]];
//! let shap = Shap::new(&model)?;
//! assert_eq!(shap.base(), [10.0]);
//! assert!((shap.values(&child)?[[0, 0, 0]] + 6.0).abs() < 1e-12);
//! assert_eq!(decision_path(&model, 0, &child, 0)?[0].child, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod path;
mod permutation;
mod shap;

pub use error::ExplainError;
pub use path::{Turn, decision_path};
pub use permutation::{Importance, Permutation};
pub use shap::Shap;

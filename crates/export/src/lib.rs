//! Shows fitted trees to people, and writes models for other programs to run. Knows nothing about
//! training.
//!
//! [`TextTree`] is for terminals, and [`TreeView`] gives rules, SVG, DOT and an HTML page. [`Sql`]
//! and, with the feature `onnx`, `to_onnx` write programs that answer exactly as the model does.
//!
//! ```
//! use bosket_data::{Feature, Kind, Schema, Task};
//! use bosket_export::{Sql, TextTree, TreeView};
//! use bosket_model::{Missing, Model, Node, Rule, Split, Test, Tree};
//!
//! let test = Test::AtMost { threshold: 17.65, margin: 0.6 };
//! let rule = Rule { feature: 0, test, missing: Missing::Learned(1) };
//! let split = Some(Split { rule, first_child: 1, children: 2 });
//! let root = Node { split, ..Node::leaf(3, 3.0, 8.0) };
//! let nodes = vec![root, Node::leaf(1, 1.0, 0.0), Node::leaf(2, 2.0, 0.0)];
//! let schema = Schema::new(vec![Feature::new("age", Kind::Numeric)], "fare", Task::Regress)?;
//! let model = Model::from_tree(schema, Tree::new(nodes, vec![8.0, 4.0, 10.0])?)?;
//!
//! assert_eq!(TextTree::new(&model).to_string(), "\
//! age <= 17.65            → 4    1 row
//! age > 17.65 or missing  → 10   2 rows
//! ");
//! assert!(TreeView::new(&model).to_svg().starts_with("<svg"));
//! assert!(Sql::new().query(&model)?.contains(r#"WHEN "age" <= 17.65e0 THEN 4"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod calendar;
mod condition;
mod counts;
mod error;
mod guard;
mod markup;
mod median;
#[cfg(feature = "onnx")]
mod onnx;
mod page;
mod picture;
mod rules;
mod spellings;
mod sql;
mod text;
mod view;
mod wording;

// For bosket's own crates. Any release may change these.
#[doc(hidden)]
pub mod number;
#[doc(hidden)]
pub mod terminal;

pub use error::ExportError;
#[cfg(feature = "onnx")]
pub use onnx::{to_onnx, to_onnx_f32};
pub use sql::Sql;
pub use text::TextTree;
pub use view::TreeView;
pub use wording::Wording;

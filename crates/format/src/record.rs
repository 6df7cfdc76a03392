//! What both forms hold. These types are the format: the working types can change without them.
//!
//! The binary form knows a field by its place and a variant by its number, here and in the other
//! records of this crate. Neither may be moved, and a new variant goes last, in a new version.
//! A new field is wrapped as in [`crate::version`].

use std::borrow::Cow;

use bosket_data::{DatePart, Derived, Feature, Kind, LabelType, Levels, Schema, Task};
use bosket_model::tasks::{in_parallel, trees_per_task};
use bosket_model::{Link, Member, Missing, Model, Route, Rule, Split, Test, Tree};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::FormatError;
use crate::notes::NotesRecord;
use crate::number::Real;
use crate::origin::{DerivedRecord, LayoutRecord};
use crate::validation::validate_outputs;
use crate::version::SinceVersion2;

/// A way to write down a tree.
pub(crate) trait TreeRecord: Send {
    fn nodes(&self) -> usize;
    fn new(tree: &Tree) -> Self;
    fn into_tree(self) -> Result<Tree, FormatError>;
}

/// Borrowed, because `bincode` allocates whatever length an owned string claims to have.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

pub(crate) fn texts(strings: &[String]) -> Vec<Text<'_>> {
    strings.iter().map(|string| Text(string.into())).collect()
}

pub(crate) fn strings(texts: Vec<Text<'_>>) -> Vec<String> {
    texts.into_iter().map(|text| text.0.into()).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelRecord<'a, T, const FILE_VERSION: u32> {
    #[serde(borrow)]
    features: Vec<FeatureRecord<'a>>,
    target: Text<'a>,
    classes: Option<Vec<Text<'a>>>,
    #[serde(default)]
    label_type: SinceVersion2<LabelTypeField, FILE_VERSION>,
    layout: Option<LayoutRecord<'a, FILE_VERSION>>,
    #[serde(with = "LinkRecord")]
    link: Link,
    base: Vec<f64>,
    #[serde(default)]
    notes: NotesRecord<'a>,
    members: Vec<MemberRecord<T>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FeatureRecord<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    levels: Option<Vec<Text<'a>>>,
    derived: Option<DerivedRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MemberRecord<T> {
    weight: f64,
    first_output: usize,
    tree: T,
}

#[derive(Default, Serialize, Deserialize)]
struct LabelTypeField(#[serde(with = "LabelTypeRecord")] LabelType);

#[derive(Serialize, Deserialize)]
#[serde(remote = "LabelType", rename_all = "lowercase")]
enum LabelTypeRecord {
    Unspecified,
    Text,
    Bytes,
    Boolean,
    Int(u8),
    UInt(u8),
    Float(u8),
    Datetime,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Link", rename_all = "snake_case")]
enum LinkRecord {
    Identity,
    Exp,
    Softmax,
    Median,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SplitRecord {
    feature: u32,
    test: TestRecord,
    #[serde(with = "MissingRecord")]
    missing: Missing,
    first_child: u32,
    children: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum TestRecord {
    AtMost { threshold: Real, margin: Real },
    Present,
    Equals(u32),
    Levels(Vec<(u32, u32)>),
    EachLevel,
    Among(Vec<Real>),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Missing", rename_all = "snake_case")]
enum MissingRecord {
    Learned(u32),
    Heavier(u32),
    Blend,
}

impl<'a, T: TreeRecord, const FILE_VERSION: u32> ModelRecord<'a, T, FILE_VERSION> {
    pub fn new(model: &'a Model) -> Self {
        let (schema, redacted) = (model.schema(), model.redacted_schema());
        let to_owned_text = |category: &String| Text(category.clone().into());
        let features = schema.features().iter().zip(redacted.features());
        let features = features.map(|(feature, redacted)| FeatureRecord {
            name: Text(feature.name.as_str().into()),
            levels: redacted.levels().map(|levels| levels.iter().map(to_owned_text).collect()),
            derived: feature.derived.as_ref().map(Into::into),
        });
        let members = in_parallel(model.members()).map(|member| MemberRecord {
            weight: member.weight,
            first_output: member.first_output,
            tree: T::new(&member.tree),
        });
        Self {
            features: features.collect(),
            target: Text(schema.target().into()),
            classes: schema.task().classes().map(texts),
            label_type: SinceVersion2(LabelTypeField(schema.label_type())),
            layout: schema.layout().map(Into::into),
            link: model.link(),
            base: model.base().to_vec(),
            notes: model.notes().into(),
            members: members.collect(),
        }
    }

    pub fn into_model(self) -> Result<Model, FormatError> {
        let features = self.features.into_iter().map(|feature| feature.into_feature(FILE_VERSION));
        let task = self.classes.map_or(Task::Regress, |all| Task::Classify(strings(all).into()));
        let schema = Schema::new(features.collect::<Result<_, _>>()?, self.target.0, task)
            .map_err(FormatError::Schema)?
            .with_label_type(self.label_type.0.0);
        let schema = match self.layout {
            Some(layout) => schema.with_layout(layout.into()),
            None => schema,
        };
        let per_task = trees_per_task(self.members.iter().map(|member| member.tree.nodes()));
        let members = self.members.into_par_iter().with_min_len(per_task).map(
            |MemberRecord { weight, first_output, tree }| {
                tree.into_tree().map(|tree| Member { tree, weight, first_output })
            },
        );
        // Collected in order first, so that threads do not choose which fault is told.
        let members = members.collect::<Vec<_>>().into_iter();
        let model = Model::new(schema, members.collect::<Result<_, _>>()?, self.base, self.link)
            .map_err(FormatError::Model)?;
        validate_outputs(&model)?;
        Ok(model.with_notes(self.notes.into()))
    }
}

impl FeatureRecord<'_> {
    fn into_feature(self, file_version: u32) -> Result<Feature, FormatError> {
        let name = self.name.0;
        let kind = match self.levels.map(strings) {
            None => Kind::Numeric,
            Some(levels) if levels.is_sorted() => {
                Kind::Categorical(Levels::new(levels).map_err(FormatError::Schema)?)
            }
            // Sorting them would change what the codes in the trees stand for.
            Some(_) => Err(FormatError::malformed(format!("the levels of `{name}` are unsorted")))?,
        };
        match (self.derived.map(Derived::from), kind) {
            (Some(Derived { part: DatePart::Timestamp, .. }), _) if file_version < 2 => {
                Err(FormatError::malformed(format!(
                    "`{name}` is a timestamp, which requires format version 2"
                )))
            }
            (None, kind) => Ok(Feature::new(name, kind)),
            (Some(derived), Kind::Numeric) => Ok(Feature::from_date(name, derived)),
            _ => Err(FormatError::malformed(format!("`{name}` is part of a date, but has levels"))),
        }
    }
}

impl From<&Split> for SplitRecord {
    fn from(&Split { ref rule, first_child, children }: &Split) -> Self {
        let test = match &rule.test {
            Test::AtMost { threshold, margin } => {
                TestRecord::AtMost { threshold: Real(*threshold), margin: Real(*margin) }
            }
            Test::Present => TestRecord::Present,
            Test::Equals(level) => TestRecord::Equals(*level),
            Test::Levels(routes) => {
                TestRecord::Levels(routes.iter().map(|route| (route.level, route.branch)).collect())
            }
            Test::EachLevel => TestRecord::EachLevel,
            Test::Among(values) => TestRecord::Among(values.iter().copied().map(Real).collect()),
        };
        Self { feature: rule.feature, test, missing: rule.missing, first_child, children }
    }
}

impl From<SplitRecord> for Split {
    fn from(SplitRecord { feature, test, missing, first_child, children }: SplitRecord) -> Self {
        let test = match test {
            TestRecord::AtMost { threshold, margin } => {
                Test::AtMost { threshold: threshold.0, margin: margin.0 }
            }
            TestRecord::Present => Test::Present,
            TestRecord::Equals(level) => Test::Equals(level),
            TestRecord::Levels(routes) => Test::Levels(
                routes.into_iter().map(|(level, branch)| Route { level, branch }).collect(),
            ),
            TestRecord::EachLevel => Test::EachLevel,
            TestRecord::Among(values) => Test::Among(values.iter().map(|value| value.0).collect()),
        };
        Self { rule: Rule { feature, test, missing }, first_child, children }
    }
}

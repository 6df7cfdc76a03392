//! How a model's notes are written down.

use std::collections::BTreeMap;

use bosket_model::Notes;
use serde::{Deserialize, Serialize};

use crate::number::Real;
use crate::record::Text;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NotesRecord<'a> {
    #[serde(borrow)]
    scores: BTreeMap<Text<'a>, Real>,
    texts: BTreeMap<Text<'a>, Text<'a>>,
    tables: BTreeMap<Text<'a>, Vec<(Text<'a>, Vec<Real>)>>,
}

impl<'a> From<&'a Notes> for NotesRecord<'a> {
    fn from(Notes { scores, texts, tables }: &'a Notes) -> Self {
        let text = |string: &'a String| Text(string.into());
        let column = |(heading, numbers): &'a (String, Vec<f64>)| {
            (text(heading), numbers.iter().copied().map(Real).collect())
        };
        Self {
            scores: scores.iter().map(|(name, &score)| (text(name), Real(score))).collect(),
            texts: texts.iter().map(|(name, words)| (text(name), text(words))).collect(),
            tables: (tables.iter())
                .map(|(name, columns)| (text(name), columns.iter().map(column).collect()))
                .collect(),
        }
    }
}

impl From<NotesRecord<'_>> for Notes {
    fn from(NotesRecord { scores, texts, tables }: NotesRecord<'_>) -> Self {
        let column = |(heading, numbers): (Text<'_>, Vec<Real>)| {
            (heading.0.into(), numbers.into_iter().map(|number| number.0).collect())
        };
        Self {
            scores: scores.into_iter().map(|(name, score)| (name.0.into(), score.0)).collect(),
            texts: texts.into_iter().map(|(name, words)| (name.0.into(), words.0.into())).collect(),
            tables: (tables.into_iter())
                .map(|(name, columns)| (name.0.into(), columns.into_iter().map(column).collect()))
                .collect(),
        }
    }
}

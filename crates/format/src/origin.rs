//! How the origin of a model's features is written down.

use bosket_data::{DatePart, Derived, Layout, Notation, Unit};
use serde::{Deserialize, Serialize};

use crate::record::{Text, strings, texts};
use crate::version::SinceVersion2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DerivedRecord<'a> {
    #[serde(borrow)]
    column: Text<'a>,
    #[serde(with = "DatePartRecord")]
    part: DatePart,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "DatePart", rename_all = "snake_case")]
enum DatePartRecord {
    Day,
    Weekday,
    Month,
    Hour,
    Timestamp,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LayoutRecord<'a, const FILE_VERSION: u32> {
    #[serde(borrow)]
    columns: Vec<Text<'a>>,
    header: bool,
    notations: Vec<Written<'a>>,
    units: Vec<Marked<'a>>,
    with_remarks: Vec<Text<'a>>,
    #[serde(default)]
    century_start: SinceVersion2<Option<u16>, FILE_VERSION>,
}

#[derive(Serialize, Deserialize)]
struct Written<'a>(#[serde(borrow)] Text<'a>, #[serde(with = "NotationRecord")] Notation);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Notation", rename_all = "snake_case")]
enum NotationRecord {
    DecimalPoint,
    DecimalComma,
    DayFirst,
    MonthFirst,
}

#[derive(Serialize, Deserialize)]
struct Marked<'a>(#[serde(borrow)] Text<'a>, #[serde(with = "UnitRecord")] Unit);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Unit", rename_all = "snake_case")]
enum UnitRecord {
    Plain,
    Percent,
    Dollar,
    Real,
    Euro,
    Pound,
    Yen,
}

impl<'a> From<&'a Derived> for DerivedRecord<'a> {
    fn from(Derived { column, part }: &'a Derived) -> Self {
        Self { column: Text(column.into()), part: *part }
    }
}

impl From<DerivedRecord<'_>> for Derived {
    fn from(DerivedRecord { column, part }: DerivedRecord<'_>) -> Self {
        Self { column: column.0.into(), part }
    }
}

impl<'a, const FILE_VERSION: u32> From<&'a Layout> for LayoutRecord<'a, FILE_VERSION> {
    fn from(layout: &'a Layout) -> Self {
        let Layout { columns, has_header, notations, units, with_remarks, century_start } = layout;
        let notations = notations.iter().map(|(name, &how)| Written(Text(name.into()), how));
        Self {
            columns: texts(columns),
            header: *has_header,
            notations: notations.collect(),
            units: units.iter().map(|(name, &unit)| Marked(Text(name.into()), unit)).collect(),
            with_remarks: with_remarks.iter().map(|name| Text(name.into())).collect(),
            century_start: SinceVersion2(*century_start),
        }
    }
}

impl<const FILE_VERSION: u32> From<LayoutRecord<'_, FILE_VERSION>> for Layout {
    fn from(record: LayoutRecord<'_, FILE_VERSION>) -> Self {
        let LayoutRecord { columns, header, notations, units, with_remarks, century_start } =
            record;
        let notations = notations.into_iter().map(|Written(name, how)| (name.0.into(), how));
        Self {
            columns: strings(columns),
            has_header: header,
            notations: notations.collect(),
            units: units.into_iter().map(|Marked(name, unit)| (name.0.into(), unit)).collect(),
            with_remarks: strings(with_remarks).into_iter().collect(),
            // Every model of version 1 was fitted with this reading of two-digit years.
            century_start: if FILE_VERSION == 1 { Some(1969) } else { century_start.0 },
        }
    }
}

//! New rows against the schema of a fit: names, categories, precision, dates, units and labels.

use bosket_data::alignment::{
    Aligner, AlignmentError, CategoryMatcher, ColumnMatcher, ListedNumbers, Unparsed,
    narrow_threshold, widen_for_comparison,
};
use bosket_data::{
    Column, Dataset, DatePart, Derived, Frame, Layout, Levels, Schema, Target, Unit,
};
use proptest::prelude::*;

fn create_levels(names: &[&str]) -> Levels {
    Levels::new(names.iter().map(|&name| name.into()).collect()).unwrap()
}

fn create_schema(frame: Frame<'_>) -> Schema {
    let target = Target::numbers("y", vec![0.0; frame.rows()]);
    Dataset::new(frame, target).unwrap().schema()
}

#[test]
fn categories_match_in_other_spellings_unless_ambiguous() {
    let cases: &[(&[&str], &str, Option<&str>)] = &[
        (&["no", "yes"], "Yes", Some("yes")),
        (&["no", "yes"], "\u{a0}yes\t", Some("yes")),
        (&["café", "thé"], "cafe\u{301}", Some("café")),
        (&["cafe\u{301}", "Café"], "café", Some("cafe\u{301}")),
        (&["Straße"], "STRASSE", Some("Straße")),
        (&["Yes", "yes"], "Yes", Some("Yes")),
        (&["Yes", "yes"], " yes", Some("yes")),
        (&["Yes", "yes"], "YES", None),
        (&["01", "02"], "1", Some("01")),
        (&["01", "1"], "1", Some("1")),
        (&["01", "001"], "1", None),
        (&["-2", "2"], "-02.00", Some("-2")),
        (&["0", "5"], "-0.0", Some("0")),
        (&["10", "100"], "1", None),
        (&["9007199254740993"], "9007199254740992", None),
        (&["1.10", "2"], "1.1", Some("1.10")),
        (&["1.1", "2"], "1.10", None),
        (&["1e-05"], "0.00001", Some("1e-05")),
        (&["0.10000000149011612"], "0.1", Some("0.10000000149011612")),
        (&["0.1", "0.2"], "0.10000000149011612", Some("0.1")),
        (&["1234567.88"], "1234567.89", None),
        (&["False", "True"], "1.0", Some("True")),
        (&["False", "True"], "no", Some("False")),
        (&["N", "Y"], "true", Some("Y")),
        (&["Yes"], "1", Some("Yes")),
        (&["Yes"], "false", None),
        (&["0", "1"], "n", None),
        (&["f", "m"], "false", None),
        (&[], "true", None),
    ];
    for &(known, given, expected) in cases {
        let matcher = CategoryMatcher::new(create_levels(known));
        let expected = expected.map(|name| matcher.categories().code(name).unwrap());
        assert_eq!(matcher.find_text(given), expected, "{given:?} among {known:?}");
        assert_eq!(matcher.find_all(&create_levels(&[given])), [expected], "{given:?}");
    }
}

#[test]
fn numbers_match_categories_at_their_own_precision() {
    let matcher = CategoryMatcher::new(create_levels(&["0.3333333333333333", "07", "123456792"]));
    assert_eq!(matcher.find_f32(1.0 / 3.0), Some(0));
    assert_eq!(matcher.find_number(7.0), Some(1));
    assert_eq!(matcher.find_f32(123_456_792.0), Some(2));
    assert_eq!(matcher.find_number(123_456_793.0), None);
    assert_eq!(matcher.find_number(f64::NAN), None);
}

#[test]
fn a_loose_column_name_must_be_unique_on_both_sides() {
    let find = |known: &[&'static str], given: &[&'static str]| {
        ColumnMatcher::new(known.iter().copied(), given.iter().copied()).find_column(known[0])
    };
    assert_eq!(find(&["age"], &["x", " AGE"]), Some(1));
    assert_eq!(find(&["age"], &["Age", "age"]), Some(1));
    assert_eq!(find(&["age"], &["Age", "AGE"]), None);
    assert_eq!(find(&["age", "Age"], &["Age"]), None);
    assert_eq!(find(&["age", "Age"], &["AGE"]), None);
    assert_eq!(find(&["age", "Age"], &["Age", "AGE"]), Some(1));
}

proptest! {
    #[test]
    fn widening_a_value_equals_narrowing_the_threshold(bits: u32, steps in -3_i64..=3, halves in -4_i64..=4) {
        let value = f32::from_bits(bits);
        // Thresholds around the value and around the midpoints to its neighbours.
        let threshold = f64::from_bits(f64::from(value).to_bits().wrapping_add_signed((halves << 28) + steps));
        prop_assume!(!threshold.is_nan());
        prop_assert_eq!(widen_for_comparison(value) > threshold, value > narrow_threshold(threshold));
        prop_assert!(value.is_nan() || widen_for_comparison(value) as f32 == value);
    }
}

#[test]
fn thresholds_round_to_nearest_and_ties_round_down() {
    for low in [0.1, -0.1, 1.0, 1_f32.next_down(), -1.0, (-1_f32).next_down(), 16_777_218.0] {
        let high = f32::next_up(low);
        let midpoint = f64::from(low).midpoint(high.into());
        assert_eq!(narrow_threshold(midpoint), low);
        assert_eq!(narrow_threshold(midpoint.next_up()), high);
    }
    assert_eq!(narrow_threshold(f64::MAX), f32::MAX);
    assert!(narrow_threshold(-1e-60) < 0.0);
    for value in [0.0, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(widen_for_comparison(value), f64::from(value));
    }
    assert!(widen_for_comparison(f32::NAN).is_nan());
}

#[test]
fn listed_numbers_prefer_an_equal_value() {
    let widened = f64::from(0.1_f32);
    assert_eq!(ListedNumbers::new(vec![widened, 0.1]).find_f32(0.1), Some(widened));
    assert_eq!(ListedNumbers::new(vec![0.2, 0.1]).find_f32(0.1), Some(0.1));
    assert_eq!(ListedNumbers::new(vec![0.2, 0.1]).find_f32(0.15), None);
    assert!(ListedNumbers::new(vec![widened, 0.5]).is_single_precision());
    assert!(!ListedNumbers::new(vec![0.5, 123_456_792.0]).is_single_precision());
}

#[test]
fn a_timestamp_column_supplies_every_date_part() {
    let create_frame = |part, value: f64| {
        let derived = Derived { column: "when".into(), part };
        Frame::with_origins([("when", Column::from(vec![value]), Some(derived))]).unwrap()
    };
    let schema = create_schema(create_frame(DatePart::Day, 0.0).with_date_parts());
    let names = Vec::from_iter(schema.features().iter().map(|feature| &feature.name));
    assert_eq!(names, ["when", "when (weekday)", "when (month)"]);

    // Saturday, 2020-03-14 at 09:30.
    let given = create_frame(DatePart::Timestamp, 1_584_178_200e6);
    let aligner = Aligner::new(&schema, &[0, 1, 2]);
    let aligned = aligner.align_frame(&given).unwrap();
    let values = aligned.columns().iter().map(|column| column.to_column().unwrap().value(0));
    assert_eq!(Vec::from_iter(values), [18_335.0, 6.0, 3.0]);
}

#[test]
fn a_frame_that_records_units_must_keep_them() {
    let create_frame = |unit| {
        let layout = Layout { units: [("rate".into(), unit)].into(), ..Default::default() };
        Frame::new([("rate", Column::from(vec![0.9]))]).unwrap().with_layout(layout)
    };
    let aligner = Aligner::new(&create_schema(create_frame(Unit::Percent)), &[0]);
    assert!(aligner.align_frame(&create_frame(Unit::Percent)).is_ok());
    let (column, fitted, found) = ("rate".into(), Unit::Percent, Unit::Plain);
    assert_eq!(
        aligner.align_frame(&create_frame(Unit::Plain)).unwrap_err(),
        AlignmentError::OtherUnit { column, fitted, found }
    );
}

#[test]
fn class_labels_match_in_other_spellings() {
    let fitted = Target::from_codes("y", ["yes", "02"].map(String::from).into(), [0, 1]);
    let aligned = Target::classes("y", ["2.0", "YES", "maybe"]).aligned(fitted.task()).unwrap();
    assert_eq!(aligned.task().classes().unwrap(), ["yes", "02", "maybe"]);
    assert_eq!([0, 1, 2].map(|row| aligned.value(row)), [1.0, 0.0, 2.0]);
}

#[test]
fn reports_add_up_over_batches() {
    let create_frame = |towns: &[Option<&str>]| {
        Frame::new([("town", Column::categorical(towns.iter().copied()))]).unwrap()
    };
    let aligner = Aligner::new(&create_schema(create_frame(&[Some("Bern")])), &[0]);
    let build_report = |towns: &[Option<&str>]| {
        let report = aligner.align_frame(&create_frame(towns)).unwrap().build_report();
        report.with_unparsed(vec![Unparsed::new("dose", vec!["95 mg".into()], 1)])
    };
    let mut report = build_report(&[Some("bern"), Some("Oslo"), None]);
    assert!(!report.format_warnings()[0].contains("most of its values"));
    report.merge(build_report(&[Some("Oslo"), Some("Lima"), None]));
    assert_eq!((report.row_count, report.missing[0].rows), (6, 2));
    assert_eq!(
        report.format_warnings(),
        [
            "column `town` has 2 unseen categories in 3 rows, taken as missing: \"Lima\", \"Oslo\"; \
             most of its values are unseen, so check that it is coded as in the fit",
            "column `dose` has 2 values that cannot be parsed, taken as missing: \"95 mg\"",
        ]
    );
}

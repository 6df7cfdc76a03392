use bosket_data::Target;
use bosket_eval::{EvalError, Folds, Holdout};
use proptest::prelude::*;

use crate::rows_with;

fn labels(folds: &Folds, rows: usize) -> Vec<usize> {
    (0..rows).filter_map(|row| folds.fold_of(row)).collect()
}

fn spread(sizes: impl Iterator<Item = usize> + Clone) -> usize {
    sizes.clone().max().unwrap() - sizes.min().unwrap()
}

#[test]
fn unshuffled_folds_equal_scikit_learns() {
    let data = rows_with(Target::classes("y", [2, 1, 1, 1, 0, 0, 0, 2, 2, 2, 1, 1, 1, 0]));
    let stratified = Folds::stratified(&data, 4, None).unwrap();
    assert_eq!(labels(&stratified, 14), [0, 0, 0, 1, 0, 1, 2, 1, 2, 3, 1, 2, 3, 3]);
    let plain = Folds::plain(&data, 4, None).unwrap();
    assert_eq!(labels(&plain, 14), [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
    assert_ne!(Folds::plain(&data, 4, Some(0)), Folds::plain(&data, 4, Some(1)));
}

#[test]
fn groups_stay_whole_and_given_folds_stay_as_given() {
    let data = rows_with(Target::numbers("y", [0.0; 8]));
    let groups = ["c", "a", "c", "b", "c", "d", "a", "c"];
    assert_eq!(labels(&Folds::grouped(&data, 2, groups).unwrap(), 8), [0, 1, 0, 1, 0, 1, 1, 0]);
    assert_eq!(Folds::grouped(&data, 10, groups).unwrap().count(), 4);
    assert_eq!(labels(&Folds::given(&data, groups).unwrap(), 8), [2, 0, 2, 1, 2, 3, 0, 2]);
}

#[test]
fn impossible_divisions_are_errors() {
    let data = rows_with(Target::numbers("y", [0.0; 2]));
    let too_few = |what| Some(EvalError::TooFew { what, found: 1 });
    assert_eq!(Folds::plain(&data, 1, None).err(), too_few("folds"));
    assert_eq!(Folds::given(&data, [7, 7]).err(), too_few("folds"));
    assert_eq!(Folds::grouped(&data, 2, [7, 7]).err(), too_few("groups"));
    assert_eq!(Folds::given(&data, [0, 1, 2]), Err(EvalError::Length { expected: 2, found: 3 }));
    assert_eq!(Holdout::plain(&data, 1.0, 0), Err(EvalError::Share(1.0)));
    assert_eq!(
        Folds::plain(&data.with_weights([0.0, 1.0]).unwrap(), 2, None).err(),
        too_few("rows")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(0),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_class_is_spread_evenly(
        classes in prop::collection::vec(0..4, 2..60),
        count in 2..12_usize,
        share in 0.01..0.99,
        seed: u64,
    ) {
        let data = rows_with(Target::classes("y", &classes));
        let members = |rows: &[usize], class| rows.iter().filter(|&&r| classes[r] == class).count();
        let folds = Folds::stratified(&data, count, Some(seed)).unwrap();
        let tests = Vec::from_iter((0..folds.count()).map(|fold| folds.test_rows(fold)));
        prop_assert_eq!(tests.len(), count.min(classes.len()));
        prop_assert_eq!(tests.concat().len(), classes.len());
        prop_assert!(spread(tests.iter().map(Vec::len)) <= 1);

        let Holdout { train, test } = Holdout::stratified(&data, share, seed).unwrap();
        prop_assert!(!train.is_empty() && !test.is_empty());
        prop_assert!((test.len() as f64 - share * classes.len() as f64).abs() < 1.0);
        prop_assert!((0..classes.len()).all(|row| train.contains(&row) != test.contains(&row)));
        for class in 0..4 {
            prop_assert!(spread(tests.iter().map(|rows| members(rows, class))) <= 1);
            let (held, kept) = (members(&test, class), members(&train, class));
            let fair = ((held + kept) * test.len()) as f64 / classes.len() as f64;
            prop_assert!((held as f64 - fair).abs() < 1.0);
        }
    }

    #[test]
    fn rows_without_weight_are_as_if_absent(
        rows in prop::collection::vec((0..3, prop::bool::ANY), 0..40),
        seed: u64,
    ) {
        let rows = [&rows[..], &[(0, true), (1, true)]].concat();
        let data = rows_with(Target::classes("y", rows.iter().map(|row| row.0)));
        let data = data.with_weights(rows.iter().map(|row| f64::from(row.1))).unwrap();
        let present = data.select(&Vec::from_iter(data.present_rows())).unwrap();
        let folds = |data| labels(&Folds::stratified(data, 5, Some(seed)).unwrap(), rows.len());
        prop_assert_eq!(folds(&data), folds(&present));
    }
}

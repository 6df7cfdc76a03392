//! Sort orders against a plain comparison sort.

use bosket_data::order::{RowSorter, Unlisted, sort};
use bosket_data::{Column, Frame};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn values() -> impl Strategy<Value = Vec<f64>> {
    let odd =
        prop::sample::select(vec![f64::NEG_INFINITY, -0.0, 0.0, 1e-300, f64::MAX, f64::INFINITY]);
    let kinds = vec![
        any::<f64>().boxed(),
        (-3..3).prop_map(f64::from).boxed(),
        (0..400).prop_map(|step| 1.7e9 + f64::from(step)).boxed(),
        prop_oneof![3 => Just(0.0), 1 => 0.0..9.0].boxed(),
        prop_oneof![odd, Just(f64::NAN), -1.0..1.0].boxed(),
    ];
    prop::sample::select(kinds).prop_flat_map(|kind| prop::collection::vec(kind, 1..700))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_order_is_a_stable_sort_with_ties_marked(values in values(), is_narrow: bool) {
        let narrow = Vec::from_iter(values.iter().map(|&value| value as f32));
        let column = if is_narrow { Column::from(narrow) } else { Column::from(values) };
        let order = sort(&Frame::new([("x", column.view())]).unwrap()).remove(0);

        let value = |row: usize| column.value(row);
        let mut rows = Vec::from_iter((0..column.rows()).filter(|&row| !value(row).is_nan()));
        rows.sort_by(|&a, &b| value(a).partial_cmp(&value(b)).unwrap());
        if let Unlisted::Lowest(lowest) = order.unlisted {
            prop_assert_eq!((rows.len(), value(rows[0])), (column.rows(), value(lowest as usize)));
            rows.retain(|&row| value(row) != value(lowest as usize));
        }
        let expected = (0..rows.len()).map(|at| (rows[at], at > 0 && value(rows[at]) == value(rows[at - 1])));
        prop_assert!(order.entries.iter().map(|entry| (entry.row(), entry.is_tied())).eq(expected));
        prop_assert_eq!(RowSorter::default().sort(&column, &Vec::from_iter(0..column.rows() as u32)), order);
    }
}

//! The listed splits of a root are those that a fitted tree would hold.

use bosket::data::Categories;
use bosket::{Cart, CategoricalSplit, Column, Dataset, Frame, Target};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

const ROW_COUNT: usize = 900;

#[test]
fn the_best_candidate_is_the_root_of_the_fitted_tree() {
    for seed in 0..48 {
        let random = &mut Random::seed_from_u64(seed);
        let (category_count, has_missing) = ([5, 300][seed as usize % 2], seed / 2 % 2 == 1);
        let codes = (0..ROW_COUNT as u32).map(|row| match has_missing && row % 7 == 0 {
            true => Categories::MISSING,
            false => row % category_count,
        });
        let codes = Vec::from_iter(codes);
        let names = Vec::from_iter((0..category_count).rev().map(|code| format!("c{code}")));
        let (column, categorical_split) = match seed / 4 % 4 {
            0 => (Categories::from_codes(names, codes), CategoricalSplit::Subset),
            1 => (Categories::from_codes(names, codes), CategoricalSplit::OneVsRest),
            _ => (Categories::from_ordered_codes(names, codes), CategoricalSplit::Subset),
        };
        let mut column = Column::Categorical(column.unwrap());
        if seed / 4 % 4 == 3 {
            column = Vec::from_iter((0..ROW_COUNT).map(|row| column.value(row))).into();
        }
        let target = Target::numbers("y", (0..ROW_COUNT).map(|_| random.random::<f64>()));
        // A few heavy rows make the side with fewer rows the heavier one.
        let weights = (0..ROW_COUNT).map(|_| random.random::<f64>().powi(-2));
        let data = Dataset::new(Frame::new([("x", column)]).unwrap(), target).unwrap();
        let data = data.with_weights(weights).unwrap();

        let cart = Cart::new().category_smoothing(false).categorical_split(categorical_split);
        let (candidates, model) =
            (cart.splits(&data).unwrap(), cart.max_depth(1).fit(&data).unwrap());
        let best = candidates.iter().min_by(|a, b| b.gain.total_cmp(&a.gain)).unwrap();
        let nodes = model.tree().nodes();
        assert_eq!(best.rule, nodes[0].split.as_ref().unwrap().rule, "seed {seed}");
        let column = &data.frame().columns()[0];
        for candidate in &candidates {
            let is_left = |&row: &usize| candidate.rule.branch(column.value(row)) == Some(0);
            assert_eq!(candidate.left_rows, (0..ROW_COUNT).filter(is_left).count(), "seed {seed}");
        }
    }
}

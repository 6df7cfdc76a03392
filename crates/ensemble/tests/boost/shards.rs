//! A table in shards gives the model of the whole table.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bosket_data::bins::{Survey, lot};
use bosket_data::{Categories, Dataset, Frame, Target};
use bosket_ensemble::boost::{Answer, Census, Hand, Message, Question, Shard};
use bosket_ensemble::{Boost, Loss};
use bosket_learn::{ClassWeight, FitError, Progress};
use bosket_model::Model;

use crate::random::{LOSSES, learner, sparse_table, table};

/// Copies the rows into shards that end at these shares of them, and fits through `relay`.
fn fit_in_shards(
    boost: &Boost,
    tables: [&Dataset<'_>; 2],
    ends: &[f64],
    relay: impl Fn(&Message, Vec<Answer>) -> Result<Vec<Answer>, String> + Sync,
) -> Result<Model, FitError> {
    let part = |(shard, &end): (usize, &f64)| {
        let start = shard.checked_sub(1).map_or(0.0, |before| ends[before]);
        tables.map(|data| {
            let [start, end] = [start, end].map(|share| (share * data.rows() as f64) as usize);
            // A dataset cannot be empty, so each has one more row than is listed.
            let copy = data.select(&Vec::from_iter((start..end).chain([0]))).unwrap();
            (copy, Vec::from_iter(0..(end - start) as u32), start)
        })
    };
    let parts = Vec::from_iter(ends.iter().enumerate().map(part));
    let surveys = parts.iter().map(|[(data, rows, start), _]| {
        Survey::of_shard(data.frame(), rows, 255, *start, tables[0].rows())
    });
    let edges = surveys.reduce(Survey::merge).unwrap().edges().into();
    let shards = Vec::from_iter(parts.iter().map(|[training, held_out]| {
        Shard::new(&edges, (&training.0, &training.1), (&held_out.0, &held_out.1), training.2)
    }));
    let exchange = |message: &Message| {
        relay(message, shards.iter().rev().map(|shard| shard.reply(message)).collect())
    };
    boost.fit_shards(tables[0].schema(), &edges, exchange, Progress::silent())
}

#[test]
fn the_number_of_shards_changes_no_bit() {
    for (seed, (loss, classes)) in (0..14).zip(LOSSES.into_iter().cycle()) {
        // The first has too many rows for all to be in the sample that chooses the edges.
        let data = table(seed, if seed == 0 { 50_000 } else { 1500 }, 5000, classes);
        let validation = table(seed + 100, 300, 5000, classes);
        let boost = match seed % 3 {
            0 => learner(loss).max_leaf_nodes(None).max_depth(5),
            1 => learner(loss).max_leaf_nodes(None).max_depth(4).subsample(0.6).max_features(3),
            _ => learner(loss).l2_regularization(1.0),
        };
        let whole = boost.fit_validated(&data, &validation, Progress::silent());
        assert!(whole.is_ok());
        for ends in [&[1.0][..], &[0.5, 1.0], &[0.01, 0.7, 1.0], &[0.0, 1.0]] {
            let sharded = fit_in_shards(&boost, [&data, &validation], ends, |_, all| Ok(all));
            assert!(sharded == whole, "{loss:?} in {ends:?}");
        }
    }
}

#[test]
fn shards_may_keep_sparse_columns_each_in_its_own_way() {
    let (data, boost) = (sparse_table(0, 9000), learner(Loss::SquaredError));
    let sharded = fit_in_shards(&boost, [&data; 2], &[0.001, 0.02, 1.0], |_, all| Ok(all));
    assert!(sharded.unwrap() == boost.fit_validated(&data, &data, Progress::silent()).unwrap());
}

#[test]
fn high_cardinality_and_ordered_columns_are_independent_of_the_shards() {
    let rows = 0..3000_u64;
    let draw_codes =
        |seed, count: f64| rows.clone().map(move |row| (lot(seed, row) * count) as u32);
    let names = |count: u32| (0..count).map(|code| code.to_string()).collect();
    let columns = [
        ("store", Categories::from_codes(names(700), draw_codes(1, 700.0).collect())),
        ("grade", Categories::from_ordered_codes(names(300), draw_codes(2, 300.0).collect())),
    ];
    let frame = Frame::new(columns.map(|(name, column)| (name, column.unwrap().into()))).unwrap();
    let effects = draw_codes(1, 700.0).zip(draw_codes(2, 300.0)).zip(rows.clone());
    let y = effects.map(|((store, grade), row)| f64::from(store % 3 + grade / 100) + lot(3, row));
    let data = Dataset::new(frame, Target::numbers("y", y)).unwrap();
    let boost = learner(Loss::SquaredError).subsample(0.8);
    let expected = boost.fit_validated(&data, &data, Progress::silent()).unwrap();
    assert_eq!(expected.used_features(), [0, 1]);
    let sharded = fit_in_shards(&boost, [&data; 2], &[0.01, 0.4, 1.0], |_, all| Ok(all));
    assert!(sharded.unwrap() == expected);
}

#[test]
fn a_level_takes_one_round_trip() {
    let (data, trips, levels) = (table(0, 3000, 100, 0), AtomicUsize::new(0), AtomicUsize::new(0));
    let count = |message: &Message, answers| {
        trips.fetch_add(1, Relaxed);
        levels.fetch_add(matches!(message.question, Question::Histograms { .. }).into(), Relaxed);
        Ok(answers)
    };
    let boost = learner(Loss::SquaredError).n_estimators(4).max_leaf_nodes(None).max_depth(6);
    fit_in_shards(&boost, [&data; 2], &[0.5, 1.0], count).unwrap();
    assert_eq!((levels.into_inner(), trips.into_inner()), (4 * 6, 3 + 4 * (6 + 3)));
}

#[test]
fn a_lost_shard_is_an_error_wherever_it_happens() {
    let (data, boost) =
        (table(0, 200, 100, 0), learner(Loss::Quantile).n_estimators(2).max_depth(2));
    for last in 0..20 {
        let trips = AtomicUsize::new(0);
        let fail = |_: &Message, answers| match (trips.fetch_add(1, Relaxed) == last, last % 2) {
            (false, _) => Ok(answers),
            (true, 0) => Err("a worker died".to_owned()),
            (true, _) => Ok(vec![Answer::default()]),
        };
        let error = fit_in_shards(&boost, [&data; 2], &[0.5, 1.0], fail).unwrap_err();
        assert!(error.to_string().starts_with("the rows could not be read: a "), "{error}");
    }
}

#[test]
fn parts_are_weighed_and_held_out_as_in_the_whole_table() {
    let data = table(1, 2000, 5000, 3);
    let boost = learner(Loss::LogLoss).early_stopping(true).class_weight(ClassWeight::Balanced);
    let parts = [0..30, 30..900, 900..2000].map(|rows| data.select(&Vec::from_iter(rows)).unwrap());
    let census = parts.iter().fold(Census::default(), Census::with);
    let mut deal = boost.deal(data.target().task(), census).unwrap();
    let hands = parts.each_ref().map(|part| deal.hand(part).unwrap().unwrap());
    let edges = hands.iter().map(Hand::survey).reduce(Survey::merge).unwrap().edges().into();
    let shards = hands.map(|hand| hand.shard(&edges));
    let exchange = |message: &Message| Ok(shards.iter().map(|s| s.reply(message)).collect());
    let sharded = boost.fit_shards(data.schema(), &edges, exchange, Progress::silent()).unwrap();
    assert!(sharded.notes().column("rounds", "validation_loss").is_some());
    assert!(sharded == boost.fit(&data).unwrap());
}

//! Graphs that are valid, but that some ONNX runtime evaluates incorrectly or cannot load.

use bosket::model::{Link, Member, Missing, Route, Rule, Test, Tree};
use bosket::table::{Options, Table};
use bosket::{AdaBoost, Boost, C45, Cart, Column, Dataset, Forest, Frame, Model, Target};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::engines::{Case, Engine, ONNX_ENGINES, assert_engines_agree};
use crate::tables::*;

const RUNTIMES: &[Engine] = &[Engine::OnnxRuntime, Engine::OldestOnnxRuntime];

#[track_caller]
fn assert_onnx_agrees(cases: impl IntoIterator<Item = Case>) {
    assert_engines_agree(&Vec::from_iter(cases.into_iter().map(|c| c.with_engines(ONNX_ENGINES))));
}

#[test]
fn runs_adaboost_and_c45_on_iris() {
    let table = Table::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/iris.csv")).unwrap();
    let data = table.training(&Options::default()).unwrap().data;
    assert_onnx_agrees([
        Case::new("AdaBoost", AdaBoost::new().fit(&data).unwrap(), data.frame()),
        Case::new("C4.5", C45::new().fit(&data).unwrap(), data.frame()),
    ]);
}

/// onnxruntime tests codes up to 30 or 64 with a bit mask, and larger ones in other ways.
#[test]
fn runs_trees_forests_and_boosting_with_categories() {
    let random = &mut Random::seed_from_u64(0);
    assert_onnx_agrees([[3, 5, 8], [2, 40, 100]].into_iter().flat_map(|category_counts| {
        let codes =
            category_counts.map(|n| Vec::from_iter((0..600).map(|_| random.random_range(0..n))));
        let target = (0..600).map(|row| codes.iter().map(|c| c[row] * 7 % 5).sum::<u32>() % 7 < 3);
        let columns = ["a", "b", "c"].into_iter().zip(&codes).map(|(name, codes)| {
            (
                name,
                Column::categorical(
                    codes.iter().map(|code| (*code > 0).then(|| format!("c{code}"))),
                ),
            )
        });
        let data =
            Dataset::new(Frame::new(columns).unwrap(), Target::classes("y", target)).unwrap();
        [
            ("CART", Cart::new().fit(&data)),
            ("forest", Forest::new().n_estimators(3).fit(&data)),
            ("boosting", Boost::new().n_estimators(3).fit(&data)),
        ]
        .map(|(name, model)| {
            Case::new(format!("{name} {category_counts:?}"), model.unwrap(), data.frame())
        })
    }));
}

#[test]
fn runs_membership_tests_of_any_size_and_nesting() {
    let random = &mut Random::seed_from_u64(0);
    let columns = ["a", "b", "c", "d"].map(|name| {
        (
            name,
            Column::categorical((0..400).map(|_| Some(random.random_range(100..200).to_string()))),
        )
    });
    let table = Frame::new(columns).unwrap();
    // These become membership tests, then indicator columns, and the largest tree a `Loop`.
    assert_onnx_agrees([(1, 2), (1, 50), (3, 10), (15, 3), (63, 50), (4095, 50)].map(
        |(split_count, set_size)| {
            let splits = (0..split_count).map(|node: usize| {
                let feature = (node + 1).ilog2() % 4;
                let codes = (0..table.features()[feature as usize].levels().unwrap().len() as u32)
                    .filter(|_| random.random_ratio(set_size, 100));
                let routes =
                    codes.chain([95]).collect::<std::collections::BTreeSet<_>>().into_iter();
                let test = Test::Levels(routes.map(|level| Route { level, branch: 0 }).collect());
                (node, Rule { feature, test, missing: Missing::Learned(1) }, 2)
            });
            let model = build_model(&table, splits.collect());
            Case::new(format!("{split_count} sets of {set_size}"), model, &table)
        },
    ));
}

#[test]
fn keeps_subtrees_that_differ_only_in_the_missing_branch() {
    let table = Frame::new([
        ("group", vec![1.0, 2.0, 3.0, f64::NAN, 2.0].into()),
        ("x", vec![f64::NAN, f64::NAN, f64::NAN, f64::NAN, 0.0].into()),
    ]);
    let table = table.unwrap();
    assert_onnx_agrees((0..3).map(|missing_branch| {
        let create_rule =
            |feature, test, branch| Rule { feature, test, missing: Missing::Learned(branch) };
        let splits = vec![
            (0, create_rule(0, Test::Among([1.0, 2.0].into()), missing_branch), 3),
            (1, create_rule(1, Test::at_most(0.5), 0), 2),
            (2, create_rule(1, Test::at_most(0.5), 1), 2),
        ];
        let model = build_model(&table, splits);
        let values = vec![0.0, 0.0, 0.0, 9.0, 1.0, 2.0, 1.0, 2.0];
        let tree = Tree::new(model.tree().nodes().into(), values).unwrap();
        let model = Model::from_tree(model.schema().clone(), tree).unwrap();
        Case::new(format!("missing branch {missing_branch}"), model, &table)
    }));
}

#[test]
fn loads_one_leaf_whose_first_column_has_no_categories() {
    assert_onnx_agrees([build_indexing_case("one leaf", &build_categories(["", ""]))]);
}

/// A tree that sends each of `0..=depth` to its own leaf.
fn build_chain(depth: usize) -> Model {
    let splits = (0..depth).map(|index| {
        let (test, missing) = (Test::at_most(index as f64), Missing::Learned(u32::from(index < 7)));
        (2 * index, Rule { feature: 0, test, missing }, 2)
    });
    build_model(&build_numbers([0.0]), splits.collect())
}

fn build_median(depths: &[usize]) -> Model {
    let members = depths.iter().zip(2..).map(|(&depth, weight)| Member {
        weight: f64::from(weight),
        ..build_chain(depth).members()[0].clone()
    });
    Model::new(build_chain(1).schema().clone(), members.collect(), vec![0.0], Link::Median).unwrap()
}

#[test]
fn runs_a_median_of_deep_trees() {
    let table = build_numbers([0.0, 4.0, 100.0, 280.0, 999.0, f64::NAN]);
    assert_onnx_agrees(
        [&[300, 5, 270, 200][..], &[300]]
            .map(|depths| Case::new(format!("{depths:?}"), build_median(depths), &table)),
    );
}

/// `onnx.reference` cannot run `TreeEnsemble` without rows.
#[test]
fn predicts_zero_rows() {
    let table = Frame::new([
        ("x", Vec::from_iter((0..40).map(f64::from)).into()),
        ("group", Column::categorical((0..40).map(|row| Some(["a", "b"][row % 2])))),
    ]);
    let table = table.unwrap();
    let labels = || (0..40).map(|row| row / 10 + row % 2);
    let numbers =
        Dataset::new(table.view(), Target::numbers("y", labels().map(f64::from))).unwrap();
    let classes = Dataset::new(table.view(), Target::classes("y", labels())).unwrap();
    let models = [
        ("AdaBoost.R2", AdaBoost::new().fit(&numbers).unwrap()),
        ("C4.5", C45::new().fit(&classes).unwrap()),
        ("boosting", Boost::new().n_estimators(2).fit(&classes).unwrap()),
        ("chain", build_chain(300)),
    ];
    let no_rows = table.select(&[]).unwrap();
    assert_engines_agree(
        &models.map(|(name, m)| Case::new(name, m, &no_rows).with_engines(RUNTIMES)),
    );
}

#[test]
fn loads_paths_and_splits_of_20_000() {
    let table = build_numbers([-1.0, 0.0, 0.5, 256.0, 257.0, 19_999.0, 1e9, f64::NAN]);
    let build_wide = |missing| {
        let test = Test::Among((0..20_000).map(f64::from).collect());
        build_model(&table, vec![(0, Rule { feature: 0, test, missing }, 20_001)])
    };
    let models = [
        ("chain", build_chain(20_000)),
        ("wide", build_wide(Missing::Heavier(300))),
        ("wide blend", build_wide(Missing::Blend)),
    ];
    assert_engines_agree(
        &models.map(|(name, m)| Case::new(name, m, &table).with_engines(RUNTIMES)),
    );
}

//! What SQL and ONNX must both get right.

use bosket::data::DatePart;
use bosket::export::{Sql, to_onnx};
use bosket::model::{Link, Member, Missing, Route, Rule, Test};
use bosket::{C45, Cart, Column, Dataset, Forest, Frame, Id3, Model, Target};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::engines::{Case, Engine, ONNX_ENGINES, assert_engines_agree};
use crate::random::model_and_rows;
use crate::tables::*;

#[test]
fn exports_every_kind_of_rule() {
    assert_engines_agree(&Vec::from_iter((0..24).map(|seed| {
        let (model, rows) = model_and_rows(seed, 200);
        // Scaled into [0, 1], the scores are valid under the identity link too.
        let scale = |member: &Member| Member { weight: member.weight / 32.0, ..member.clone() };
        let (schema, members) = (model.schema().clone(), model.members().iter().map(scale));
        let link = if seed % 2 == 0 { Link::Softmax } else { Link::Identity };
        let model = Model::new(schema, members.collect(), vec![0.5, 0.4, 0.45], link).unwrap();
        Case::new(format!("seed {seed}"), model, &rows)
    })));
}

#[test]
fn separates_adjacent_doubles_of_any_magnitude() {
    let random = &mut Random::seed_from_u64(0);
    let mut values = vec![f64::NEG_INFINITY, f64::MIN, 1.5, 1.500_000_01, f64::MAX, f64::INFINITY];
    for _ in 0..1000 {
        let value = random.random_range(-1.0..1.0) * 10_f64.powi(random.random_range(-60..60));
        values.extend([value, value.next_up()]);
    }
    // A double that is exactly an `f32` must not be mistaken for a `REAL`.
    values.extend([0.1_f32, -7.3].map(f64::from).iter().flat_map(|&v| [v.next_down(), v]));
    values.sort_by(f64::total_cmp);
    assert_engines_agree(&[build_indexing_case("doubles", &build_numbers(values))]);
}

#[test]
fn f32_inputs_get_the_predictions_of_f64_training_values() {
    let decimals = [0.1, 0.2, 0.3, 0.4].repeat(4);
    let doubles = build_numbers(decimals.clone());
    let singles = build_singles(decimals.iter().map(|&decimal| decimal as f32));
    let labels = ["a", "b", "c", "d"].repeat(4);
    let mut cases = Vec::new();
    for (name, training, given) in [("f32", &doubles, &singles), ("f64", &singles, &doubles)] {
        let data = Dataset::new(training.view(), Target::classes("y", labels.clone())).unwrap();
        let mut models = vec![("ID3", Id3::new().fit(&data)), ("CART", Cart::new().fit(&data))];
        models.extend((name == "f32").then(|| ("C4.5", C45::new().fit(&data))));
        for (learner, model) in models {
            let model = model.unwrap();
            assert_eq!(model.predict(given).unwrap().labels().unwrap(), labels);
            cases.push(Case::new(format!("{learner} given {name}"), model, given));
        }
    }
    assert_engines_agree(&cases);
}

#[test]
fn compares_f32_inputs_with_rounded_thresholds() {
    let random = &mut Random::seed_from_u64(0);
    let mut singles = vec![2_f32.powi(-40), -(2_f32.powi(70))];
    singles
        .extend((0..60).map(|_| {
            random.random_range(-1.0..1.0_f32) * 10_f32.powi(random.random_range(-30..0))
        }));
    // Thresholds on and around the point at which rounding changes.
    let mut thresholds = Vec::from_iter(singles.iter().flat_map(|&single| {
        let halfway = f64::midpoint(single.into(), single.next_down().into());
        [halfway.next_down(), halfway, halfway.next_up(), single.into()]
    }));
    thresholds.sort_by(f64::total_cmp);
    let table = build_singles(singles.iter().flat_map(|&s| [s.next_down(), s, s.next_up()]));
    let splits = thresholds.iter().enumerate().map(|(index, &threshold)| {
        let rule =
            Rule { feature: 0, test: Test::at_most(threshold), missing: Missing::Learned(0) };
        (2 * index, rule, 2)
    });
    let case = Case::new("thresholds", build_model(&table, splits.collect()), &table);
    // SQLite has no single-precision type.
    let engines = [&[Engine::DuckDb, Engine::PostgreSql], ONNX_ENGINES].concat();
    assert_engines_agree(&[case.with_engines(&engines)]);
}

#[test]
fn derives_every_date_part() {
    // Each day around the starts of March 1900 and 2000, and some of eight centuries.
    let days = (-25_520..-25_490).chain(11_000..11_030).chain((-150_000..150_000).step_by(997));
    let hours = days.map(|day: i32| f64::from(day * 24 + day.rem_euclid(24)) * 3.6e9);
    let times = ["1969-12-31T23:59:59.999998", "2020-03-14T05:29:59.999998", "2150-01-01T00:00:00"];
    let microseconds =
        times.map(parse_timestamp).map(|time| (0..4).map(move |n| time + f64::from(n)));
    let timestamps = Vec::from_iter(hours.chain(microseconds.into_iter().flatten()));
    let table = build_date_part(DatePart::Timestamp, &timestamps);
    use DatePart::*;
    assert_engines_agree(&[Timestamp, Day, Weekday, Month, Hour].map(|part| {
        let training = build_date_part(part, &timestamps);
        let values = (0..training.rows()).map(|row| training.columns()[0].value(row));
        let target = Target::numbers("y", values.map(|value| value.rem_euclid(1009.0)));
        let model = Cart::new().fit(&Dataset::new(training.view(), target).unwrap()).unwrap();
        Case::new(format!("{part:?}"), model, &table)
    }));
}

#[test]
fn matches_respelled_categories() {
    // The categories, other spellings of them, and texts that must remain unseen.
    let groups: [[&[&str]; 3]; 6] = [
        [&["no", "yes"], &["Yes", " yes", "NO\r", "\tnO\u{a0}", "true", "0"], &["y", "ye s", "2"]],
        [&["Yes"], &["TRUE", "1", "yes"], &["false", "no"]],
        [
            &["Zürich", "Cafe\u{301}", "Нижний Новгород", "서울", "Ｊａｐａｎ", "Straße", "ΟΔΟΣ"],
            &[
                "Zu\u{308}rich",
                "ZÜRICH",
                " café",
                "CAFE\u{301}",
                "НИЖНИЙ НОВГОРОД",
                "Нижний новгород",
                "\u{1109}\u{1165}\u{110b}\u{116e}\u{11af}",
                "japan",
                "STRASSE",
                "οδος",
                "ΟΔΟΣ ",
            ],
            &["Zurich", "cafe"],
        ],
        [&["ab", "Ab", " c", "c "], &[" ab", "Ab "], &["AB", "c", "C"]],
        [
            &["01", "02", "-3", "0", "1.10", "other"],
            &["1", "+002.00", "-03.", "-0", "1.1"],
            &["3", "1.2.3", "1e999", "2e", "--3", "20"],
        ],
        [&["a.c", "(x|y)*", "50%_"], &["A.C", " (X|Y)*", "50%_ "], &["abc", "x", "50ab"]],
    ];
    assert_engines_agree(&groups.map(|[categories, spellings, unseen]| {
        let model = build_category_model(&build_categories(categories));
        let is_unseen = |text: &&str| {
            let prediction = model.predict(build_categories([text])).unwrap();
            prediction.numbers().unwrap()[0] as usize > categories.len()
        };
        assert!(!spellings.iter().any(is_unseen) && unseen.iter().all(is_unseen), "{categories:?}");
        let table = build_categories([categories, spellings, unseen, &[""]].concat());
        Case::new(format!("{categories:?}"), model, &table)
    }));
}

/// The engines' harness checks both properties on every row.
#[test]
fn probabilities_are_in_range_and_their_argmax_is_the_prediction() {
    let table = build_numbers([[0.0; 10], [1.0; 10]].concat());
    let data = Dataset::new(table.view(), Target::classes("y", [[0; 10], [1; 10]].concat()));
    let forest = Forest::new().fit(&data.unwrap()).unwrap();
    let constant = build_numbers([0.0; 3]);
    let data = Dataset::new(constant.view(), Target::classes("y", [0, 1, 1])).unwrap();
    let tied = Cart::new().fit(&data.with_weights([3.3, 1.1, 2.2]).unwrap()).unwrap();
    let halves = vec![Member { weight: 0.5, ..tied.members()[0].clone() }; 2];
    let sum = |link| Model::new(tied.schema().clone(), halves.clone(), vec![0.0, 4e-15], link);
    assert_engines_agree(&[
        Case::new("forest", forest, &table),
        Case::new("tied sum", sum(Link::Identity).unwrap(), &constant),
        Case::new("tied softmax", sum(Link::Softmax).unwrap(), &constant),
        Case::new("tied leaf", tied, &constant),
    ]);
}

#[test]
fn exports_deep_and_wide_models() {
    let count_to = |row_count: u32| build_numbers((0..row_count).map(f64::from));
    let fit_classes = |row_count: u32, class_count: u32| {
        let target = Target::classes("y", (0..row_count).map(|row| row % class_count));
        Cart::new().fit(&Dataset::new(count_to(row_count), target).unwrap()).unwrap()
    };
    let repeat_tree = |model: Model, tree_count: usize| {
        let member = Member { weight: 1.0 / tree_count as f64, ..model.members()[0].clone() };
        let (schema, base) = (model.schema().clone(), model.base().to_vec());
        Model::new(schema, vec![member; tree_count], base, Link::Identity).unwrap()
    };
    let chain = fit_classes(3000, 2);
    assert_eq!(chain.tree().depth(), 2999);
    assert_engines_agree(&[
        Case::new("chain", chain, &build_numbers([0.0, 1.0, 1500.0, 2998.0, 2999.0])),
        build_indexing_case("balanced", &count_to(4096)),
        Case::new("no split", fit_classes(3, 1), &count_to(3)),
        Case::new("many trees", repeat_tree(fit_classes(2, 2), 2048), &count_to(2)),
        Case::new("many classes", repeat_tree(fit_classes(70, 70), 2), &count_to(70)),
    ]);
}

/// A balanced tree with one leaf for each category.
fn build_full_category_tree(category_count: u32) -> (Model, Frame<'static>) {
    let table = build_categories((0..category_count).map(|code| format!("Store {code}")));
    let (mut codes, mut splits) = (vec![Vec::from_iter(0..category_count)], Vec::new());
    for node in 0..2 * category_count as usize - 1 {
        let own = std::mem::take(&mut codes[node]);
        if own.len() > 1 {
            let routes = own.iter().zip(0..).map(|(&level, n)| Route { level, branch: n % 2 });
            let (test, missing) =
                (Test::Levels(routes.collect()), Missing::Heavier(node as u32 % 2));
            splits.push((node, Rule { feature: 0, test, missing }, 2));
            codes.extend([0, 1].map(|side| own[side..].iter().copied().step_by(2).collect()));
        }
    }
    (build_model(&table, splits), table)
}

#[test]
fn export_size_is_linear_in_the_category_count() {
    let [(small, _), (large, table)] = [3_750, 15_000].map(build_full_category_tree);
    let measure = |model| [Sql::new().query(model).unwrap().len(), to_onnx(model).unwrap().len()];
    // The model itself grows by a factor of 4.7, and a quadratic export would grow by 16.
    for (small_size, large_size) in measure(&small).into_iter().zip(measure(&large)) {
        assert!(large_size < 8 * small_size, "{small_size} and {large_size} bytes");
    }
    let names = table.features()[0].levels().unwrap().iter().step_by(499).map(String::as_str);
    let rows = build_categories(names.chain(["STORE 14999 ", "unseen", ""]));
    let engines =
        [Engine::Sqlite, Engine::PostgreSql, Engine::OnnxRuntime, Engine::OldestOnnxRuntime];
    assert_engines_agree(&[Case::new("15,000 categories", large, &rows).with_engines(&engines)]);
}

#[test]
fn omits_the_categories_of_unused_features() {
    let emails = ["ann@example.org", "bob@example.org"].repeat(2);
    let table = Frame::new([
        ("email", Column::categorical(emails.into_iter().map(Some))),
        ("x", vec![0.0, 0.0, 1.0, 1.0].into()),
    ]);
    let table = table.unwrap();
    for (target, leaf_count) in [([0.0, 0.0, 1.0, 1.0], 2), ([1.0; 4], 1)] {
        let data = Dataset::new(table.view(), Target::numbers("y", target)).unwrap();
        let model = Cart::new().fit(&data).unwrap();
        assert_eq!(model.leaves(), leaf_count);
        for bytes in [Sql::new().query(&model).unwrap().into_bytes(), to_onnx(&model).unwrap()] {
            assert!(!String::from_utf8_lossy(&bytes).contains("example"));
        }
    }
}

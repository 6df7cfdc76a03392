use std::ops::ControlFlow;
use std::sync::Mutex;

use bosket_criteria::{Poisson, Regression, RegressionCriterion, SquaredError};
use bosket_data::{Column, Dataset, Frame, Target};
use bosket_grow::Seed;
use bosket_learn::{Cart, Criterion, FitError, Progress, Prune, PruneTo, Risk, prune_model};
use bosket_model::{Model, Prediction};
use rand::RngExt;

/// A noisy table with ties, gaps, a category and weights, some of them zero, and a way to fit it.
fn case(seed: u64, rows: usize) -> (Dataset<'static>, Cart) {
    let rng = &mut Seed(seed).rng();
    let mut draw = |end| Vec::from_iter((0..rows).map(|_| rng.random_range(0..end)));
    let (a, b, town, noise, weights) = (draw(20), draw(6), draw(4), draw(12), draw(4));
    let y = (0..rows).map(|row| 1 + a[row] / 2 + 3 * (town[row] % 2) + noise[row]);
    let gappy = b.iter().map(|&b| if b == 0 { f64::NAN } else { f64::from(b) });
    let frame = Frame::new([
        ("a", Column::from(Vec::from_iter(a.iter().map(|&a| f64::from(a))))),
        ("b", Column::from(Vec::from_iter(gappy))),
        ("town", Column::categorical(town.iter().map(|town: &u32| Some(town.to_string())))),
    ]);
    use Criterion::*;
    let criterion = [Gini, Entropy, SquaredError, AbsoluteError, Poisson][seed as usize % 5];
    let (target, risk) = match criterion {
        Gini | Entropy => {
            let risk = if seed % 10 < 5 { Risk::Error } else { Risk::Impurity };
            (Target::classes("y", y.map(|y| y / 8)), risk)
        }
        _ => (Target::numbers("y", y.map(f64::from)), Risk::Impurity),
    };
    let data = Dataset::new(frame.unwrap(), target).unwrap();
    let cart = Cart::new().criterion(criterion).prune_risk(risk).prune_folds(4).seed(seed);
    let weights = weights.into_iter().map(f64::from);
    (if seed.is_multiple_of(3) { data } else { data.with_weights(weights).unwrap() }, cart)
}

fn total_loss(model: &Model, data: &Dataset<'_>, criterion: Criterion) -> f64 {
    let loss = |y: f64, answer| match (answer, criterion) {
        (Prediction::Class { code, .. }, _) => f64::from(y != f64::from(code)),
        (Prediction::Number(answer), Criterion::AbsoluteError) => (y - answer).abs(),
        (Prediction::Number(answer), Criterion::Poisson) => Poisson.loss(y, answer),
        (Prediction::Number(answer), _) => (y - answer).powi(2),
    };
    let cost = |(row, answer)| data.weight(row) * loss(data.target().value(row), answer);
    model.predict(data).unwrap().iter().enumerate().map(cost).sum()
}

#[test]
fn fast_cross_validation_equals_refitting_and_pruning_fold_by_fold() {
    for seed in 0..40 {
        let (data, cart) = case(seed, 70);
        let fitted = cart.clone().prune(Prune::Cv).fit_with_table(&data, Progress::silent());
        let (model, table) = fitted.map(|(model, table)| (model, table.unwrap())).unwrap();
        let folds = cart.prune_folds.folds(&data, seed).unwrap();
        let weight: f64 = (0..70).map(|row| data.weight(row)).sum();
        let mut losses = Vec::new();
        for (index, (step, estimate)) in table.steps().iter().enumerate() {
            let next = table.steps().get(index + 1);
            let alpha = next.map_or(f64::MAX, |next| (step.alpha * next.0.alpha).sqrt());
            // Unlike 0, a tiny alpha cuts the splits that save nothing, as step 0 does.
            let refit = cart.clone().ccp_alpha(alpha.max(f64::MIN_POSITIVE));
            let score = |fold| {
                let model = refit.fit(&data.select(&folds.train_rows(fold)).unwrap()).unwrap();
                total_loss(&model, &data.select(&folds.test_rows(fold)).unwrap(), cart.criterion)
            };
            let loss = (0..4).map(score).sum::<f64>() / weight;
            assert!((estimate.loss - loss).abs() < 1e-11, "seed {seed}, step {index}");
            losses.push(loss);
        }
        let least = losses.iter().copied().fold(f64::MAX, f64::min);
        let (best, estimate) =
            table.steps()[losses.iter().rposition(|&l| l < least + 1e-11).unwrap()];
        let direct = cart.ccp_alpha(best.alpha.max(f64::MIN_POSITIVE)).fit(&data).unwrap();
        assert_eq!(model.tree(), direct.tree(), "seed {seed}");
        assert_eq!(model.notes().scores["cv_loss"], estimate.loss);
    }
}

#[test]
fn neither_the_unit_of_weight_nor_rows_without_any_matter() {
    for seed in 0..40 {
        let (data, cart) = case(seed, 150);
        let fit = |data: &Dataset<'_>| cart.clone().prune(Prune::Cv1Se).fit(data).unwrap();
        let model = fit(&data);
        assert_eq!(fit(&data.select(&Vec::from_iter(data.present_rows())).unwrap()), model);
        for unit in [0.3, 1e-200, 1e200] {
            let weights = (0..150).map(|row| data.weight(row) * unit);
            let other = fit(&data.view().with_weights(weights).unwrap());
            assert_eq!(other.apply(&data), model.apply(&data), "seed {seed}, unit {unit}");
            let error = |model: &Model| model.notes().scores["cv_standard_error"];
            assert!((error(&other) / error(&model) - 1.0).abs() < 1e-9, "seed {seed}");
        }
    }
}

#[test]
fn threads_change_nothing_and_the_notes_stay_short() {
    let (data, cart) = case(2, 6000);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cart.clone().prune(Prune::Cv1Se).fit_with_table(&data, Progress::silent()))
    };
    assert_eq!(fit(1), fit(3));
    let (model, table) = fit(2).unwrap();
    let noted = model.notes().column("pruning", "leaves").unwrap();
    assert!(noted.len() < table.unwrap().steps().len() / 2);
    assert!(noted[0] == 1.0 && noted.contains(&(model.leaves() as f64)));
}

#[test]
fn an_objective_of_ones_own_is_pruned_too_and_ccp_alpha_is_a_floor() {
    let (data, cart) = case(2, 300);
    let cart = cart.prune(Prune::Cv);
    let own = cart.fit_by(Regression::new(SquaredError), &data, Progress::silent()).unwrap();
    // Only the name of the training loss differs.
    assert_eq!(own.notes().texts["risk"], "impurity");
    let notes = own.notes().clone().with_text("risk", "squared_error");
    assert_eq!(own.clone().with_notes(notes), cart.fit(&data).unwrap());
    assert!(own.leaves() > 2);
    let path = cart.pruning_path(&data).unwrap();
    let stump = path[path.len() - 2];
    assert_eq!(cart.ccp_alpha(stump.alpha).fit(&data).unwrap().leaves(), stump.leaves);
}

#[test]
fn progress_adds_up_to_one_and_can_cancel_a_fold() {
    let (data, cart) = case(0, 300);
    let fit = |stop_at: f64| {
        let done = Mutex::new(0.0);
        let watch = |share: f64| {
            let mut done = done.lock().unwrap();
            *done += share;
            if *done < stop_at { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let fitted = cart.clone().prune(Prune::Cv).fit_watched(&data, Progress::new(&watch));
        fitted.map(|_| *done.lock().unwrap())
    };
    assert!((fit(2.0).unwrap() - 1.0).abs() < 1e-9);
    assert_eq!(fit(0.5), Err(FitError::Cancelled));
}

#[test]
fn pruning_later_equals_pruning_in_the_fit_and_validation_picks_the_least_loss() {
    for seed in 0..15 {
        let ((data, cart), (validation, _)) = (case(seed, 80), case(seed + 100, 80));
        let whole = cart.fit(&data).unwrap();
        let prune = |to| prune_model(&whole, to, cart.prune_risk).unwrap();
        let loss = |model: &Model| total_loss(model, &validation, cart.criterion);
        let chosen = prune(PruneTo::Validation(&validation));
        for step in cart.pruning_path(&data).unwrap() {
            let direct = cart.clone().ccp_alpha(step.alpha).fit(&data).unwrap();
            assert_eq!(prune(PruneTo::Alpha(step.alpha)).tree(), direct.tree());
            assert_eq!(prune(PruneTo::Leaves(step.leaves)).leaves(), step.leaves);
            assert!(loss(&chosen) <= loss(&prune(PruneTo::Leaves(step.leaves))) + 1e-9);
        }
    }
}

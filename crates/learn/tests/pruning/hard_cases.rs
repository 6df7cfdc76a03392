use bosket_data::{Column, Dataset, Frame, Target};
use bosket_learn::{Cart, FitError, Parameters, Progress, Prune, Risk};
use bosket_prune::PruneError;

fn table(x: impl IntoIterator<Item = u32>, target: Target) -> Dataset<'static> {
    let x = Vec::from_iter(x.into_iter().map(f64::from));
    Dataset::new(Frame::new([("x", Column::from(x))]).unwrap(), target).unwrap()
}

fn counting(target: Target) -> Dataset<'static> {
    table(0..target.rows() as u32, target)
}

fn leaves(data: &Dataset<'_>) -> Result<usize, FitError> {
    Cart::new().prune(Prune::Cv1Se).fit(data).map(|model| model.leaves())
}

#[test]
fn tied_links_go_in_one_step() {
    let data = counting(Target::numbers("y", [0.0, 2.0, 10.0, 12.0]));
    let path = Cart::new().pruning_path(&data).unwrap();
    let steps = Vec::from_iter(path.iter().map(|step| (step.alpha, step.leaves)));
    assert_eq!(steps, [(0.0, 4), (0.5, 2), (25.0, 1)]);
}

#[test]
fn a_split_that_corrects_no_row_survives_only_impurity_risk() {
    let classes = Target::classes("y", [0, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
    let data = table((0..10).map(|row| row / 5), classes);
    let leaves =
        |alpha, risk| Cart::new().ccp_alpha(alpha).prune_risk(risk).fit(&data).unwrap().leaves();
    assert_eq!(leaves(1e-300, Risk::Impurity), 2);
    assert_eq!(leaves(1e-300, Risk::Error), 1);
    assert_eq!(leaves(0.0, Risk::Error), 2);
}

#[test]
fn a_chain_of_20_000_leaves_is_pruned_on_a_small_stack() {
    let data = counting(Target::classes("y", (0..20_000).map(|row| row % 2)));
    let pool = rayon::ThreadPoolBuilder::new().stack_size(256 << 10).build().unwrap();
    pool.install(|| {
        let whole = Cart::new().ccp_alpha(1e-300).fit(&data).unwrap();
        assert_eq!(whole.tree().depth(), 19_999);
        let to = bosket_learn::PruneTo::Validation(&data);
        assert_eq!(
            bosket_learn::prune_model(&whole, to, Risk::Error).unwrap().tree(),
            whole.tree()
        );
    });
}

#[test]
fn tiny_tables_a_lone_class_and_a_constant_give_sensible_trees() {
    for rows in 1..12 {
        assert_eq!(leaves(&counting(Target::numbers("y", vec![1234.567; rows]))), Ok(1));
        assert_eq!(leaves(&counting(Target::classes("y", vec!["only"; rows]))), Ok(1));
        assert_eq!(leaves(&counting(Target::classes("y", 0..rows))), Ok(1));
    }
    let halves = |rows: u32| (0..rows).map(move |row| 2 * row / rows);
    assert_eq!(leaves(&counting(Target::classes("y", halves(6)))), Ok(2));
    assert_eq!(leaves(&counting(Target::classes("y", halves(40).chain([2])))), Ok(2));
}

#[test]
fn extreme_targets_give_the_right_tree_or_an_error() {
    let steps = |unit: f64| {
        let y = (0..60).map(|row| f64::from(row / 20 * 100 + row * 7 % 5) * unit);
        leaves(&counting(Target::numbers("y", y)))
    };
    assert_eq!([1e150, 1.0, 1e-130].map(steps), [Ok(3), Ok(3), Ok(3)]);
    assert_eq!(steps(1e300), Err(PruneError::Overflow.into()));
    assert_eq!(steps(1e-200), Err(PruneError::Underflow.into()));
}

#[test]
fn unsuitable_parameters_are_named() {
    let data = counting(Target::numbers("y", [1.0, 2.0, 3.0]));
    let error = |name, text| {
        let mut cart = Cart::new().prune(Prune::Cv);
        let fitted = cart.set(name, text).map_err(FitError::from).and_then(|()| cart.fit(&data));
        fitted.unwrap_err().to_string()
    };
    assert!(error("prune_risk", "error").contains("`impurity` for regression"));
    assert!(error("prune_folds", "1").contains("at least 2"));
    assert!(error("prune_folds", "0,1").contains("given for 2 rows, but the data has 3"));
}

#[test]
fn the_table_prints_the_root_first() {
    let data = counting(Target::numbers("y", [0.0, 0.0, 4.0, 4.0]));
    let cart = Cart::new().prune(Prune::Cv).prune_folds(vec![0, 1, 1, 0]);
    let text = cart.fit_with_table(&data, Progress::silent()).unwrap().1.unwrap().to_string();
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    let expected = [
        "alpha cp leaves training_loss (squared_error) held_out_loss (squared_error) standard_error",
        "4 1.000000 1 4.000000 4.000000 0.000000",
        "0 0.000000 2 0.000000 0.000000 0.000000",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

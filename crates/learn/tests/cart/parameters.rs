//! What each parameter does, and what is said of a bad one.

use bosket_criteria::{ClassCriterion, Classes};
use bosket_data::{Dataset, Target};
use bosket_learn::parameters::Value;
use bosket_learn::{Amount, Cart, ClassWeight, Criterion, MaxFeatures, Parameters, Progress};
use ndarray::Array2;

use crate::{classes, numbers};

#[test]
fn every_default_reads_back_from_its_text() {
    let mut cart = Cart::new().max_depth(2).seed(9).criterion(Criterion::Poisson);
    Cart::PARAMETERS
        .iter()
        .for_each(|parameter| cart.set(parameter.name, &parameter.default_text()).unwrap());
    assert_eq!(cart, Cart::new());
}

#[test]
fn a_bad_parameter_is_named_with_its_range() {
    let (labels, amounts) = (classes(&[1.0, 2.0], &[0, 1]), numbers(&[1.0, 2.0], &[-1.0, 1.0]));
    let message = |cart: Cart, data| cart.fit(data).unwrap_err().to_string();
    assert_eq!(
        message(Cart::new().max_depth(0), &labels),
        "parameter `max_depth` must be a whole number of at least 1, or `none`, found 0"
    );
    assert!(message(Cart::new().min_impurity(f64::NAN), &labels).contains("`min_impurity`"));
    assert!(message(Cart::new().min_samples_leaf(1.5), &labels).contains("`min_samples_leaf`"));
    assert!(
        message(Cart::new().criterion(Criterion::Poisson), &labels).contains("for classification")
    );
    assert!(
        message(Cart::new().criterion(Criterion::Poisson), &amounts)
            .contains("not negative, found -1")
    );
    assert!(message(Cart::new().class_weight([(7, 2.0)]), &labels).contains("has no `7`"));
    assert!(
        message(Cart::new().class_weight(ClassWeight::Balanced), &amounts).contains("regression")
    );
    assert_eq!(
        Cart::new().set("depth", "3").unwrap_err().to_string(),
        "there is no parameter `depth`"
    );
}

#[test]
fn class_weights_are_row_weights() {
    let data = classes(&[1.0, 2.0, 3.0, 4.0], &[0, 0, 1, 0]);
    let by_rows = |weights: [f64; 4]| Cart::new().fit(&data.view().with_weights(weights).unwrap());
    assert_eq!(Cart::new().class_weight([(1, 5.0)]).fit(&data), by_rows([1.0, 1.0, 5.0, 1.0]));
    let third = 2.0 / 3.0;
    assert_eq!(
        Cart::new().class_weight(ClassWeight::Balanced).fit(&data),
        by_rows([third, third, 2.0, third])
    );

    let mut cart = Cart::new();
    cart.set("class_weight", "Paris, TX=2, a=b=0.5").unwrap();
    assert_eq!(cart.class_weight, [("Paris, TX", 2.0), ("a=b", 0.5)].into());
}

#[test]
fn a_class_weight_finds_the_one_label_of_equal_number() {
    let weighed = |label: &str, labels: [&str; 2]| {
        let data = crate::table(vec![0.0; 2], Target::classes("y", labels));
        let model = Cart::new().class_weight([(label, 3.0)]).fit(&data);
        model.map(|model| model.tree().value(0).to_vec()).ok()
    };
    assert_eq!(weighed("1", ["0.0", "1.0"]), Some(vec![0.25, 0.75]));
    assert_eq!(weighed("1.0", ["0", "1"]), Some(vec![0.25, 0.75]));
    assert_eq!(weighed("1.1", ["1.1", "1.10"]), Some(vec![0.75, 0.25]));
    assert_eq!(weighed("1.100", ["1.1", "1.10"]), None);
}

fn grid() -> Array2<f64> {
    Array2::from_shape_fn((300, 3), |(row, column)| {
        (row * (7 + 4 * column) % (31 + column)) as f64 / 10.0
    })
}

fn noisy_sum(x: &Array2<f64>) -> Dataset<'_> {
    Dataset::regression(
        x.view(),
        x.rows().into_iter().zip(0..).map(|(x, row)| 3.0 * x[0] + x[1] + f64::from(row % 5)),
    )
    .unwrap()
}

#[test]
fn a_bin_for_each_value_changes_nothing_and_fewer_limit_the_cuts() {
    let x = grid();
    let data = noisy_sum(&x);
    assert_eq!(Cart::new().max_bins(33).fit(&data), Cart::new().fit(&data));
    assert_eq!(Cart::new().max_bins(4).splits(&data).unwrap().len(), 3 * 3);
}

#[test]
fn a_fraction_of_the_rows_is_rounded_up() {
    let x = grid();
    assert_eq!(
        Cart::new().min_samples_leaf(0.031).fit(&noisy_sum(&x)),
        Cart::new().min_samples_leaf(10).fit(&noisy_sum(&x))
    );
}

#[test]
fn importances_share_out_the_impurity_removed() {
    // The first feature removes a variance of 4 and the second one of 1.
    let x = ndarray::array![[0.0, 0.0, 5.0], [0.0, 1.0, 5.0], [1.0, 0.0, 5.0], [1.0, 1.0, 5.0]];
    let model =
        Cart::new().fit(&Dataset::regression(x.view(), [0.0, 2.0, 4.0, 6.0]).unwrap()).unwrap();
    assert_eq!(model.importances(), [0.8, 0.2, 0.0]);
}

#[test]
fn a_criterion_of_ones_own_chooses_the_split() {
    #[derive(Clone)]
    struct FindsSecondClass;

    impl ClassCriterion for FindsSecondClass {
        fn impurity(&self, weights: &[f64]) -> f64 {
            let share = weights[1] / weights.iter().sum::<f64>();
            share * (1.0 - share)
        }
    }

    let data = classes(&[1.0, 2.0, 3.0, 4.0, 5.0], &[0, 0, 2, 2, 1]);
    let stump = Cart::new().max_depth(1);
    let own = stump.fit_by(Classes::new(FindsSecondClass), &data, Progress::silent()).unwrap();
    assert_eq!([own, stump.fit(&data).unwrap()].map(|model| model.tree().nodes()[1].rows), [4, 2]);
}

#[test]
fn fractions_round_as_their_decimal_values_do() {
    assert_eq!((Amount::from(0.07).of(100), MaxFeatures::from(0.29).of(100)), (7, 29));
    for count in (1..300).chain([1000, 123_456_000]) {
        for thousandths in 1..=1000_usize {
            let (fraction, product) = (thousandths as f64 / 1000.0, thousandths * count);
            assert_eq!(Amount::from(fraction).of(count), product.div_ceil(1000));
            assert_eq!(MaxFeatures::from(fraction).of(count), (product / 1000).max(1));
            let rounded = bosket_data::fraction::multiply_count(fraction, count).round();
            assert_eq!(rounded as usize, (product + 500) / 1000);
        }
    }
}

#[test]
fn min_samples_leaf_rejects_the_fraction_one() {
    let data = classes(&[1.0, 2.0], &[0, 1]);
    let message = "parameter `min_samples_leaf` must be a whole number of at least 1, or a \
        fraction above 0.0 and below 1.0, found 1.0";
    assert_eq!(Cart::new().min_samples_leaf(1.0).fit(&data).unwrap_err().to_string(), message);
    assert_eq!(Cart::new().set("min_samples_leaf", "1.0").unwrap_err().to_string(), message);
    let cart = Cart::new().min_samples_leaf(1).min_samples_split(1.0).max_features(1.0);
    assert_eq!(cart.fit(&data).unwrap().leaves(), 2);
}

/// The root's class probabilities, for one row of each label.
fn fit_class_weight(class_weight: &str, labels: [&str; 2]) -> Result<Vec<f64>, String> {
    let mut cart = Cart::new();
    cart.set("class_weight", class_weight).unwrap();
    let model = cart.fit(&crate::table(vec![0.0; 2], Target::classes("y", labels)));
    model.map(|model| model.tree().value(0).to_vec()).map_err(|error| error.to_string())
}

#[test]
fn class_weight_allows_an_absent_class_but_not_a_misspelled_one() {
    assert_eq!(fit_class_weight("0=1,1=3,2=5", ["0", "1"]), Ok(vec![0.25, 0.75]));
    let error = fit_class_weight("no=1,yse=3", ["no", "yes"]).unwrap_err();
    assert!(error.contains("has no `yse` (class `yes` has no factor)"), "{error}");
    let error = fit_class_weight("yes=1,yes=3", ["no", "yes"]).unwrap_err();
    assert!(error.contains("`yes` has two"), "{error}");
}

#[test]
fn class_weight_distinguishes_labels_that_differ_in_whitespace() {
    assert_eq!(fit_class_weight("\"ckd\t\"=3,ckd=1", ["ckd", "ckd\t"]), Ok(vec![0.25, 0.75]));
    // The label of an absent class does not reach the class that it resembles.
    let all_labels = "\"ckd\t\"=3,ckd=7,notckd=1";
    assert_eq!(fit_class_weight(all_labels, ["ckd\t", "notckd"]), Ok(vec![0.75, 0.25]));
    assert_eq!(fit_class_weight(all_labels, ["ckd", "notckd"]), Ok(vec![0.875, 0.125]));
    assert_eq!(fit_class_weight("ckd=3", ["ckd\t", "notckd"]), Ok(vec![0.75, 0.25]));
}

#[test]
fn class_weight_text_round_trips_any_label() {
    let labels = ["", " a", "a\t", "a=1,b", "\"", "\"a\"", "a\"=2,\"b", "none", "5\" pipe"];
    let class_weight = ClassWeight::from(labels.map(|label| (label, 2.5)));
    assert_eq!(ClassWeight::parse(&class_weight.text()), Some(class_weight));
    assert_eq!(ClassWeight::parse("a=1,"), None);
}

use bosket_export::number::{exact, percent, within};
use proptest::prelude::*;

fn between(low: f64, high: f64) -> String {
    within(low.midpoint(high), (high - low) / 2.0)
}

#[test]
fn rounding_keeps_the_fewest_digits_within_the_margin() {
    assert_eq!(between(6.0, 7.0), "6.5");
    assert_eq!(between(1.9, 3.0), "2");
    assert_eq!([between(0.001, 0.002), between(0.002, 0.003)], ["0.0015", "0.0025"]);
    assert_eq!(between(1_700_000_002.0, 1_700_000_003.0), "1700000002.5");
    assert_eq!(between(2e-9, 3e-9), "2.5e-9");
    assert_eq!(between(-0.1, 0.100_000_1), "0");
    assert_eq!(within(0.1 + 0.2, 0.0), "0.30000000000000004");
    assert_eq!(within(f64::NEG_INFINITY, f64::INFINITY), "-inf");
}

#[test]
fn only_certainty_is_shown_as_certain() {
    assert_eq!([0.0, 0.001, 0.834, 0.999, 1.0].map(percent), ["0%", "<1%", "83%", ">99%", "100%"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(0),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_rounded_number_stays_strictly_within_its_margin(low in -999..999, gap in 1..30, power in -20..20) {
        let [low, high] = [low, low + gap].map(|n| format!("{n}e{power}").parse().unwrap());
        let shown: f64 = between(low, high).parse().unwrap();
        prop_assert!(low < shown && shown < high);
    }

    #[test]
    fn exact_numbers_read_back(number: f64) {
        prop_assert_eq!(exact(number).parse::<f64>().unwrap().to_bits(), number.to_bits());
    }
}

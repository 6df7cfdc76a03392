use bosket_format::{from_bytes, from_json, read, to_bytes, to_json};
use bosket_model::{Link, Model, Notes};
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;

use crate::models;

/// Unlike `==`, this tells 0 from -0.
fn bits(model: &Model) -> String {
    format!(
        "{:?}",
        (model.redacted_schema(), model.members(), model.base(), model.link(), model.notes())
    )
}

fn assert_survives(model: &Model) {
    assert_eq!(bits(&from_bytes(&to_bytes(model)).unwrap()), bits(model));
    assert_eq!(bits(&from_json(&to_json(model)).unwrap()), bits(model));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(0),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_bit_comes_back(
        link in prop::sample::select(vec![Link::Identity, Link::Exp, Link::Softmax]),
        numbers in prop::collection::vec(prop_oneof![
            POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO,
            (0..9, 1..9).prop_map(|(count, total)| f64::from(count) / f64::from(total)),
            (-9_f32..9.0).prop_map(f64::from),
        ], 1..200),
    ) {
        let mut numbers = numbers.into_iter().cycle();
        assert_survives(&models::varied(link, || numbers.next().unwrap()));
    }
}

#[test]
fn a_chain_survives_on_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let check = || assert_survives(&models::regression(20_000, |_| 1));
    thread.spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_node_takes_under_a_third_of_its_72_plain_bytes() {
    let model = models::regression(5000, |rows| rows / 2);
    assert_survives(&model);
    assert!(to_bytes(&model).len() < model.tree().nodes().len() * 22);
}

#[test]
fn either_form_is_read_from_a_stream() {
    let model = models::small();
    assert_eq!(read(&to_bytes(&model)[..]).unwrap(), model);
    assert_eq!(read(format!("\u{feff} {}", to_json(&model)).as_bytes()).unwrap(), model);
}

#[test]
fn json_has_a_line_for_each_node() {
    let json = to_json(&models::regression(4, |rows| rows / 2));
    assert_eq!(json.lines().filter(|line| line.trim().starts_with(r#"{"rows""#)).count(), 7);
}

/// Files outlive the code that wrote them, so a change here needs a new format version.
#[test]
fn the_bytes_of_version_2_stay_the_same() {
    assert_eq!(crc32fast::hash(&to_bytes(&models::small())), 3_494_903_854);
}

#[test]
fn an_undefined_score_is_saved_alike_whatever_its_bits() {
    let noted = |nan| {
        let notes = Notes::default().with_score("r2", nan).with_table("t", [("r2", vec![nan])]);
        models::small().with_notes(notes)
    };
    assert_survives(&noted(f64::NAN));
    assert_eq!(to_bytes(&noted(-f64::NAN)), to_bytes(&noted(f64::NAN)));
}

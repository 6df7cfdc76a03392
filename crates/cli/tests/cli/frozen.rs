//! Files of every format version must open for ever, and mean what they meant. Nothing here fits a
//! model, since learners may change. If a test fails, the code is wrong and the file is right.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use bosket::LEARNERS;
use bosket::format::{VERSION, load, to_bytes, to_json};
use bosket::model::Link;
use serde_json::{Value, json};

use crate::scratch::{BOSKET, assert_has, text, workspace};

fn get_directory(version: u32) -> PathBuf {
    let directory = workspace().join("fixtures/models");
    if version == 1 { directory } else { directory.join(format!("version-{version}")) }
}

fn list_models(version: u32) -> Vec<PathBuf> {
    let files = fs::read_dir(get_directory(version)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension() == Some("bosket".as_ref())).collect()
}

fn beside(file: &std::path::Path, extension: &str) -> String {
    fs::read_to_string(file.with_extension(extension)).unwrap()
}

#[test]
fn every_learner_and_every_word_of_the_format_has_a_file() {
    for version in 1..=VERSION {
        for learner in LEARNERS {
            let expected = get_directory(version).join(format!("{}.bosket", learner.name));
            assert!(list_models(version).contains(&expected), "{expected:?}");
        }
    }
    let all = String::from_iter(list_models(1).iter().map(|file| beside(file, "json")));
    let words = "identity exp softmax median at_most present equals each_level among learned \
        heavier blend day weekday month hour decimal_point decimal_comma day_first month_first \
        plain percent dollar real euro pound yen";
    words.split(' ').for_each(|word| assert_has(&all, &format!("\"{word}\"")));
    for filled in [r#"{"levels":[["#, r#"remarks":[""#, r#"texts":{""#, r#"tables":{""#] {
        assert_has(&all, filled);
    }
}

#[test]
fn every_addition_of_version_2_has_a_file() {
    let all = String::from_iter(list_models(2).iter().map(|file| beside(file, "json")));
    let words = "timestamp unspecified text bytes boolean int uint float datetime";
    words.split(' ').for_each(|word| assert_has(&all, &format!("\"{word}\"")));
    assert_has(&all, r#""century_start":1950"#);
    assert_has(&all, r#""levels":[],"#);
}

#[test]
fn version_2_files_are_still_written_identically_in_both_forms() {
    for file in list_models(2) {
        assert_eq!(to_json(&load(&file).unwrap()), beside(&file, "json"), "{file:?}");
        let from_json = load(file.with_extension("json")).unwrap();
        assert_eq!(to_bytes(&from_json), fs::read(&file).unwrap(), "{file:?}");
    }
}

#[test]
fn version_1_files_load_every_field() {
    for file in list_models(1) {
        let (model, stored) = (load(&file).unwrap(), beside(&file, "json"));
        let from_json = load(file.with_extension("json")).unwrap();
        assert_eq!((&from_json, from_json.schema()), (&model, model.schema()), "{file:?}");

        let mut expected: Value = serde_json::from_str(&stored).unwrap();
        assert_eq!(expected["version"], 1);
        let stored_features = expected["model"]["features"].as_array_mut().unwrap();
        for (index, stored) in stored_features.iter_mut().enumerate() {
            let categories = model.schema().features()[index].levels().map(|levels| &levels[..]);
            assert_eq!(stored["levels"], json!(categories), "{file:?}");
            if categories.is_some() && !model.used_features().contains(&index) {
                stored["levels"] = json!([]);
            }
        }
        expected["version"] = json!(2);
        expected["model"]["label_type"] = json!("unspecified");
        expected["model"]["layout"]["century_start"] = json!(1969);
        assert_eq!(serde_json::from_str::<Value>(&to_json(&model)).unwrap(), expected, "{file:?}");
    }
}

#[test]
fn each_model_answers_as_it_did() {
    for file in (1..=VERSION).flat_map(list_models) {
        let (model, stored) = (load(&file).unwrap(), beside(&file, "predictions.csv"));
        let mut predict = Command::new(BOSKET);
        predict.arg("predict").args([&file, &get_directory(1).join("orders.csv")]);
        predict.args(model.schema().task().classes().map(|_| "--proba"));
        let found = text(&predict.assert().success().get_output().stdout);
        if matches!(model.link(), Link::Identity | Link::Median) {
            assert_eq!(found, stored, "{file:?}");
            continue;
        }
        // The last bit of an exponential is no part of the format.
        let [found, stored] = [&found, &stored].map(|csv| Vec::from_iter(csv.split([',', '\n'])));
        assert_eq!(found.len(), stored.len(), "{file:?}");
        for (found, stored) in found.into_iter().zip(stored) {
            match (found.parse::<f64>(), stored.parse::<f64>()) {
                (Ok(now), Ok(then)) => assert!((now / then - 1.0).abs() < 1e-15, "{file:?}: {now}"),
                _ => assert_eq!(found, stored, "{file:?}"),
            }
        }
    }
}

use bosket_data::{DatePart, Derived, Feature, LabelType, Schema, Task};
use bosket_format::{from_bytes, from_json, to_bytes, to_json};
use bosket_model::{Model, Node, Tree};

use crate::damage::{HEADER, sealed};

fn build_leaf_model(part: DatePart, label_type: LabelType) -> Model {
    let feature = Feature::from_date("when", Derived { column: "when".into(), part });
    let task = Task::Classify(["1", "2"].map(String::from).into());
    let schema = Schema::new(vec![feature], "y", task).unwrap().with_label_type(label_type);
    let tree = Tree::new(vec![Node::leaf(4, 4.0, 0.375)], vec![0.25, 0.75]).unwrap();
    Model::from_tree(schema, tree).unwrap()
}

/// Both forms of a model without a layout, less its `label_type`.
fn convert_to_version_1(model: &Model) -> (Vec<u8>, String) {
    let mut body = to_bytes(model).split_off(HEADER);
    let classes = b"\x011\x012";
    let start = body.windows(classes.len()).position(|window| window == classes).unwrap();
    body.remove(start + classes.len());
    let json = to_json(model).replace(r#""version":2"#, r#""version":1"#);
    (sealed(1, &body), json.replace(r#""label_type":"unspecified","#, ""))
}

#[test]
fn every_label_type_round_trips() {
    use LabelType::*;
    for label_type in [Unspecified, Text, Bytes, Boolean, Int(8), UInt(64), Float(32), Datetime] {
        let model = build_leaf_model(DatePart::Timestamp, label_type);
        for loaded in [from_bytes(&to_bytes(&model)), from_json(&to_json(&model))] {
            assert_eq!(loaded.unwrap().schema(), model.schema());
        }
    }
}

#[test]
fn version_1_has_an_unspecified_label_type() {
    let model = build_leaf_model(DatePart::Day, LabelType::Unspecified);
    let (bytes, json) = convert_to_version_1(&model);
    assert_eq!(from_bytes(&bytes).unwrap(), model);
    assert_eq!(from_json(&json).unwrap(), model);

    let with_key = json.replace(r#""layout""#, r#""label_type":"text","layout""#);
    let message = from_json(&with_key).unwrap_err().to_string();
    assert!(message.contains("format version 1 does not have the key at line"), "{message}");
}

#[test]
fn version_1_rejects_a_timestamp_feature() {
    let model = build_leaf_model(DatePart::Timestamp, LabelType::Unspecified);
    let (bytes, json) = convert_to_version_1(&model);
    for result in [from_bytes(&bytes), from_json(&json)] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("`when` is a timestamp, which requires format version 2"));
    }
}

//! A model as an ONNX graph that works in double precision throughout.

mod blend;
mod categories;
mod ensemble;
mod graph;
mod inputs;
mod proto;
mod traversal;

use std::collections::BTreeMap;

use bosket_model::{Link, Member, Model, TIE};
use prost::Message;

use crate::ExportError;
use crate::guard::{blends, list_term_values};
use crate::median::Median;
use ensemble::Ensemble;
use graph::{Graph, ML, PREDICTION, PROBABILITIES};
use inputs::{Matrix, Precision};
use proto::{Attribute, DOUBLE, Entry, OperatorSet, STRING, Tensor};
use traversal::{MAX_TREE_COUNT, add_leaf_values};

/// Version 5 of the tree operators is the first to give doubles.
const OPERATOR_SETS: [(&str, i64); 2] = [("", 21), (ML, 5)];
const IR_VERSION: i64 = 10;

/// The contents of an `.onnx` file.
///
/// If all features are plain numbers, the input is one matrix `X` of doubles. Otherwise each column
/// that the model splits on is an input of its name, of shape `[rows, 1]`: doubles for numbers,
/// strings for categories, and seconds since 1970 as doubles for dates. NaN and unknown strings are
/// missing. The outputs are `prediction` and, for classes, `probabilities`.
///
/// # Errors
/// If the file would exceed 2 GiB, or the model is a median of trees that blend missing values.
pub fn to_onnx(model: &Model) -> Result<Vec<u8>, ExportError> {
    encode_model(model, Precision::Double)
}

/// Like [`to_onnx`], but numbers are `float` inputs, and are compared in single precision as the
/// model compares an `f32`. Dates and outputs remain doubles.
///
/// # Errors
/// As for [`to_onnx`].
pub fn to_onnx_f32(model: &Model) -> Result<Vec<u8>, ExportError> {
    encode_model(model, Precision::Single)
}

fn encode_model(model: &Model, precision: Precision) -> Result<Vec<u8>, ExportError> {
    let mut graph = Graph::new();
    let matrix = Matrix::declare(&mut graph, model, precision);
    let answers = match model.link() {
        Link::Median => median(&mut graph, model, &matrix)?,
        link => {
            let scores = scores(&mut graph, model, &matrix);
            match link {
                Link::Exp => graph.apply("Exp", &[&scores], &[]),
                Link::Softmax => graph.apply("Softmax", &[&scores], &[("axis", 1)]),
                _ => scores,
            }
        }
    };
    let (schema, classes) = (model.schema(), model.schema().task().classes());
    match classes {
        Some(classes) => {
            let [labels, probabilities] = select_class(&mut graph, &answers, classes);
            graph.output(PREDICTION, &labels, STRING, None);
            graph.output(PROBABILITIES, &probabilities, DOUBLE, Some(classes.len()));
        }
        None => {
            let numbers = graph.flatten(&answers);
            graph.output(PREDICTION, &numbers, DOUBLE, None);
        }
    }
    let features = Vec::from_iter(schema.features().iter().map(|feature| feature.name.clone()));
    let lists = [("features", &features[..]), ("classes", classes.unwrap_or_default())];
    let entry = |(key, names): (&str, &[String])| Entry {
        key: key.into(),
        value: serde_json::Value::from(names).to_string(),
    };
    let set = |(domain, version): (&str, i64)| OperatorSet { domain: domain.into(), version };
    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "bosket".into(),
        graph: Some(graph.proto),
        opset_import: OPERATOR_SETS.map(set).into(),
        metadata_props: lists.map(entry).into(),
    };
    match i32::try_from(file.encoded_len()) {
        Ok(_) => Ok(file.encode_to_vec()),
        Err(_) => Err(ExportError::Inexpressible("a model of over 2 GiB in ONNX".into())),
    }
}

fn scores(graph: &mut Graph, model: &Model, matrix: &Matrix<'_>) -> String {
    let (mut ensemble, mut parts) = (Ensemble::new(matrix), Vec::new());
    let mut traversed = BTreeMap::<_, Vec<&Member>>::new();
    for member in model.members() {
        let (tree, first_output) = (&member.tree, member.first_output);
        if blends(tree) {
            parts.push(blend::scores(graph, model, member, matrix));
        } else if Ensemble::can_hold(matrix, tree) {
            for output in first_output..first_output + tree.width() {
                if let Some(values) = list_term_values(member, output) {
                    ensemble.add_tree(tree, &values, output);
                }
            }
        } else {
            traversed.entry((first_output, tree.width())).or_default().push(member);
        }
    }
    let output_count = model.base().len();
    for ((first_output, width), members) in traversed {
        for members in members.chunks(MAX_TREE_COUNT) {
            let values = add_leaf_values(graph, members, matrix);
            let axes = graph.constant(Tensor::ints(vec![1]));
            let sums = graph.apply("ReduceSum", &[&values, &axes], &[("keepdims", 0)]);
            let padding = [0, first_output, 0, output_count - first_output - width];
            parts.push(graph.with("Pad", &sums, Tensor::ints(padding.map(|n| n as i64).into())));
        }
    }
    let scores = ensemble.finish(graph, output_count);
    let scores = parts.iter().fold(scores, |sum, part| graph.apply("Add", &[&sum, part], &[]));
    graph.with("Add", &scores, Tensor::doubles(model.base().to_vec()))
}

fn median(graph: &mut Graph, model: &Model, matrix: &Matrix<'_>) -> Result<String, ExportError> {
    let Median { trees, weights, enough } = Median::new(model)?;
    let (held, traversed): (Vec<_>, Vec<_>) =
        (0..trees.len()).partition(|&index| Ensemble::can_hold(matrix, trees[index].0));
    let mut blocks = Vec::new();
    if !held.is_empty() {
        let mut ensemble = Ensemble::new(matrix);
        for (target, (tree, values)) in held.iter().map(|&index| &trees[index]).enumerate() {
            ensemble.add_tree(tree, values, target);
        }
        blocks.push(ensemble.finish(graph, held.len()));
    }
    for indices in traversed.chunks(MAX_TREE_COUNT) {
        let members = indices.iter().map(|&i| Member { weight: 1.0, ..model.members()[i].clone() });
        let members = Vec::from_iter(members);
        let values = add_leaf_values(graph, &Vec::from_iter(&members), matrix);
        blocks.push(graph.with("Squeeze", &values, Tensor::ints(vec![2])));
    }
    let blocks = Vec::from_iter(blocks.iter().map(String::as_str));
    let answers = graph.apply("Concat", &blocks, &[("axis", 1)]);
    let weights = held.iter().chain(&traversed).map(|&index| weights[index]).collect();

    // onnxruntime 1.30 divides by the row count in `TopK`, so add a row and remove it at the end.
    let answers = graph.with("Pad", &answers, Tensor::ints(vec![1, 0, 0, 0]));
    let all = graph.constant(Tensor::ints(vec![trees.len() as i64]));
    let [sorted, order] = graph.node("TopK", &[&answers, &all], vec![Attribute::int("largest", 0)]);
    let weights = graph.look_up(Tensor::doubles(weights), &order);
    let below = graph.with("CumSum", &weights, Tensor::ints(vec![1]).shaped(&[]));
    let is_below_half = graph.with_number("Less", &below, enough);
    let middle = graph.find_first_false(&is_below_half);
    let medians = graph.apply("GatherElements", &[&sorted, &middle], &[("axis", 1)]);
    let [start, end] = [1, i64::MAX].map(|row| graph.constant(Tensor::ints(vec![row])));
    Ok(graph.apply("Slice", &[&medians, &start, &end], &[]))
}

/// The first class that ties for the highest probability, and the probabilities within [0, 1].
/// Tied classes get equal probabilities, so that the prediction is the first maximum.
fn select_class(graph: &mut Graph, probabilities: &str, classes: &[String]) -> [String; 2] {
    let top = graph.with("ReduceMax", probabilities, Tensor::ints(vec![1]));
    let size = graph.apply("Abs", &[&top], &[]);
    let slack = graph.with_number("Mul", &size, TIE);
    let least = graph.apply("Sub", &[&top, &slack], &[]);
    let is_lower = graph.apply("Less", &[probabilities, &least], &[]);
    let codes = graph.find_first_false(&is_lower);
    let codes = graph.flatten(&codes);
    let labels = graph.look_up(Tensor::strings(classes.to_vec()), &codes);
    let corrected = graph.apply("Where", &[&is_lower, probabilities, &top], &[]);
    let [low, high] = [0.0, 1.0].map(|x| graph.constant(Tensor::doubles(vec![x]).shaped(&[])));
    [labels, graph.apply("Clip", &[&corrected, &low, &high], &[])]
}

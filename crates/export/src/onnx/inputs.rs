//! A graph's inputs, and the matrix of numbers that its trees read.

use std::collections::{BTreeMap, BTreeSet};

use bosket_data::DatePart;
use bosket_data::alignment::narrow_threshold;
use bosket_model::{Model, Split};

use super::categories::encode_column;
use super::graph::Graph;
use super::proto::{DOUBLE, FLOAT, STRING, Tensor};
use crate::guard::{Guards, Values};

/// The element type of the numeric inputs. Dates are always doubles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Single,
    Double,
}

/// A matrix of doubles with a column for each feature that the trees need.
pub(super) struct Matrix<'a> {
    pub name: String,
    /// The feature in each column, ascending.
    features: Vec<usize>,
    model: &'a Model,
    precision: Precision,
}

/// A categorical column, and some of its codes.
pub(super) type CodeSet<'a> = (usize, &'a [u32]);

/// How the matrix holds a category. The code after the last stands for any other text. Zero would
/// end a set in `onnx.reference`.
pub(super) fn encode_category(code: u32) -> i64 {
    i64::from(code) + 1
}

impl<'a> Matrix<'a> {
    /// Declares one input `X` if all features are plain numbers, and otherwise an input for each
    /// column that the model splits on.
    pub fn declare(graph: &mut Graph, model: &'a Model, precision: Precision) -> Self {
        let (all, used) = (model.schema().features(), model.used_features());
        let number_type = if precision == Precision::Single { FLOAT } else { DOUBLE };
        let widen = |graph: &mut Graph, input: &str| match precision {
            Precision::Single => graph.cast(input),
            Precision::Double => input.to_owned(),
        };
        if all.iter().all(|feature| feature.levels().is_none() && feature.derived.is_none()) {
            let input = graph.input("X", number_type, all.len());
            let (name, features) = (widen(graph, &input), (0..all.len()).collect());
            return Self { name, features, model, precision }.round_single_columns(graph);
        }
        // Even a model without a split needs an input, to count the rows.
        let features = if used.is_empty() { vec![0] } else { used.to_vec() };
        let mut inputs = BTreeMap::new();
        for feature in features.iter().map(|&index| &all[index]) {
            let element_type = match (feature.levels(), &feature.derived) {
                (Some(_), _) => STRING,
                (_, Some(_)) => DOUBLE,
                _ => number_type,
            };
            let column = feature.column();
            inputs.entry(column).or_insert_with(|| graph.input(column, element_type, 1));
        }
        let columns = Vec::from_iter(features.iter().map(|&index| {
            let input = &inputs[all[index].column()];
            match (all[index].levels(), &all[index].derived) {
                _ if used.is_empty() => graph.repeat_row(Tensor::doubles(vec![0.0]), input),
                (Some(categories), _) => encode_column(graph, input, categories),
                (_, Some(derived)) => date_part(graph, input, derived.part),
                _ => widen(graph, input),
            }
        }));
        let columns = Vec::from_iter(columns.iter().map(String::as_str));
        let name = graph.apply("Concat", &columns, &[("axis", 1)]);
        Self { name, features, model, precision }.round_single_columns(graph)
    }

    /// Rounds the columns that splits compare for equality with values fitted in single precision.
    fn round_single_columns(self, graph: &mut Graph) -> Self {
        let is_single = Vec::from_iter(self.features.iter().map(|&feature| {
            let listed = self.model.aligner().get_listed_numbers(feature);
            listed.is_some_and(|listed| listed.is_single_precision())
        }));
        if self.precision == Precision::Single || !is_single.contains(&true) {
            return self;
        }
        let narrowed = graph.apply("Cast", &[&self.name], &[("to", FLOAT.into())]);
        let (rounded, mask) = (graph.cast(&narrowed), graph.constant(Tensor::bools(is_single)));
        Self { name: graph.apply("Where", &[&mask, &rounded, &self.name], &[]), ..self }
    }

    pub fn find_column(&self, feature: usize) -> usize {
        self.features.partition_point(|&other| other < feature)
    }

    /// `None` for a numeric feature.
    pub fn count_categories(&self, feature: usize) -> Option<usize> {
        self.model.schema().features()[feature].levels().map(|categories| categories.len())
    }

    /// The length of a table that the values of a categorical column can index.
    pub fn count_codes(&self, column: usize) -> usize {
        let category_count = self.count_categories(self.features[column]).unwrap_or(0);
        encode_category(category_count as u32) as usize + 1
    }

    /// The matrix with one more column for each set, which is 1 for its members and otherwise 0,
    /// and the indices of these columns.
    pub fn append_indicators<'s>(
        &self,
        graph: &mut Graph,
        sets: BTreeSet<CodeSet<'s>>,
    ) -> (String, BTreeMap<CodeSet<'s>, usize>) {
        if sets.is_empty() {
            return (self.name.clone(), BTreeMap::new());
        }
        let (sets, mut blocks) = (Vec::from_iter(sets), vec![self.name.clone()]);
        for sets in sets.chunk_by(|a, b| a.0 == b.0) {
            let (column, set_count) = (sets[0].0, sets.len());
            let mut table = vec![0; self.count_codes(column) * set_count];
            for (index, (_, codes)) in sets.iter().enumerate() {
                for &code in *codes {
                    table[encode_category(code) as usize * set_count + index] = 1;
                }
            }
            let table = Tensor::bytes(table).shaped(&[self.count_codes(column), set_count]);
            let table = graph.constant(table);
            let (table, codes) =
                (graph.cast(&table), graph.columns(&self.name, vec![column as i64]));
            let codes = graph.flatten(&codes);
            let codes = graph.cast_to_int(&codes);
            blocks.push(graph.apply("Gather", &[&table, &codes], &[]));
        }
        let blocks = Vec::from_iter(blocks.iter().map(String::as_str));
        let columns = sets.into_iter().zip(self.features.len()..).collect();
        (graph.apply("Concat", &blocks, &[("axis", 1)]), columns)
    }

    /// The guards of `split`, with their numbers in the precision of the feature's input. The last
    /// branch of a numeric split is never tested, so its guard is left as it is.
    pub fn build_guards(&self, split: &Split) -> Guards {
        let (schema, feature) = (self.model.schema(), split.rule.feature as usize);
        let mut guards = Guards::new(split, schema);
        if self.precision == Precision::Double || schema.features()[feature].derived.is_some() {
            return guards;
        }
        let listed = self.model.aligner().get_listed_numbers(feature);
        for guard in &mut guards.branches {
            guard.values = match guard.values {
                Values::AtMost(threshold) => Values::AtMost(narrow_threshold(threshold).into()),
                Values::Exactly(value) => match listed.and_then(|l| l.find_f32(value as f32)) {
                    Some(matched) if matched == value => Values::Exactly((value as f32).into()),
                    _ => Values::Nothing,
                },
                _ => continue,
            };
        }
        guards
    }
}

#[derive(Clone, Copy)]
enum Step {
    Times(f64),
    Plus(f64),
    Quotient(f64),
    Remainder(f64),
}

/// A part of the date that lies so many seconds after the start of 1970. NaN stays NaN.
fn date_part(graph: &mut Graph, seconds: &str, part: DatePart) -> String {
    use Step::*;
    const DAY: Step = Quotient(86_400.0);
    let steps = match part {
        DatePart::Day => vec![DAY],
        DatePart::Weekday => vec![DAY, Plus(3.0), Remainder(7.0), Plus(1.0)],
        DatePart::Hour => vec![Quotient(3600.0), Remainder(24.0)],
        DatePart::Timestamp => return convert_to_microseconds(graph, seconds),
        DatePart::Month => {
            // Counted from 1 March of the year 0, four centuries and four years each end with
            // their odd day.
            let day_within = |days| [Times(4.0), Plus(3.0), Remainder(days), Quotient(4.0)];
            let month = [Times(5.0), Plus(308.0), Quotient(153.0), Remainder(12.0), Plus(1.0)];
            [&[DAY, Plus(719_468.0)][..], &day_within(146_097.0), &day_within(1461.0), &month]
                .concat()
        }
    };
    let quotient = |graph: &mut Graph, value: &str, divisor| {
        let ratio = graph.with_number("Div", value, divisor);
        graph.apply("Floor", &[&ratio], &[])
    };
    steps.into_iter().fold(seconds.into(), |value: String, step| match step {
        Times(factor) => graph.with_number("Mul", &value, factor),
        Plus(term) => graph.with_number("Add", &value, term),
        Quotient(divisor) => quotient(graph, &value, divisor),
        Remainder(divisor) => {
            let whole = quotient(graph, &value, divisor);
            let whole = graph.with("Mul", &whole, Tensor::doubles(vec![divisor]));
            graph.apply("Sub", &[&value, &whole], &[])
        }
    })
}

/// The fraction is rounded on its own, because its product with a million is nearly exact.
fn convert_to_microseconds(graph: &mut Graph, seconds: &str) -> String {
    let whole = graph.apply("Floor", &[seconds], &[]);
    let fraction = graph.apply("Sub", &[seconds, &whole], &[]);
    let [whole, fraction] = [whole, fraction].map(|part| graph.with_number("Mul", &part, 1e6));
    let fraction = graph.apply("Round", &[&fraction], &[]);
    graph.apply("Add", &[&whole, &fraction], &[])
}

//! Builds a graph an operator at a time. Each call returns the name of its result.

use std::collections::BTreeSet;

use super::proto::{self, Attribute, BOOL, DOUBLE, INT64, Node, Tensor, ValueInfo};

/// The domain of the operators for classical machine learning.
pub(super) const ML: &str = "ai.onnx.ml";

pub(super) const PREDICTION: &str = "prediction";
pub(super) const PROBABILITIES: &str = "probabilities";

pub(super) struct Graph {
    pub proto: proto::Graph,
    taken: BTreeSet<String>,
}

impl Graph {
    pub fn new() -> Self {
        let proto = proto::Graph { name: "bosket".into(), ..Default::default() };
        Self { proto, taken: ["", PREDICTION, PROBABILITIES].map(String::from).into() }
    }

    fn claim(&mut self, mut name: String) -> String {
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    fn fresh(&mut self) -> String {
        self.claim(format!("v{}", self.taken.len()))
    }

    /// Inputs come first, so that they get the names they ask for.
    pub fn input(&mut self, name: &str, kind: i32, columns: usize) -> String {
        let name = self.claim(name.into());
        self.proto.input.push(ValueInfo::rows(&name, kind, Some(columns)));
        name
    }

    pub fn output(&mut self, name: &str, value: &str, kind: i32, columns: Option<usize>) {
        self.push("Identity", &[value], vec![name.into()], Vec::new());
        self.proto.output.push(ValueInfo::rows(name, kind, columns));
    }

    pub fn constant(&mut self, tensor: Tensor) -> String {
        let name = self.fresh();
        self.proto.initializer.push(Tensor { name: name.clone(), ..tensor });
        name
    }

    fn push(&mut self, op: &str, inputs: &[&str], output: Vec<String>, attribute: Vec<Attribute>) {
        let domain = if matches!(op, "TreeEnsemble" | "LabelEncoder") { ML } else { "" }.into();
        let input = inputs.iter().map(|&input| input.into()).collect();
        self.proto.node.push(Node { input, output, op_type: op.into(), attribute, domain });
    }

    pub fn node<const RESULTS: usize>(
        &mut self,
        op: &str,
        inputs: &[&str],
        attributes: Vec<Attribute>,
    ) -> [String; RESULTS] {
        let results = std::array::from_fn(|_| self.fresh());
        self.push(op, inputs, results.to_vec(), attributes);
        results
    }

    /// An operator with one result, whose attributes are integers.
    pub fn apply(&mut self, op: &str, inputs: &[&str], attributes: &[(&str, i64)]) -> String {
        let attributes = attributes.iter().map(|&(name, value)| Attribute::int(name, value));
        let [result] = self.node(op, inputs, attributes.collect());
        result
    }

    /// An operator whose second input is a constant.
    pub fn with(&mut self, op: &str, value: &str, constant: Tensor) -> String {
        let constant = self.constant(constant);
        self.apply(op, &[value, &constant], &[])
    }

    pub fn with_number(&mut self, op: &str, value: &str, number: f64) -> String {
        self.with(op, value, Tensor::doubles(vec![number]))
    }

    /// Numbers from integers, or 0 and 1 from truth values.
    pub fn cast(&mut self, value: &str) -> String {
        self.apply("Cast", &[value], &[("to", DOUBLE.into())])
    }

    pub fn cast_to_int(&mut self, value: &str) -> String {
        self.apply("Cast", &[value], &[("to", INT64.into())])
    }

    /// Applies `build_step` to an integer matrix of `column_count` columns, `step_count` times.
    pub fn add_loop(
        &mut self,
        initial_state: &str,
        column_count: usize,
        step_count: usize,
        build_step: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let [name, iteration, condition, state] = std::array::from_fn(|_| self.fresh());
        let outer_nodes = std::mem::take(&mut self.proto.node);
        let next_state = build_step(self, &state);
        let next_condition = self.apply("Identity", &[&condition], &[]);
        let describe_state = |name| ValueInfo::rows(name, INT64, Some(column_count));
        let body = proto::Graph {
            name,
            node: std::mem::replace(&mut self.proto.node, outer_nodes),
            initializer: Vec::new(),
            input: vec![
                ValueInfo::scalar(&iteration, INT64),
                ValueInfo::scalar(&condition, BOOL),
                describe_state(&state),
            ],
            output: vec![ValueInfo::scalar(&next_condition, BOOL), describe_state(&next_state)],
        };
        let step_count = self.constant(Tensor::ints(vec![step_count as i64]).shaped(&[]));
        let condition = self.constant(Tensor::bools(vec![true]).shaped(&[]));
        let inputs = [&step_count, &condition, initial_state];
        let [final_state] = self.node("Loop", &inputs, vec![Attribute::graph("body", body)]);
        final_state
    }

    /// The entries of a constant `table` at `indices`.
    pub fn look_up(&mut self, table: Tensor, indices: &str) -> String {
        let table = self.constant(table);
        self.apply("Gather", &[&table, indices], &[])
    }

    /// Repeats a constant row once for each row of `matrix`.
    pub fn repeat_row(&mut self, row: Tensor, matrix: &str) -> String {
        let row_count = self.apply("Shape", &[matrix], &[("end", 1)]);
        let one = self.constant(Tensor::ints(vec![1]));
        let shape = self.apply("Concat", &[&row_count, &one], &[("axis", 0)]);
        let row = self.constant(row);
        self.apply("Expand", &[&row, &shape], &[])
    }

    /// The given columns of a matrix.
    pub fn columns(&mut self, matrix: &str, columns: Vec<i64>) -> String {
        let columns = self.constant(Tensor::ints(columns));
        self.apply("Gather", &[matrix, &columns], &[("axis", 1)])
    }

    /// For each row of a boolean matrix, the first column that is false. The result is a column.
    pub fn find_first_false(&mut self, conditions: &str) -> String {
        let flags = self.cast(conditions);
        self.apply("ArgMin", &[&flags], &[("axis", 1)])
    }

    /// A vector from a matrix of one column.
    pub fn flatten(&mut self, column: &str) -> String {
        self.with("Squeeze", column, Tensor::ints(vec![1]))
    }
}

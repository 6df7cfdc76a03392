//! Runs a model in programs other than this one, and compares their results with Rust's.

use std::fs;
use std::path::Path;
use std::process::Command;

use bosket::export::{Sql, to_onnx, to_onnx_f32};
use bosket::{Column, Frame, Model, Prediction};
use chrono::DateTime;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::postgresql::Server;

const TABLE: &str = "my \"data\".t";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Engine {
    Sqlite,
    DuckDb,
    PostgreSql,
    OnnxRuntime,
    OldestOnnxRuntime,
    OnnxReference,
    CommandLine,
    Python,
}

use Engine::*;

pub const SQL_ENGINES: &[Engine] = &[Sqlite, DuckDb, PostgreSql];
pub const ONNX_ENGINES: &[Engine] = &[OnnxRuntime, OldestOnnxRuntime, OnnxReference];

/// The options of `cargo xtask python`, the script that it runs, and the engines of that script.
const RUNNERS: [(&[&str], &str, &[Engine]); 4] = [
    (&[], "run_sql.py", SQL_ENGINES),
    (&[], "run_onnx.py", &[OnnxRuntime, OnnxReference]),
    (&["--requirements", "oldest-onnxruntime"], "run_onnx.py", &[OldestOnnxRuntime]),
    (&["--package"], "run_package.py", &[CommandLine, Python]),
];

pub fn list_engines() -> Vec<Engine> {
    RUNNERS.iter().flat_map(|(_, _, engines)| engines.iter().copied()).collect()
}

/// One row's prediction, followed by its class probabilities if there are any.
pub type Outputs = Vec<Value>;

/// The rows or the error message of each query that an engine ran.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum RunResult {
    Rows(Vec<Outputs>),
    Error(String),
}

#[derive(Clone, Serialize)]
struct InputColumn {
    name: String,
    kind: &'static str,
    sql_type: Option<&'static str>,
    cells: Vec<Option<String>>,
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub model: Model,
    columns: Vec<InputColumn>,
    engines: Vec<Engine>,
    /// Whether to run a classifier's query without probabilities too, which has other stages.
    pub has_label_query: bool,
    /// `None` if the engines must fail.
    expected: Option<Vec<Outputs>>,
}

impl Case {
    /// Expects every SQL and ONNX engine to predict `table` as Rust does. A column of dates is a
    /// `DatePart::Timestamp` feature of `table`.
    pub fn new(name: impl Into<String>, model: Model, table: &Frame<'_>) -> Self {
        let columns = table.features().iter().zip(table.columns()).map(|(feature, column)| {
            let (kind, format_value): (_, &dyn Fn(f64) -> String) = match column {
                Column::Categorical(all) => ("text", &|code| all.levels()[code as usize].clone()),
                _ if feature.derived.is_some() => ("date", &|microseconds| {
                    let time = DateTime::from_timestamp_micros(microseconds as i64).unwrap();
                    time.naive_utc().to_string()
                }),
                Column::F32(_) => ("f32", &|number| format!("{:?}", number as f32)),
                _ => ("f64", &|number| format!("{number:?}")),
            };
            let values = (0..table.rows()).map(|row| column.value(row));
            let cells =
                values.map(|value| (!value.is_nan()).then(|| format_value(value))).collect();
            InputColumn { name: feature.column().into(), kind, sql_type: None, cells }
        });
        Self {
            name: name.into(),
            columns: columns.collect(),
            engines: [SQL_ENGINES, ONNX_ENGINES].concat(),
            has_label_query: true,
            expected: Some(predict_outputs(&model, table)),
            model,
        }
    }

    pub fn with_engines(self, engines: &[Engine]) -> Self {
        Self { engines: engines.into(), ..self }
    }

    pub fn with_sql_type(mut self, column: usize, sql_type: &'static str) -> Self {
        self.columns[column].sql_type = Some(sql_type);
        self.name += &format!(", column {column} as {sql_type}");
        self
    }

    /// Gives the engines other text for a column. An empty text is `NULL`.
    pub fn with_cells(mut self, column: usize, cells: &[&str]) -> Self {
        self.columns[column].cells =
            cells.iter().map(|&cell| (!cell.is_empty()).then(|| cell.into())).collect();
        self.name += &format!(", given {cells:?}");
        self
    }

    pub fn with_column_name(mut self, column: usize, name: &str) -> Self {
        self.columns[column].name = name.into();
        self
    }

    pub fn expect_failure(self) -> Self {
        Self { expected: None, ..self }
    }

    fn uses_any(&self, engines: &[Engine]) -> bool {
        engines.iter().any(|engine| self.engines.contains(engine))
    }

    /// Writes `{index}.json` and the files that the engines load.
    fn write_job(&self, directory: &Path, index: usize) {
        let write = |extension: &str, bytes: &[u8]| {
            fs::write(directory.join(format!("{index}.{extension}")), bytes).unwrap();
        };
        let mut queries = Vec::new();
        if self.uses_any(SQL_ENGINES) {
            let sql = Sql::new().table(TABLE);
            let is_classifier = self.model.schema().task().classes().is_some();
            queries.push(sql.clone().keep(["row's id"]).probabilities(is_classifier));
            queries.extend((is_classifier && self.has_label_query).then_some(sql));
        }
        if self.uses_any(ONNX_ENGINES) {
            let has_f32 = self.columns.iter().any(|column| column.kind == "f32");
            let export = if has_f32 { to_onnx_f32 } else { to_onnx };
            write("onnx", &export(&self.model).unwrap());
        }
        write("bosket", &bosket::format::to_bytes(&self.model));
        let features = self.model.schema().features().iter();
        let job = json!({
            "table": TABLE,
            "row_count": self.columns[0].cells.len(),
            "columns": self.columns,
            "feature_names": Vec::from_iter(features.map(|feature| &feature.name)),
            "classes": self.model.schema().task().classes(),
            "engines": self.engines,
            "queries": Vec::from_iter(queries.iter().map(|sql| sql.query(&self.model).unwrap())),
        });
        write("json", job.to_string().as_bytes());
    }
}

pub fn predict_outputs(model: &Model, table: &Frame<'_>) -> Vec<Outputs> {
    let (predictions, probabilities) = (model.predict(table).unwrap(), model.predict_proba(table));
    Vec::from_iter(predictions.iter().enumerate().map(|(row, prediction)| match prediction {
        Prediction::Number(number) => vec![number.into()],
        Prediction::Class { label, .. } => {
            let probabilities = probabilities.as_ref().unwrap().row(row);
            [label.into()].into_iter().chain(probabilities.iter().map(|&p| p.into())).collect()
        }
    }))
}

/// Describes the first row on which `actual` is wrong. Sums may be taken in another order.
fn find_mismatch(
    model: &Model,
    actual: &[Outputs],
    expected: &[Outputs],
    has_probabilities: bool,
) -> Option<String> {
    if actual.len() != expected.len() {
        return Some(format!("{} rows, expected {}", actual.len(), expected.len()));
    }
    let is_close = |(actual, expected): (&Value, &Value)| match (actual.as_f64(), expected.as_f64())
    {
        (Some(actual), Some(expected)) => {
            (actual - expected).abs() <= 1e-14 * expected.abs().max(1.0)
        }
        _ => actual == expected,
    };
    let is_consistent = |outputs: &Outputs| {
        let probabilities = Vec::from_iter(outputs[1..].iter().filter_map(Value::as_f64));
        let maximum = probabilities.iter().copied().fold(0.0, f64::max);
        let argmax = probabilities.iter().position(|&probability| probability == maximum);
        probabilities.iter().all(|probability| (0.0..=1.0).contains(probability))
            && argmax
                .is_none_or(|class| outputs[0] == model.schema().task().classes().unwrap()[class])
    };
    let row = actual.iter().zip(expected).position(|(actual, expected)| {
        actual.len() != if has_probabilities { expected.len() } else { 1 }
            || !actual.iter().zip(expected).all(is_close)
            || !is_consistent(actual)
    })?;
    Some(format!("row {row} is {}, expected {}", json!(actual[row]), json!(expected[row])))
}

#[track_caller]
pub fn assert_engines_agree(cases: &[Case]) {
    let directory = tempfile::tempdir().unwrap();
    cases.iter().enumerate().for_each(|(index, case)| case.write_job(directory.path(), index));
    let is_used = |engine: &Engine| cases.iter().any(|case| case.engines.contains(engine));
    let server = is_used(&PostgreSql).then(Server::acquire).flatten();
    let mut failures = Vec::new();
    for (options, script, engines) in RUNNERS {
        let is_available = |engine: &&Engine| **engine != PostgreSql || server.is_some();
        let engines = Vec::from_iter(engines.iter().filter(is_available).filter(|e| is_used(e)));
        if engines.is_empty() {
            continue;
        }
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shipping").join(script);
        let mut python = Command::new(env!("CARGO_BIN_EXE_xtask"));
        python.arg("python").args(options).arg(script).arg(directory.path());
        python.args(engines.iter().map(|engine| format!("{engine:?}")));
        python.envs(server.iter().map(|server| ("SOCKET_DIRECTORY", server.socket_directory())));
        let output = python.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let results: Vec<std::collections::BTreeMap<Engine, Vec<RunResult>>> =
            serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(results.len(), cases.len());
        for (case, results) in cases.iter().zip(results) {
            for engine in engines.iter().filter(|engine| case.engines.contains(engine)) {
                failures.extend(results[engine].iter().enumerate().filter_map(
                    |(query, result)| {
                        let failure = match (result, &case.expected) {
                            (RunResult::Rows(rows), Some(expected)) => {
                                find_mismatch(&case.model, rows, expected, query == 0)?
                            }
                            (RunResult::Rows(rows), None) => {
                                format!("{}, expected an error", json!(rows))
                            }
                            (RunResult::Error(message), Some(_)) => message.clone(),
                            (RunResult::Error(_), None) => return None,
                        };
                        Some(format!("{} in {engine:?}: {failure}", case.name))
                    },
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

//! Every interface gives the same prediction, for every learner and every form of the same rows.
//!
//! To cover a new feature, add one entry:
//!
//! | Feature | Table |
//! |---|---|
//! | a learner | none: `bosket::LEARNERS` is used |
//! | a kind of column, a task or a parameter | `COLUMNS`, `TASKS` or `SETTINGS` in `survey.rs` |
//! | a way to write the rows | [`VARIANTS`] |
//! | an interface that runs in this process | [`LOCAL_INTERFACES`] |
//! | another program | `RUNNERS` in `engines.rs` |

use bosket::data::alignment::to_shortest_decimal;
use bosket::explain::{ExplainError, Shap};
use bosket::format::{from_bytes, from_json, to_bytes, to_json};
use bosket::model::{Link, Test};
use bosket::{Cell, Column, Frame, LEARNERS, Model, Prediction, Schema, Task};
use ndarray::Axis;
use unicode_normalization::UnicodeNormalization;

use crate::engines::{Case, Engine, Outputs, assert_engines_agree, list_engines, predict_outputs};
use crate::rule_parser::assert_rules_agree;
use crate::survey::{build_test_rows, fit_models};

struct Variant {
    name: &'static str,
    rewrite: fn(&Frame<'_>) -> Frame<'static>,
    /// The rewritten rows in double precision and in the spelling of the fit.
    restore: fn(&Model, &Frame<'_>) -> Frame<'static>,
    unsupported_engines: &'static [Engine],
}

const UNCHANGED: Variant = Variant {
    name: "unchanged",
    rewrite: copy_columns,
    restore: keep_values,
    unsupported_engines: &[],
};

const VARIANTS: [Variant; 4] = [
    UNCHANGED,
    Variant { name: "reordered", rewrite: reverse_columns, ..UNCHANGED },
    Variant { name: "respelled", rewrite: respell_categories, ..UNCHANGED },
    // SQLite has no single-precision type.
    Variant {
        name: "narrowed",
        rewrite: narrow_numbers,
        restore: round_numbers,
        unsupported_engines: &[Engine::Sqlite],
    },
];

/// Asserts that an interface gives the expected outputs for a model and its rows.
type Check = fn(&Model, &Frame<'_>, &[Outputs], &str);

const LOCAL_INTERFACES: [(&str, Check); 5] = [
    ("Rust", check_frame),
    ("Rust, by row", check_rows),
    ("reloaded bytes", |model, table, expected, context| {
        check_frame(&from_bytes(&to_bytes(model)).unwrap(), table, expected, context)
    }),
    ("reloaded JSON", |model, table, expected, context| {
        check_frame(&from_json(&to_json(model)).unwrap(), table, expected, context)
    }),
    ("SHAP", check_shap_sums),
];

#[test]
fn all_interfaces_agree_on_every_learner() {
    let (models, mut cases) = (fit_models(), Vec::new());
    assert!(models.len() >= 2 * LEARNERS.len());
    for (model_name, model) in models {
        assert!(model.leaves() > model.members().len(), "{model_name} has no split");
        let original = build_test_rows(&model);
        for Variant { name, rewrite, restore, unsupported_engines } in VARIANTS {
            // Planning queries takes most of the time, and both queries read the rows alike.
            let has_label_query = name == UNCHANGED.name;
            let (name, table) = (format!("{model_name}, {name}"), rewrite(&original));
            let restored = restore(&model, &original);
            let expected = predict_outputs(&model, &restored);
            for (interface, check) in LOCAL_INTERFACES {
                check(&model, &table, &expected, &format!("{name} in {interface}"));
            }
            check_rules(&model, &restored);
            let mut engines = list_engines();
            engines.retain(|engine| !unsupported_engines.contains(engine));
            let mut case = Case::new(name, model.clone(), &table).with_engines(&engines);
            case.has_label_query = has_label_query;
            cases.push(case);
        }
    }
    assert_engines_agree(&cases);
}

fn map_columns(
    table: &Frame<'_>,
    map: impl Fn(usize, &Column<'_>) -> Option<Column<'static>>,
) -> Frame<'static> {
    let columns = table.features().iter().zip(table.columns()).enumerate().map(
        |(index, (feature, column))| {
            let mapped = if feature.derived.is_none() { map(index, column) } else { None };
            (&feature.name, mapped.unwrap_or_else(|| column.view()), feature.derived.clone())
        },
    );
    copy_columns(&Frame::with_origins(columns).unwrap())
}

fn copy_columns(table: &Frame<'_>) -> Frame<'static> {
    table.select(&Vec::from_iter(0..table.rows())).unwrap()
}

fn keep_values(_: &Model, table: &Frame<'_>) -> Frame<'static> {
    copy_columns(table)
}

fn reverse_columns(table: &Frame<'_>) -> Frame<'static> {
    let columns = table.features().iter().zip(table.columns()).rev();
    let columns = columns.map(|(f, column)| (&f.name, column.view(), f.derived.clone()));
    copy_columns(&Frame::with_origins(columns).unwrap())
}

fn respell_categories(table: &Frame<'_>) -> Frame<'static> {
    map_columns(table, |_, column| {
        let Column::Categorical(categories) = column else { return None };
        Some(Column::categorical(categories.codes().iter().enumerate().map(|(row, &code)| {
            let text = categories.levels().get(code as usize)?;
            Some(match row % 4 {
                0 => text.to_uppercase(),
                1 => format!(" {text}\t"),
                2 => text.nfd().collect(),
                _ => format!("{} ", String::from_iter(text.to_lowercase().nfd())),
            })
        })))
    })
}

fn narrow_numbers(table: &Frame<'_>) -> Frame<'static> {
    map_columns(table, |_, column| {
        let Column::F64(values) = column else { return None };
        Some(Vec::from_iter(values.iter().map(|&value| value as f32)).into())
    })
}

/// The doubles that [`narrow_numbers`] stands for: the lowest number of a split that rounds to the
/// same `f32`, or else the shortest decimal.
fn round_numbers(model: &Model, table: &Frame<'_>) -> Frame<'static> {
    map_columns(table, |index, column| {
        let Column::F64(values) = column else { return None };
        let nodes = model.members().iter().flat_map(|member| member.tree.nodes());
        let rules = nodes.filter_map(|node| Some(&node.split.as_ref()?.rule)).filter(|rule| {
            model.schema().features()[rule.feature as usize].name == table.features()[index].name
        });
        let split_numbers = Vec::from_iter(rules.flat_map(|rule| match &rule.test {
            Test::AtMost { threshold, .. } => std::slice::from_ref(threshold),
            Test::Among(listed) => listed,
            _ => &[],
        }));
        let restore = |single: f32| {
            let equal = split_numbers.iter().map(|&&number| number).filter(|&n| n as f32 == single);
            equal.reduce(f64::min).unwrap_or_else(|| to_shortest_decimal(single))
        };
        Some(Vec::from_iter(values.iter().map(|&value| restore(value as f32))).into())
    })
}

fn check_frame(model: &Model, table: &Frame<'_>, expected: &[Outputs], context: &str) {
    for (row, (actual, expected)) in predict_outputs(model, table).iter().zip(expected).enumerate()
    {
        assert_eq!(actual, expected, "{context}, row {row}");
    }
}

/// The model's features, in its order, with the parts of each date derived.
fn derive_features<'a>(schema: &Schema, table: &'a Frame<'_>) -> Frame<'a> {
    let columns = schema.features().iter().map(|feature| {
        let index = table.features().iter().position(|given| given.column() == feature.column());
        let column = &table.columns()[index.unwrap()];
        let column = feature.derived.as_ref().map_or(column.view(), |derived| {
            Vec::from_iter((0..table.rows()).map(|row| derived.part.extract(column.value(row))))
                .into()
        });
        (&feature.name, column, feature.derived.clone())
    });
    Frame::with_origins(columns).unwrap()
}

fn check_rows(model: &Model, table: &Frame<'_>, expected: &[Outputs], context: &str) {
    let frame = derive_features(model.schema(), table);
    for (row, expected) in expected.iter().enumerate() {
        let cells = Vec::from_iter(frame.columns().iter().map(|column| {
            match column {
                Column::F32(values) => values[row].into(),
                Column::Categorical(all) => all
                    .levels()
                    .get(all.codes()[row] as usize)
                    .map_or(Cell::Missing, |t| Cell::Level(t)),
                _ => column.value(row).into(),
            }
        }));
        match model.predict_row(&cells).unwrap() {
            Prediction::Class { label, .. } => {
                assert_eq!(expected[0], label, "{context}, row {row}")
            }
            Prediction::Number(number) => assert_eq!(expected[0], number, "{context}, row {row}"),
        }
    }
}

fn check_shap_sums(model: &Model, table: &Frame<'_>, expected: &[Outputs], context: &str) {
    let shap = match Shap::new(model) {
        Err(ExplainError::NotASum) if model.link() == Link::Median => return,
        shap => shap.unwrap(),
    };
    let sums = shap.values(table).unwrap().sum_axis(Axis(1)) + ndarray::aview1(shap.base());
    for (row, (sums, expected)) in sums.rows().into_iter().zip(expected).enumerate() {
        let mut outputs = sums.to_vec();
        model.link().apply(&mut outputs);
        for (actual, expected) in outputs.iter().zip(expected.iter().filter_map(|v| v.as_f64())) {
            let is_close = (actual - expected).abs() < 1e-12 * expected.abs().max(1.0);
            assert!(is_close, "{context}, row {row}: {actual}, expected {expected}");
        }
    }
}

/// Rules describe one tree, so the first and last trees of an ensemble are checked on their own.
fn check_rules(model: &Model, table: &Frame<'_>) {
    let (schema, members) = (model.schema(), model.members());
    let frame = derive_features(schema, table);
    if model.is_single_tree() {
        return assert_rules_agree(model, &frame);
    }
    for tree in [&members[0].tree, &members[members.len() - 1].tree] {
        let task = if tree.width() == 1 { Task::Regress } else { schema.task().clone() };
        let schema = Schema::new(schema.features().into(), schema.target(), task).unwrap();
        assert_rules_agree(&Model::from_tree(schema, tree.clone()).unwrap(), &frame);
    }
}

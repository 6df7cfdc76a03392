//! SHAP values beside XGBoost's. It fits the trees and bosket takes them over, so the model is the
//! very same and the values can be compared too.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bosket::explain::Shap;
use bosket::model::{Link, Member, Missing, Node, Rule, Split, Test, Tree};
use bosket::{Model, Schema, Task};
use bosket_benches::Form;
use ndarray::{Array3, s};

use crate::entrants::XGBOOST_SHAP;
use crate::figures::{Figure, Target};
use crate::measure::best_time;
use crate::runner::timed;
use crate::tables::{Group, Table};
use crate::{THREADS, arrays, report};

pub const NAME: &str = "shap";

/// XGBoost's time should be this multiple of bosket's.
const TARGET: f64 = 2.0;

/// XGBoost sums in `f32`.
const MOST_DIFFERENCE: f64 = 1e-3;

/// Numbers of trees, their depth, and the most rows to explain.
const SHAPES: [[usize; 3]; 2] = [[100, 6, 4000], [20, 12, 1000]];

pub fn race(table: &Table) -> Result<Vec<Figure>> {
    let folder = tempfile::tempdir()?;
    arrays::write(folder.path(), table)?;
    SHAPES.iter().map(|&shape| compare(table, shape, folder.path())).collect()
}

fn compare(table: &Table, shape @ [_, depth, rows]: [usize; 3], folder: &Path) -> Result<Figure> {
    let mut peer = XGBOOST_SHAP.command()?;
    peer.current_dir(folder).env("OMP_NUM_THREADS", THREADS.to_string());
    let output = peer.args(shape.map(|number| number.to_string())).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let reply = String::from_utf8(output.stdout)?;
    let (trees, theirs) = reply.trim().split_once(' ').context("XGBoost gave no time")?;

    let schema = table.train.dataset()?.schema();
    let task = if schema.task().outputs() > 2 { schema.task().clone() } else { Task::Regress };
    let outputs = task.outputs();
    let member = |index| {
        let tree = tree(&arrays::numbers(folder.join(format!("tree{index}.f32")))?)?;
        Ok(Member { tree, weight: 1.0, first_output: index % outputs })
    };
    let members = (0..trees.parse()?).map(member).collect::<Result<_>>()?;
    let schema = Schema::new(schema.features().to_vec(), "y", task)?;
    let model = Model::new(schema, members, vec![0.0; outputs], Link::Identity)?;

    let (x, mut values) = (table.test.x.slice(s![..rows.min(table.test.y.len()), ..]), None);
    // XGBoost narrows doubles before it compares them.
    let narrowed = |value: f32| f64::from((f64::from(value) / 3.0) as f32);
    let doubles = (table.form == Form::Doubles).then(|| x.mapv(narrowed));
    let explain = || {
        let shap = Shap::new(&model)?;
        Ok(doubles.as_ref().map_or_else(|| shap.values(x), |doubles| shap.values(doubles))?)
    };
    let ours = best_time(|| timed(&mut values, explain))?;
    let values = values.context("bosket gave no values")?;
    let expected = arrays::take_answers(folder)?;
    let expected = Array3::from_shape_vec((x.nrows(), outputs, x.ncols()), expected)?;
    let greatest = |values: &Array3<f64>| values.fold(0.0, |top, value| value.abs().max(top));
    let difference = greatest(&(&values - expected.permuted_axes([0, 2, 1]))) / greatest(&values);
    ensure!(difference < MOST_DIFFERENCE, "SHAP values differ from XGBoost's by {difference}");
    println!(
        "\nSHAP of {} rows, {trees} trees of depth {depth}: {}, differing by {difference:.0e}",
        x.nrows(),
        report::time(ours)
    );
    let target = Target::AtLeast(if table.group == Group::Shapes { 1.0 } else { TARGET });
    let ratio = theirs.parse::<f64>()? / ours;
    Ok(Figure::new(NAME, &format!("depth {depth}"), table, ratio, target).beside("XGBoost"))
}

/// From XGBoost's nodes, each with the fields that `xgboost_shap.py` lists.
fn tree(fields: &[f32]) -> Result<Tree> {
    let node = |&[left, feature, value, missing_left, weight]: &[f32; 5]| {
        let rule = Rule {
            feature: feature as u32,
            test: Test::at_most(f64::from(value).next_down()),
            missing: Missing::Learned(1 - missing_left as u32),
        };
        let split = (left > 0.0).then_some(Split { rule, first_child: left as u32, children: 2 });
        (Node { split, ..Node::leaf(1, weight.into(), 0.0) }, f64::from(value))
    };
    let (nodes, values) = fields.as_chunks().0.iter().map(node).unzip();
    Ok(Tree::new(nodes, values)?)
}

//! What a pruned model remembers of its pruning.

use bosket_data::Task;
use bosket_model::{Model, Notes};
use bosket_prune::{PruningTable, Risk};

use crate::Criterion;
use crate::parameters::Value;

const CRITERION: &str = "criterion";

/// Each row that a long table keeps has this many times the leaves of the last, so that the table
/// of even a huge tree has a few hundred rows.
const SPACING: f64 = 1.03;

/// Notes a criterion that was asked for, since later pruning needs its loss.
pub(super) fn of_criterion(criterion: Criterion) -> Notes {
    match criterion {
        Criterion::Auto => Notes::default(),
        _ => Notes::default().with_text(CRITERION, criterion.text()),
    }
}

pub(super) fn criterion_of(model: &Model) -> Criterion {
    let noted = model.notes().texts.get(CRITERION);
    noted.and_then(|text| Criterion::parse(text)).unwrap_or(Criterion::Auto)
}

/// The metric of the training loss. `criterion` is `None` for a caller's own objective.
pub(super) fn name_risk(risk: Risk, criterion: Option<Criterion>, task: &Task) -> String {
    match (risk, criterion, task) {
        (Risk::Error, ..) => "misclassification".into(),
        (_, None, _) => "impurity".into(),
        (_, Some(Criterion::Auto), Task::Classify(_)) => Criterion::Gini.text(),
        (_, Some(Criterion::Auto), Task::Regress) => Criterion::SquaredError.text(),
        (_, Some(criterion), _) => criterion.text(),
    }
}

/// Adds the chosen step's figures, and the table from the root alone upwards. Each alpha selects
/// its own subtree as `ccp_alpha`.
pub(super) fn with_choice(
    notes: Notes,
    table: &PruningTable,
    chosen: usize,
    [risk_name, loss_name]: [&str; 2],
) -> Notes {
    let (step, estimate) = table.steps()[chosen];
    let landmarks = [0, chosen, table.choose(0, 0.0)];
    let (mut rows, mut last_leaves) = (Vec::new(), 0.0);
    for (index, mut row) in (0..table.steps().len()).rev().zip(table.numbers().rev()) {
        let [alpha, _, leaves, ..] = &mut row;
        if *leaves >= last_leaves * SPACING || landmarks.contains(&index) {
            (*alpha, last_leaves) = (table.round_alpha(index), *leaves);
            rows.push(row);
        }
    }
    let columns = (0..).map(|column| rows.iter().map(|row| row[column]).collect());
    notes
        .with_score("alpha", if step.alpha > 0.0 { step.alpha } else { table.round_alpha(chosen) })
        .with_score("cv_loss", estimate.loss)
        .with_score("cv_standard_error", estimate.standard_error)
        .with_text("risk", risk_name)
        .with_text("loss", loss_name)
        .with_table("pruning", PruningTable::COLUMNS.into_iter().zip(columns))
}

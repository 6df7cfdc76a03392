//! `bosket fit`: from a table to a model, and a screen that describes both.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bosket::Model;
use bosket::export::TextTree;
use bosket::export::number::percent;
use bosket::export::terminal::inert;
use bosket::table::Training;
use serde_json::Value;

use crate::failure::shell_word;
use crate::input::TrainingArgs;
use crate::learner::LearnerArgs;
use crate::output::Output;
use crate::summary::{self, count, some_of};
use crate::{cautions, json, notes, progress};

/// The part of a screen that the tree may take.
const TREE_LINES: usize = 30;
const LEVELS_ON_A_LINE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Save the model here, as JSON if the name ends in .json
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    learner: LearnerArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let learner = args.learner.build()?;
    let path = args.output.as_deref();
    let output =
        path.map(|path| Output::for_model(path, &[&args.training.table.data])).transpose()?;

    let training = args.training.read()?;
    let model =
        progress::show("Fitting", |progress| learner.fit_watched(&training.data, progress))?;
    cautions::about_model(&model, args.learner.name());
    if let Some(output) = &output {
        output.write_model(&model)?;
    }
    let report = |out: &mut dyn Write, saved| match args.json {
        true => json::write(out, &format!("{}\n", to_json(args, &training, &model))),
        false => {
            writeln!(out, "{}", summary::text(&training, &args.training))?;
            write_model(out, &model, saved)
        }
    };
    match output {
        Some(output) => {
            output.report(|out| report(out, path.filter(|_| matches!(output, Output::File(_)))))
        }
        None => Output::Standard.write(|out| report(out, None)),
    }
}

fn depth(model: &Model) -> usize {
    model.members().iter().map(|member| member.tree.depth()).max().unwrap_or(0)
}

fn importances(model: &Model) -> impl Iterator<Item = (&String, f64)> {
    model.schema().features().iter().map(|feature| &feature.name).zip(model.importances())
}

fn to_json(args: &Args, training: &Training, model: &Model) -> Value {
    let mut report = summary::json(training);
    report["learner"] = args.learner.name().into();
    report["trees"] = model.members().len().into();
    report["leaves"] = model.leaves().into();
    report["depth"] = depth(model).into();
    report["importances"] = importances(model).collect();
    report["notes"] = notes::json(model.notes());
    report
}

fn write_model(out: &mut dyn Write, model: &Model, saved: Option<&Path>) -> io::Result<()> {
    let saved = saved.map(|path| inert(&shell_word(&path.to_string_lossy())).into_owned());
    let (leaves, depth) = (count(model.leaves(), "leaf", "leaves"), depth(model));
    if model.is_single_tree() {
        let tree = TextTree::new(model).max_levels(LEVELS_ON_A_LINE);
        let shown = tree.depth_within(TREE_LINES);
        // The root alone can have more branches than fit.
        let text = tree.max_depth(shown).to_string();
        let mut lines = text.lines();
        let footnote = tree.get_footnote().and_then(|_| lines.next_back());
        lines.by_ref().take(TREE_LINES).try_for_each(|line| writeln!(out, "{line}"))?;
        let hidden = lines.count();
        if hidden > 0 {
            writeln!(out, "… {}", count(hidden, "more branch", "more branches"))?;
        }
        footnote.map_or(Ok(()), |footnote| writeln!(out, "{footnote}"))?;
        writeln!(out)?;
        write!(out, "{leaves}, depth {depth}.")?;
        match &saved {
            _ if shown >= depth && hidden == 0 => writeln!(out)?,
            Some(path) => {
                writeln!(out, " Cut at depth {shown}; see it all with: bosket show {path}")?
            }
            None => {
                writeln!(out, " Cut at depth {shown}; see it all with -o MODEL and bosket show.")?
            }
        }
    } else {
        let trees = count(model.members().len(), "tree", "trees");
        writeln!(out, "{trees} with {leaves}, depth up to {depth}.")?;
    }
    notes::write_summary(out, model)?;
    let mut ranked = Vec::from_iter(importances(model).filter(|&(_, share)| share > 0.0));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    if !ranked.is_empty() {
        let shares = ranked.iter().map(|(name, share)| format!("{name} {}", percent(*share)));
        writeln!(out, "Importance: {}", inert(&some_of(shares)))?;
    }
    saved.map_or(Ok(()), |path| writeln!(out, "Saved to {path}"))
}

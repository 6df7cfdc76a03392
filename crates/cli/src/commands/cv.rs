//! `bosket cv`: how well the whole fit does on rows that it has not seen.

use anyhow::Result;
use bosket::{Evaluation, Folds, Metric, cross_validate};
use clap::value_parser;

use crate::failure::tell;
use crate::input::TrainingArgs;
use crate::learner::LearnerArgs;
use crate::output::Output;
use crate::scores::{self, MetricArgs, brief};
use crate::{cautions, json, progress, summary};

#[derive(clap::Args)]
pub struct Args {
    /// How many folds; with fewer rows, each row is one
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(2..))]
    folds: u32,
    /// Make each fold of consecutive rows (of each class) instead of random ones
    #[arg(long)]
    no_shuffle: bool,
    #[command(flatten)]
    metric: MetricArgs,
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
    let seed = (!args.no_shuffle).then_some(args.learner.seed()?);
    let training = args.training.read()?;
    let data = &training.data;
    let metric = args.metric.for_task(data.target().task())?;
    let folds = Folds::stratified(data, args.folds as usize, seed)?;
    let outcome = progress::show("Cross-validating", |progress| {
        let progress = progress.part(1.0 / folds.count() as f64);
        cross_validate(data, &folds, |train| learner.fit_watched(train, progress))
    })?;
    let pooled = outcome.pooled();
    let score = pooled.score(metric)?;
    let baseline = pooled.score_baseline(metric)?;
    cautions::warn_if_below_baseline(metric, score, baseline);
    // A fold can be too small for a metric that is defined for all rows together.
    let is_defined = |fold: &&Evaluation| metric != Metric::R2 || fold.rows() > 1;
    let fold_scores = Vec::from_iter(
        outcome.folds().iter().map(|fold| Some(fold).filter(is_defined)?.score(metric).ok()),
    );
    let (fold_count, scored_count) = (folds.count(), fold_scores.iter().flatten().count());
    let has_fold_scores = metric == Metric::RocAuc || scored_count == fold_count;
    if has_fold_scores && scored_count < fold_count {
        let omitted = fold_count - scored_count;
        let message = format!(
            "{metric} omits {omitted} of the {fold_count} folds, which have only one class"
        );
        tell("warning", &message);
    }
    let standard_error = match has_fold_scores && scored_count > 1 {
        true => Some(outcome.mean(metric)?.1),
        false => None,
    };

    Output::Standard.write(|out| {
        if args.json {
            let mut report = summary::json(&training);
            scores::add_json(&mut report, &pooled, (metric, score));
            report["baseline"] = json::number(baseline);
            report["learner"] = args.learner.name().into();
            report["folds"] = fold_count.into();
            report["fold_scores"] = has_fold_scores.then_some(fold_scores).into();
            report["standard_error"] = standard_error.map(json::number).into();
            return json::write(out, &format!("{report}\n"));
        }
        writeln!(out, "{}", summary::text(&training, &args.training))?;
        scores::write(out, &pooled, args.training.weight.as_deref())?;
        let spread = standard_error.map(|error| format!(" ± {}", scores::rough(error)));
        let (score, spread) = (brief(score), spread.unwrap_or_default());
        writeln!(out, "\nCross-validated {metric} {score}{spread}, with the whole fit repeated in {fold_count} folds.")?;
        writeln!(out, "A constant prediction has {metric} {}.", brief(baseline))
    })
}

//! One sweep over a node's rows, as a search makes for each feature.

use bosket::criteria::search::{
    Job, NodeSpace, Objective, Sample, Scorer, Sides, Subject, Sweep, SweepSpace,
};
use bosket::criteria::{AbsoluteError, Classes, Entropy, Gini, Regression, SquaredError};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    let [(_, classes), (_, numbers)] = crate::both_tasks();
    sweep(criterion, "gini", Classes::new(Gini), &classes);
    sweep(criterion, "entropy", Classes::new(Entropy), &classes);
    sweep(criterion, "squared_error", Regression::new(SquaredError), &numbers);
    sweep(criterion, "absolute_error", AbsoluteError, &numbers);
}

/// Finds the best gain among the cuts of a node's rows, in their given order.
struct BestGain<'a>(&'a mut SweepSpace);

impl Job for BestGain<'_> {
    type Output = f64;

    fn run(self, scorer: &impl Scorer) -> f64 {
        let (mut sweep, mut best) = (scorer.sweep(self.0), 0.0_f64);
        sweep.set_bar(best);
        for row in 0..crate::ROWS - 1 {
            sweep.add(row);
            if sweep.may_pass() {
                best = best.max(sweep.gain());
                sweep.set_bar(best);
            }
        }
        best
    }
}

fn sweep(
    criterion: &mut Criterion,
    name: &str,
    mut objective: impl Objective,
    rows: &bosket_benches::Sample,
) {
    let samples = Vec::from_iter(rows.y.iter().map(|&target| Sample { target, weight: 1.0 }));
    objective.prepare(&samples, rows.classes.is_some()).unwrap();
    let mut value = vec![0.0; rows.classes.unwrap_or(1)];
    let summary = objective.summarize(&samples, &mut value);
    let node = Subject {
        samples: &samples,
        weights: bosket::criteria::search::Weights::Ones,
        summary: &summary,
        value: &value,
    };
    let (mut node_space, mut sweep_space) = (NodeSpace::default(), SweepSpace::default());
    criterion.bench_function(&format!("criteria/sweep/{name}"), |b| {
        b.iter(|| objective.score(node, &mut node_space, BestGain(&mut sweep_space)));
    });
}

//! Growth from columns that are already sorted.

use bosket::criteria::{Classes, Gini, Regression, SquaredError};
use bosket::grow::{Plan, Progress, Sorted};
use criterion::{BatchSize, Criterion};

pub fn bench(criterion: &mut Criterion) {
    for (task, sample) in crate::both_tasks() {
        let data = sample.dataset().unwrap();
        let shallow = Plan { max_depth: 8, ..Plan::default() };
        for (depth, plan) in [("depth 8", shallow), ("full", Plan::default())] {
            let grow = |sorted: Sorted<'_>| match sample.classes {
                Some(_) => sorted.grow(Classes::new(Gini), &plan, Progress::silent()).unwrap(),
                None => {
                    sorted.grow(Regression::new(SquaredError), &plan, Progress::silent()).unwrap()
                }
            };
            criterion.bench_function(&format!("grow/{task}/{depth}"), |b| {
                b.iter_batched(|| Sorted::new(&data), grow, BatchSize::PerIteration);
            });
        }
    }
}

//! A whole fit, from a table so small that fixed costs show to one where they do not.

use bosket::{C45, Cart, Id3};
use bosket_benches::{Sample, waves_classes};
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    for rows in [200, 2000, crate::ROWS] {
        let sample = waves_classes(rows);
        let data = sample.dataset().unwrap();
        criterion.bench_function(&format!("learn/cart/{rows} rows"), |b| {
            b.iter(|| Cart::new().fit(&data).unwrap());
        });
    }

    let numbers = waves_classes(crate::ROWS);
    let mut gaps = numbers.clone();
    gaps.x.iter_mut().step_by(11).for_each(|value| *value = f32::NAN);
    for (name, sample) in [("complete", &numbers), ("gaps", &gaps)] {
        let data = sample.dataset().unwrap();
        criterion.bench_function(&format!("learn/c45/{name}"), |b| {
            b.iter(|| C45::new().fit(&data).unwrap());
        });
    }
    let whole = Sample { x: numbers.x.mapv(f32::round), ..numbers };
    let data = whole.dataset().unwrap();
    criterion.bench_function("learn/id3", |b| b.iter(|| Id3::new().fit(&data).unwrap()));
}

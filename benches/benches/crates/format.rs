//! A full regression tree to and from each form of the model file.

use bosket::format::{from_bytes, from_json, to_bytes, to_json};
use bosket_benches::waves;
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    let model = crate::full_tree(&waves(crate::ROWS));
    let (bytes, json) = (to_bytes(&model), to_json(&model));
    criterion.bench_function("format/to_bytes", |b| b.iter(|| to_bytes(&model)));
    criterion.bench_function("format/from_bytes", |b| b.iter(|| from_bytes(&bytes).unwrap()));
    criterion.bench_function("format/to_json", |b| b.iter(|| to_json(&model)));
    criterion.bench_function("format/from_json", |b| b.iter(|| from_json(&json).unwrap()));
}

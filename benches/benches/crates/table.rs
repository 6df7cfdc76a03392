//! CSV text to a dataset.

use bosket::table::{Options, Table};
use bosket_benches::waves;
use criterion::{Criterion, Throughput};

pub fn bench(criterion: &mut Criterion) {
    let mut csv = Vec::new();
    waves(crate::ROWS).write_csv(&mut csv, bosket_benches::Form::Plain).unwrap();
    let read = || Table::read(&csv[..]).unwrap().training(&Options::default()).unwrap();
    (criterion.benchmark_group("table").throughput(Throughput::Bytes(csv.len() as u64)))
        .bench_function("read", |b| b.iter(read));
}

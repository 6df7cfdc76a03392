//! Sorting the columns, which every exact fit starts with.

use bosket::Frame;
use bosket::data::order;
use bosket_benches::waves;
use criterion::Criterion;

pub fn bench(criterion: &mut Criterion) {
    let x = waves(crate::ROWS).x;
    let (wide, coarse) = (x.mapv(f64::from), x.mapv(|value| (4.0 * value).round()));
    let frames = [
        ("f32", Frame::from_matrix(x.view())),
        ("f64", Frame::from_matrix(wide.view())),
        ("few values", Frame::from_matrix(coarse.view())),
    ];
    for (name, frame) in frames {
        let frame = frame.unwrap();
        criterion.bench_function(&format!("data/sort/{name}"), |b| b.iter(|| order::sort(&frame)));
    }
}

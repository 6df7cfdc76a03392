//! Laws of binning.

use bosket_data::alignment::narrow_threshold;
use bosket_data::bins::{Bins, Edges, Survey, lot, midpoint};
use bosket_data::{Column, Frame};

fn all(frame: &Frame<'_>) -> Vec<u32> {
    (0..frame.rows() as u32).collect()
}

fn binned(column: Column<'_>, max_bins: u8) -> (Edges, Vec<u8>) {
    let frame = Frame::new([("x", column)]).unwrap();
    let mut edges = Edges::choose(&frame, &all(&frame), max_bins);
    let bins = Bins::new(&edges, &[(&frame, &all(&frame))]);
    (edges.remove(0), bins.column(0).to_vec())
}

fn sizes(edges: &Edges, bins: &[u8]) -> Vec<usize> {
    let mut sizes = vec![0; edges.bins()];
    bins.iter().for_each(|&bin| sizes[usize::from(bin)] += 1);
    sizes
}

#[test]
fn a_bin_is_the_number_of_thresholds_below_the_value() {
    for seed in 0..200 {
        let (rows, spread) = (1 + seed * 7, 2.0 + lot(seed, 9999) * 600.0);
        let value = |row| match (lot(seed, row) * spread) as u32 {
            0 => f64::NAN,
            1 => f64::INFINITY,
            2 => f64::NEG_INFINITY,
            3 => -0.0,
            step => f64::from(step) - 9.0,
        };
        let values = Vec::from_iter((0..rows).map(value));
        let max_bins = [1, 2, 17, 255][seed as usize % 4];
        let (edges, bins) = binned(values.clone().into(), max_bins);
        assert!(edges.bins() <= max_bins.into());
        assert!(edges.thresholds().is_sorted_by(|a, b| a < b));
        for (value, bin) in values.into_iter().zip(bins) {
            let below = edges.thresholds().iter().filter(|&&edge| edge < value).count() as u8;
            assert_eq!(bin, if value.is_nan() { Edges::MISSING } else { below });
        }
    }
}

#[test]
fn few_values_each_get_a_bin_however_rare_or_close() {
    let mut values = vec![1.7e9_f64; 200_000];
    values[123_456] = 1.7e9_f64.next_up();
    values[7] = 1.7e9_f64.next_down();
    let (edges, bins) = binned(values.into(), 3);
    assert_eq!(sizes(&edges, &bins), [1, 199_998, 1]);
}

#[test]
fn a_common_value_leaves_the_other_bins_to_the_rest() {
    let value = |row| if row % 10 == 0 { lot(1, row) - 0.5 } else { 0.0 };
    let (edges, bins) = binned(Vec::from_iter((0..20_000).map(value)).into(), 101);
    let mut sizes = sizes(&edges, &bins);
    sizes.sort_unstable();
    assert_eq!(sizes.len(), 101);
    assert!(sizes[100] < 18_020 && sizes[99] <= 22, "{sizes:?}");
}

#[test]
fn bins_narrow_towards_both_ends() {
    let (edges, bins) = binned(Vec::from_iter((0..249 * 80).map(f64::from)).into(), 255);
    let ends = [10, 10, 20, 40];
    let expected = ends.into_iter().chain([80; 247]).chain(ends.into_iter().rev());
    assert_eq!(sizes(&edges, &bins), Vec::from_iter(expected));
}

#[test]
fn max_bins_does_not_limit_categories() {
    let column = Column::categorical(["d", "a", "d", "c", "b", "b"].map(Some));
    let (edges, bins) = binned(column, 3);
    assert_eq!(edges.levels(), Some(&[0, 1, 2, 3][..]));
    assert_eq!(bins, [3, 0, 3, 2, 1, 1]);
    let (edges, _) = binned(Column::categorical((0..1000).map(|row| Some(row.to_string()))), 3);
    assert_eq!((edges.bins(), edges.unbinned_category_count()), (0, Some(1000)));
}

#[test]
fn midpoints_of_decimals_are_decimals_in_both_precisions() {
    for seed in 0..20_000 {
        let exponent = (lot(seed, 0) * 6.0) as i32 - 5;
        let low = (lot(seed, 1) * 20_000.0) as i32 - 10_000;
        let high = low + 1 + (lot(seed, 2) * 50.0) as i32;
        let texts = [low, high].map(|digits| format!("{digits}e{exponent}"));
        let expected: f64 = format!("{}e{}", (low + high) * 5, exponent - 1).parse().unwrap();
        let [low, high] = texts.each_ref().map(|text| text.parse::<f64>().unwrap());
        assert_eq!(midpoint(low, high), expected, "{texts:?}");
        let [low, high] = texts.each_ref().map(|text| f64::from(text.parse::<f32>().unwrap()));
        assert_eq!(midpoint(low, high), expected, "{texts:?} as f32");
    }
}

#[test]
fn midpoints_separate_close_values() {
    for seed in 0..20_000 {
        let magnitude = (lot(seed, 0) - 0.5) * 10_f64.powi((lot(seed, 1) * 60.0) as i32 - 30);
        let step_count = 1 + seed as usize % 100;
        let high = (0..step_count).fold(magnitude, |value, _| value.next_up());
        assert!((magnitude..high).contains(&midpoint(magnitude, high)));
        let low = magnitude as f32;
        let high = (0..step_count).fold(low, |value, _| value.next_up());
        let threshold = midpoint(low.into(), high.into());
        assert!((low.into()..high.into()).contains(&threshold));
        assert!((low..high).contains(&narrow_threshold(threshold)), "{low} {high}");
    }
    // Both round to `f32`, the first downwards, and their midpoint upwards.
    assert_eq!(narrow_threshold(midpoint(20_200_701.0, 20_200_702.0)), 20_200_700.0);
}

#[test]
fn shards_agree_on_the_edges_of_the_whole() {
    let numbers = |seed, steps: f64| (0..80_000).map(move |row| (lot(seed, row) * steps).floor());
    let frame = Frame::new([
        ("many", Vec::from_iter(numbers(1, 1e9)).into()),
        ("few", Vec::from_iter(numbers(2, 200.0)).into()),
        ("sorted", Vec::from_iter((0..80_000).map(|row| f64::from(row / 200))).into()),
        ("levels", Column::categorical(numbers(3, 400.0).map(|code| Some(code.to_string())))),
    ])
    .unwrap();
    let rows = all(&frame);
    let shard =
        |start: usize, end| Survey::of_shard(&frame, &rows[start..end], 255, start, rows.len());
    let merged = shard(50_001, 80_000).merge(shard(0, 3)).merge(shard(3, 50_001));
    assert_eq!(merged.edges(), Edges::choose(&frame, &rows, 255));
}

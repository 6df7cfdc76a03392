//! Columns in which the number of a bin stands for each value.

use bosket_data::bins::{Bins, Edges};
use bosket_data::{Column, DataError, Dataset, Frame};
use rayon::prelude::*;

#[derive(Debug)]
pub(super) struct Coarse {
    pub frame: Frame<'static>,
    /// The least and the greatest value in each bin of each numeric column.
    spans: Vec<Vec<[f64; 2]>>,
}

impl Coarse {
    pub fn new(data: &Dataset<'_>, max_bins: u8) -> Result<Self, DataError> {
        let (frame, all) = (data.frame(), Vec::from_iter(0..data.rows() as u32));
        let present = Vec::from_iter(data.present_rows().map(|row| row as u32));
        let edges = Edges::choose(frame, &present, max_bins);
        let bins = Bins::new(&edges, &[(frame, &all)]);
        let coarsen = |(feature, column): (usize, &Column<'_>)| {
            if let Column::Categorical(categories) = column {
                return (categories.to_owned().into(), Vec::new());
            }
            let bins = bins.column(feature);
            let mut spans = vec![[f64::INFINITY, f64::NEG_INFINITY]; 256];
            for row in present.iter().map(|&row| row as usize) {
                let [least, greatest] = &mut spans[usize::from(bins[row])];
                (*least, *greatest) =
                    (least.min(column.value(row)), greatest.max(column.value(row)));
            }
            let number = |&bin: &u8| if bin == Edges::MISSING { f32::NAN } else { bin.into() };
            (Column::from(Vec::from_iter(bins.iter().map(number))), spans)
        };
        let (columns, spans): (Vec<_>, _) =
            frame.columns().par_iter().enumerate().map(coarsen).unzip();
        let names = frame.features().iter().map(|feature| &feature.name);
        Ok(Self { frame: Frame::new(names.zip(columns))?, spans })
    }

    /// The values that face each other across the gap between two bins.
    pub fn gap(&self, feature: u32, low: f64, high: f64) -> [f64; 2] {
        let spans = &self.spans[feature as usize];
        [spans[low as usize][1], spans[high as usize][0]]
    }
}

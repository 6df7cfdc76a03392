//! Seeded tables full of ties, gaps and weights, and rows as the oracles see them.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_grow::Seed;
use bosket_model::Split;
use rand::RngExt;
use rand::seq::IndexedRandom;

pub fn dataset(
    columns: impl IntoIterator<Item = Column<'static>>,
    classes: impl IntoIterator<Item = usize>,
) -> Dataset<'static> {
    let columns = columns.into_iter().enumerate().map(|(i, column)| (format!("x{i}"), column));
    Dataset::new(Frame::new(columns).unwrap(), Target::classes("y", classes)).unwrap()
}

pub fn levels(values: impl IntoIterator<Item = f64>) -> Column<'static> {
    Column::categorical(values.into_iter().map(|x| (!x.is_nan()).then(|| format!("{x:06}"))))
}

/// The class follows the features loosely, so that trees grow and pruning has choices to make.
pub fn table(seed: u64, rows: usize) -> Dataset<'static> {
    let rng = &mut Seed(seed).rng();
    let mut scores = Vec::from_iter((0..rows).map(|_| rng.random_range(0.0..0.4)));
    let columns = Vec::from_iter((0..rng.random_range(2..7)).map(|_| {
        let span = *[2, 3, 5, 12, 90].choose(rng).unwrap();
        let gaps = *[0.0, 0.0, 0.1, 0.4].choose(rng).unwrap();
        let (zeros, step) = (*[0.0, 0.0, 0.6].choose(rng).unwrap(), rng.random_range(0.0..0.7));
        let values = Vec::from_iter(scores.iter_mut().map(|score| {
            let value = if rng.random_bool(zeros) { 0 } else { rng.random_range(0..span) };
            *score += step * f64::from(value * 3 / span);
            if rng.random_bool(gaps) { f64::NAN } else { value.into() }
        }));
        if rng.random_bool(0.5) { levels(values) } else { values.into() }
    }));
    let classes = rng.random_range(2..5);
    let options = [&[1.0][..], &[1.0], &[1.0, 0.0, 2.0, 5.0], &[0.7, 0.1, 3.3]];
    let options = *options.choose(rng).unwrap();
    let weights = (0..rows).map(|row| if row == 0 { 1.0 } else { *options.choose(rng).unwrap() });
    let data = dataset(columns, scores.iter().map(|score| (score * 2.0) as usize % classes));
    data.with_weights(weights).unwrap()
}

pub fn small_tables() -> impl Iterator<Item = (u64, Dataset<'static>)> {
    (0..400).map(|seed| (seed, table(seed, [1, 5, 20, 60, 150, 300][seed as usize % 6])))
}

/// Rows with their weights.
#[derive(Clone)]
pub struct Rows<'a>(pub &'a Dataset<'a>, pub Vec<(usize, f64)>);

impl<'a> Rows<'a> {
    pub fn all(data: &'a Dataset<'a>) -> Self {
        let rows = (0..data.rows()).map(|row| (row, data.weight(row)));
        Self(data, rows.filter(|row| row.1 > 0.0).collect())
    }

    pub fn weight(&self) -> f64 {
        self.1.iter().map(|row| row.1).sum()
    }

    pub fn classes(&self) -> Vec<f64> {
        let mut classes = vec![0.0; self.0.target().task().outputs()];
        self.1.iter().for_each(|&(row, w)| classes[self.0.target().value(row) as usize] += w);
        classes
    }

    pub fn having(&self, feature: usize, keep: impl Fn(f64) -> bool) -> Self {
        let column = &self.0.frame().columns()[feature];
        Self(self.0, self.1.iter().copied().filter(|row| keep(column.value(row.0))).collect())
    }

    pub fn divide(&self, Split { rule, children, .. }: &Split) -> Vec<Self> {
        let gaps = self.having(rule.feature as usize, f64::is_nan);
        let branch = |branch| {
            let mut rows = self.having(rule.feature as usize, |x| rule.branch(x) == Some(branch));
            let share = rows.weight() / (self.weight() - gaps.weight());
            rows.1
                .extend(gaps.1.iter().map(|&(row, w)| (row, w * share)).filter(|row| row.1 > 0.0));
            rows
        };
        (0..*children).map(branch).collect()
    }
}

pub fn are_close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9)
}

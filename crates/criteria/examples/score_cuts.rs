//! Scores the cuts of a small table by two built-in criteria and by one of its own.
//!
//! Dependencies: `bosket-criteria`.

use bosket_criteria::{ClassCriterion, Entropy, Gini};

/// The days with play and without, for each outlook in Quinlan's weather table.
const OUTLOOKS: [(&str, [f64; 2]); 3] =
    [("overcast", [4.0, 0.0]), ("rainy", [3.0, 2.0]), ("sunny", [2.0, 3.0])];

/// The share of the rows that are not of the largest class.
struct ErrorRate;

impl ClassCriterion for ErrorRate {
    fn impurity(&self, weights: &[f64]) -> f64 {
        1.0 - weights.iter().copied().fold(0.0, f64::max) / weights.iter().sum::<f64>()
    }
}

fn report(name: &str, criterion: impl ClassCriterion) {
    let all = [0, 1].map(|class| OUTLOOKS.iter().map(|(_, days)| days[class]).sum::<f64>());
    let gains = OUTLOOKS.map(|(outlook, left)| {
        let right = [all[0] - left[0], all[1] - left[1]];
        (outlook, criterion.gain(&all, &left, &right))
    });
    if let Some((outlook, gain)) = gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        println!("{name}: {outlook} gains {gain:.3} of {:.3}", criterion.impurity(&all));
    }
}

fn main() {
    report("gini", Gini);
    report("entropy", Entropy);
    report("error rate", ErrorRate);
}

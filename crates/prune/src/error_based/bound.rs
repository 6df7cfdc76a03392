//! The pessimistic count of a leaf's errors: the upper end of a confidence interval for its error
//! rate, times its cases (Quinlan 1993, chapter 4).

#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    confidence: f64,
    /// A standard normal variable exceeds this with probability `confidence`.
    deviate: f64,
}

impl Bound {
    pub fn new(confidence: f64) -> Self {
        let (mut low, mut high) = (0.0, 40.0);
        for _ in 0..64 {
            let middle = f64::midpoint(low, high);
            let tail = libm::erfc(middle / std::f64::consts::SQRT_2) / 2.0;
            (low, high) = if tail > confidence { (middle, high) } else { (low, middle) };
        }
        Self { confidence, deviate: low }
    }

    /// For a leaf in which each class has this weight.
    pub fn of(self, classes: &[f64]) -> f64 {
        let cases: f64 = classes.iter().sum();
        if cases <= 0.0 {
            return 0.0;
        }
        let wrong = (cases - classes.iter().copied().fold(0.0, f64::max)).max(0.0);
        if wrong >= 1.0 {
            return self.wilson(cases, wrong);
        }
        // The normal approximation is poor below one error, but the limit for none is exact.
        let flawless = cases * -libm::expm1(libm::log(self.confidence) / cases);
        flawless + wrong * (self.wilson(cases, 1.0) - flawless)
    }

    /// Wilson's upper limit, with half an error added for continuity.
    fn wilson(self, cases: f64, wrong: f64) -> f64 {
        let (corrected, z) = (wrong + 0.5, self.deviate);
        if corrected >= cases {
            return cases.max(wrong);
        }
        let spread = (corrected * (1.0 - corrected / cases) + z * z / 4.0).sqrt();
        (corrected + z * z / 2.0 + z * spread) * (cases / (cases + z * z))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_match_known_values() {
        let bound = Bound::new(0.25);
        assert!((bound.deviate - 0.674_489_750_196_081_7).abs() < 1e-14);
        // Without errors, the rate is the one at which a flawless run has a chance of a quarter.
        for cases in [1.0, 6.0, 9.0] {
            let rate = bound.of(&[cases, 0.0]) / cases;
            assert!(((1.0 - rate).powf(cases) - 0.25).abs() < 1e-12);
        }
        // Otherwise the corrected count lies `deviate` standard deviations below the limit.
        let limit = bound.of(&[5.0, 9.0]);
        let deviation = (limit * (1.0 - limit / 14.0)).sqrt();
        assert!(((limit - 5.5) / deviation - bound.deviate).abs() < 1e-12);
    }
}

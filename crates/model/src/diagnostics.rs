//! Reports the values of new rows that a model treats as missing.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bosket_data::alignment::{AlignedFrame, AlignmentReport};
use foldhash::HashSet;

use crate::input::Source;
use crate::{Block, Bound, Input, Model, PredictError};

const BLOCK_ROWS: usize = 256;

impl Model {
    /// Counts the unseen and missing values in the columns that the model splits on.
    /// [`AlignmentReport::format_warnings`] words them as the command line and Python do.
    ///
    /// # Errors
    /// As [`Self::predict`].
    pub fn check_input(&self, input: impl Input) -> Result<AlignmentReport, PredictError> {
        let aligned = input.align(self)?;
        let mut report = aligned.build_report();
        let features = self.schema().features();
        let incomplete = HashSet::from_iter(report.missing.iter().map(|entry| &*entry.column));
        let candidates = self.used_features().iter().copied().filter(|&feature| {
            !self.layout.saw_missing[feature] && incomplete.contains(features[feature].column())
        });
        let routed = self.find_routed_missing(aligned, candidates.collect());
        let unexpected = HashSet::from_iter(routed.into_iter().map(|f| features[f].column()));
        for entry in &mut report.missing {
            entry.is_unexpected = unexpected.contains(&*entry.column);
        }
        Ok(report)
    }

    /// The `candidates` whose missing value in some row reaches a split on them. A feature that is
    /// missing only where no tree reads it was probably missing there in training too.
    fn find_routed_missing(
        &self,
        frame: AlignedFrame<'_>,
        mut candidates: Vec<usize>,
    ) -> Vec<usize> {
        let (source, mut buffer) = (Source::from_columns(frame, self), Vec::new());
        let (is_routed, mut routed) =
            (vec![Cell::new(false); self.layout.saw_missing.len()], vec![]);
        for first in (0..source.rows()).step_by(BLOCK_ROWS) {
            if candidates.is_empty() {
                break;
            }
            let block = source.block(first..source.rows().min(first + BLOCK_ROWS), &mut buffer);
            for row in 0..block.rows() {
                if !candidates.iter().any(|&feature| block.value(row, feature).is_nan()) {
                    continue;
                }
                let read_value = |feature: usize| {
                    let value = block.value(row, feature);
                    is_routed[feature].update(|was_routed| was_routed | value.is_nan());
                    value
                };
                self.members().iter().for_each(|member| member.tree.walk(read_value, |_, _| {}));
                routed.extend(candidates.extract_if(.., |feature| is_routed[*feature].get()));
            }
        }
        routed
    }
}

/// An input that records, while it is predicted, whether [`Model::check_input`] could warn. That
/// check reads every value, which can take longer than predicting with one tree.
pub struct MonitoredInput<I> {
    input: I,
    may_warn: AtomicBool,
}

impl<I: Input> MonitoredInput<I> {
    /// Wraps an input that has not been predicted yet.
    pub fn new(input: I) -> Self {
        Self { input, may_warn: AtomicBool::new(false) }
    }

    /// The warnings about the rows that `model` has predicted.
    pub fn collect_warnings(&self, model: &Model) -> Result<Vec<String>, PredictError> {
        match self.may_warn.load(Relaxed) {
            true => Ok(model.check_input(&self.input)?.format_warnings()),
            false => Ok(Vec::new()),
        }
    }
}

impl<I: Input> Input for MonitoredInput<I> {
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError> {
        self.input.align(model)
    }

    fn bind<'a>(&'a self, model: &'a Model) -> Result<impl Bound + 'a, PredictError> {
        let source = self.input.bind(model)?;
        self.may_warn.fetch_or(source.may_have_unseen(), Relaxed);
        Ok(MonitoredSource { source, may_warn: &self.may_warn })
    }
}

struct MonitoredSource<'a, B> {
    source: B,
    may_warn: &'a AtomicBool,
}

impl<B: Bound> Bound for MonitoredSource<'_, B> {
    fn rows(&self) -> usize {
        self.source.rows()
    }

    fn block<'a>(&'a self, rows: Range<usize>, buffer: &'a mut Vec<f64>) -> Block<'a> {
        Block { missing_flag: Some(self.may_warn), ..self.source.block(rows, buffer) }
    }

    fn get_display_value(&self, feature: usize, value: f64) -> f64 {
        self.source.get_display_value(feature, value)
    }

    fn may_have_unseen(&self) -> bool {
        self.source.may_have_unseen()
    }
}

//! Prediction for many rows, a block at a time, in the current rayon pool.

use bosket_data::Task;
use bosket_data::memory::try_zeroed_vec;
use bytemuck::Zeroable;
use ndarray::Array2;
use rayon::prelude::*;

use crate::layout::{Arrivals, Layout, Space};
use crate::predictions::Answers;
use crate::{Block, Bound, Input, Link, Model, PredictError, Predictions};

/// Waking a thread takes as long as this many walks of a tree.
const WALKS_PER_TASK: usize = 1024;

/// Bounds the time between polls for cancellation, and the scratch buffer of [`Link::Median`].
const MAX_WALKS_PER_BLOCK: usize = 1 << 23;

/// Blocks are a multiple of this, which fills the vectors of any layout.
const LEAST_BLOCK: usize = 64;

/// Polled from any thread before each block of rows. `true` cancels the prediction.
type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

impl Model {
    /// Predicts a class or a number for each row.
    pub fn predict(&self, input: impl Input) -> Result<Predictions, PredictError> {
        self.predict_until(input, &|| false)
    }

    /// The probability of each class (columns, in the schema's order) for each row.
    pub fn predict_proba(&self, input: impl Input) -> Result<Array2<f64>, PredictError> {
        self.predict_proba_until(input, &|| false)
    }

    /// The node at which each row stops in each tree (columns). That is a leaf, unless the row
    /// lacks a value where a rule blends.
    pub fn apply(&self, input: impl Input) -> Result<Array2<u32>, PredictError> {
        self.apply_until(input, &|| false)
    }

    /// Like [`Self::predict`], but fails once `is_cancelled` returns `true`.
    #[doc(hidden)]
    pub fn predict_until(
        &self,
        input: impl Input,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Predictions, PredictError> {
        let input = input.bind(self)?;
        let Task::Classify(labels) = self.schema().task() else {
            let numbers = self.map_blocks(&input, 1, is_cancelled, |block, out, (space, _)| {
                self.answer(block, out, space)
            })?;
            return Ok(Predictions(Answers::Numbers(numbers)));
        };
        let is_by_leaf = self.is_single_tree() && !self.layout.steps.blends(0);
        let codes = self.map_blocks(&input, 1, is_cancelled, |block, codes, (space, shares)| {
            if is_by_leaf {
                self.descend(block, space, &mut Stops { nodes: codes, trees: 1 });
                return codes
                    .iter_mut()
                    .for_each(|code| *code = self.layout.steps.class(0, *code as usize).0 as u32);
            }
            shares.resize(codes.len() * labels.len(), 0.0);
            self.sum(block, shares, space);
            for (code, scores) in codes.iter_mut().zip(shares.chunks_exact_mut(labels.len())) {
                *code = self.link().best_class(scores);
            }
        })?;
        Ok(Predictions(Answers::Classes(codes, labels.clone())))
    }

    /// Like [`Self::predict_proba`], but fails once `is_cancelled` returns `true`.
    #[doc(hidden)]
    pub fn predict_proba_until(
        &self,
        input: impl Input,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Array2<f64>, PredictError> {
        let classes = self.schema().task().classes().ok_or(PredictError::NoClasses)?;
        self.tabulate(&input.bind(self)?, classes.len(), is_cancelled, |block, out, space| {
            self.answer(block, out, space)
        })
    }

    /// Like [`Self::apply`], but fails once `is_cancelled` returns `true`.
    #[doc(hidden)]
    pub fn apply_until(
        &self,
        input: impl Input,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Array2<u32>, PredictError> {
        let trees = self.members().len();
        self.tabulate(&input.bind(self)?, trees, is_cancelled, |block, nodes, space| {
            self.descend(block, space, &mut Stops { nodes, trees })
        })
    }

    fn descend(&self, block: Block<'_>, space: &mut Space, arrivals: &mut impl Arrivals) {
        self.layout.descend((self.members(), self.schema()), block, space, arrivals);
    }

    fn answer(&self, block: Block<'_>, scores: &mut [f64], space: &mut Space) {
        if self.link() == Link::Median {
            let trees = self.members().len();
            let mut nodes = vec![0; scores.len() * trees];
            self.descend(block, space, &mut Stops { nodes: &mut nodes, trees });
            for (score, stops) in scores.iter_mut().zip(nodes.chunks_exact(trees)) {
                *score = self.median(stops.iter().map(|&stop| stop as usize));
            }
            return;
        }
        self.sum(block, scores, space);
        self.apply_link_to_rows(scores);
    }

    fn sum(&self, block: Block<'_>, scores: &mut [f64], space: &mut Space) {
        match *self.base() {
            [first, ref rest @ ..] if rest.iter().all(|&base| base == first) => scores.fill(first),
            [first, second] => scores.as_chunks_mut().0.fill([first, second]),
            ref base => {
                scores.chunks_exact_mut(base.len()).for_each(|scores| scores.copy_from_slice(base))
            }
        }
        self.descend(block, space, &mut Scores { model: self, block, scores });
    }

    fn tabulate<B: Bound, O: Zeroable + Send>(
        &self,
        input: &B,
        width: usize,
        is_cancelled: IsCancelled<'_>,
        fill: impl Fn(Block<'_>, &mut [O], &mut Space) + Sync,
    ) -> Result<Array2<O>, PredictError> {
        let outputs = self.map_blocks(input, width, is_cancelled, |block, out, (space, _)| {
            fill(block, out, space)
        })?;
        Ok(Array2::from_shape_vec((input.rows(), width), outputs).expect("`width` for each row"))
    }

    /// Returns `width` outputs for each row. `fill` gets each block of rows, its outputs, and
    /// scratch buffers.
    fn map_blocks<B: Bound, O: Zeroable + Send>(
        &self,
        input: &B,
        width: usize,
        is_cancelled: IsCancelled<'_>,
        fill: impl Fn(Block<'_>, &mut [O], &mut (Space, Vec<f64>)) + Sync,
    ) -> Result<Vec<O>, PredictError> {
        let mut outputs =
            try_zeroed_vec(&[input.rows(), width]).map_err(PredictError::OutOfMemory)?;
        let tasks = input.rows().saturating_mul(self.members().len()) / WALKS_PER_TASK;
        let is_small =
            tasks < 2 || self.layout.wants_one_block(input.rows(), self.members(), self.schema());
        let tasks = if is_small { 1 } else { tasks.min(rayon::current_num_threads()) };
        let max_block_rows = Layout::block_rows(self.members(), self.schema())
            .min(MAX_WALKS_PER_BLOCK.div_ceil(self.members().len()));
        let blocks = input.rows().div_ceil(max_block_rows);
        let height = input.rows().div_ceil(blocks.next_multiple_of(tasks).max(1));
        let height = height.max(1).next_multiple_of(LEAST_BLOCK);
        let run = |(values, space): &mut (Vec<_>, _), (index, out): (usize, &mut [O])| {
            if is_cancelled() {
                return Err(PredictError::Cancelled);
            }
            let rows = index * height..index * height + out.len() / width;
            fill(input.block(rows, values), out, space);
            Ok(())
        };
        if tasks == 1 || input.rows() <= height {
            let mut buffers = Default::default();
            let mut chunks = outputs.chunks_mut(height * width).enumerate();
            chunks.try_for_each(|chunk| run(&mut buffers, chunk))?;
        } else {
            let chunks = outputs.par_chunks_mut(height * width).enumerate();
            chunks.try_for_each_init(Default::default, run)?;
        }
        Ok(outputs)
    }
}

/// Notes the stops, row by row.
struct Stops<'a> {
    nodes: &'a mut [u32],
    trees: usize,
}

impl Arrivals for Stops<'_> {
    #[inline]
    fn arrive(&mut self, tree: usize, first_row: usize, stops: &[impl Copy + Into<u32>]) {
        let nodes = self.nodes[first_row * self.trees + tree..].iter_mut().step_by(self.trees);
        nodes.zip(stops).for_each(|(node, &stop)| *node = stop.into());
    }
}

/// Adds the leaves' values to the rows' scores.
struct Scores<'a> {
    model: &'a Model,
    block: Block<'a>,
    scores: &'a mut [f64],
}

impl Arrivals for Scores<'_> {
    fn scores(&mut self) -> Option<&mut [f64]> {
        Some(self.scores)
    }

    #[inline]
    fn arrive(&mut self, tree: usize, first_row: usize, stops: &[impl Copy + Into<u32>]) {
        let (member, width) = (&self.model.members()[tree], self.model.base().len());
        let scores = &mut self.scores[first_row * width..];
        let stops = stops.iter().map(|&stop| stop.into() as usize);
        if member.tree.width() == 1 && !self.model.layout.steps.blends(tree) {
            let (weight, values) = (member.weight, member.tree.values());
            let add = |(score, stop): (&mut f64, usize)| *score += weight * values[stop];
            return match width {
                1 => scores.iter_mut().zip(stops).for_each(add),
                _ => scores
                    .chunks_exact_mut(width)
                    .map(|row| &mut row[member.first_output])
                    .zip(stops)
                    .for_each(add),
            };
        }
        if member.tree.width() == 2 && width == 2 && !self.model.layout.steps.blends(tree) {
            let (weight, (values, _)) = (member.weight, member.tree.values().as_chunks::<2>());
            for ([first, second], stop) in scores.as_chunks_mut().0.iter_mut().zip(stops) {
                (*first, *second) =
                    (*first + weight * values[stop][0], *second + weight * values[stop][1]);
            }
            return;
        }
        for (row, (scores, stop)) in (first_row..).zip(scores.chunks_exact_mut(width).zip(stops)) {
            self.model.add_stop(tree, stop, |feature| self.block.value(row, feature), scores);
        }
    }
}

//! Where the cards go. Each depth has a column and each subtree a strip of its own, so nothing can
//! overlap. `page/fold.js` stacks the strips again when a node folds.

use super::card::{Card, FONT_SIZE};
use crate::markup::width;

pub(super) const MARGIN: f64 = 20.0;
pub(super) const PADDING: f64 = 11.0;
pub(super) const LINE: f64 = 17.0;
/// Between columns, and after the last: room for a band, or for the count of a folded subtree.
pub(super) const REACH: f64 = 64.0;
pub(super) const GAP: f64 = 10.0;
const THICKEST: f64 = 40.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub x: f64,
    pub middle: f64,
    pub width: f64,
    pub height: f64,
    /// The thickness of the band that leads here, and how far below its parent's middle it starts.
    pub band: f64,
    pub offset: f64,
    pub is_shown: bool,
}

/// Sizes all cards, and stacks those under opened nodes from 0 down. Also gives the whole height.
pub(super) fn frames(cards: &[Card], opened: &[bool]) -> (Vec<Frame>, f64) {
    let mut frames = columns(cards);
    let mut children = vec![Vec::new(); cards.len()];
    let mut filled = vec![0.0; cards.len()];
    frames[0].is_shown = true;
    for (index, card) in cards.iter().enumerate() {
        let Some(parent) = card.parent else { continue };
        let band = THICKEST * card.weight;
        frames[index].band = band.max(1.5);
        frames[index].offset = filled[parent] + (band - THICKEST * cards[parent].weight) / 2.0;
        filled[parent] += band;
        frames[index].is_shown = frames[parent].is_shown && opened[cards[parent].node];
        children[parent].extend(frames[index].is_shown.then_some(index));
    }

    // A strip's height, and the card's middle and its children's strips within it.
    let (mut heights, mut tops) = (vec![0.0; cards.len()], vec![0.0; cards.len()]);
    for (index, children) in children.iter().enumerate().rev() {
        let own = frames[index].height + GAP;
        let below: f64 = children.iter().map(|&child| heights[child]).sum();
        heights[index] = own.max(below);
        let mut top = (heights[index] - below) / 2.0;
        for &child in children {
            (tops[child], top) = (top, top + heights[child]);
        }
        let middle = |child: &usize| tops[*child] + frames[*child].middle;
        let ends = children.first().zip(children.last());
        let between = ends.map_or(0.0, |(first, last)| (middle(first) + middle(last)) / 2.0);
        frames[index].middle = between.min(heights[index] - own / 2.0).max(own / 2.0);
    }
    for (index, card) in cards.iter().enumerate() {
        tops[index] += card.parent.map_or(0.0, |parent| tops[parent]);
        frames[index].middle += tops[index];
    }
    (frames, heights[0])
}

/// Makes each card as wide as the widest of its depth.
fn columns(cards: &[Card]) -> Vec<Frame> {
    let mut widths = vec![96.0; cards.iter().map(|card| card.depth + 1).max().unwrap_or(0)];
    for card in cards {
        let last = format!("{}  {}", card.answer, card.support);
        let lines = card.lines.iter().chain([&last]).map(|line| width(line, FONT_SIZE).ceil());
        widths[card.depth] = lines.fold(widths[card.depth], f64::max);
    }
    let mut next = MARGIN;
    let columns = Vec::from_iter(widths.iter().map(|inner| {
        let frame = Frame { x: next, width: inner + 2.0 * PADDING, ..Frame::default() };
        next += frame.width + REACH;
        frame
    }));
    let height = |card: &Card| LINE * card.lines.len() as f64 + 41.0;
    cards.iter().map(|card| Frame { height: height(card), ..columns[card.depth] }).collect()
}

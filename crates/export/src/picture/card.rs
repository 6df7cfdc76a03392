//! What a picture says of each node.

use bosket_data::Schema;
use bosket_model::best_class;

use super::colour::{Colour, MIXED};
use crate::answer::Answers;
use crate::condition::{Condition, build_tree_conditions};
use crate::markup::{shorten, width, wrap};
use crate::terminal::inert;
use crate::view::leaves_below;
use crate::{TreeView, Wording, number};

pub(super) const FONT_SIZE: f64 = 13.0;

/// The widest line of a card.
const ROOM: f64 = 216.0;
const MAX_LINES: usize = 6;

/// A card names as many of a branch's levels as fit, trying these numbers.
const LEVEL_COUNTS: [usize; 5] = [16, 8, 4, 2, 1];
const MAX_TOOLTIP_CATEGORIES: usize = 200;

pub(super) struct Card {
    pub node: usize,
    /// Its parent's place among the cards.
    pub parent: Option<usize>,
    pub depth: usize,
    /// The condition that leads here.
    pub lines: Vec<String>,
    pub answer: String,
    pub support: String,
    /// The condition and the class shares, with nothing cut short.
    pub details: String,
    pub takes_missing: bool,
    /// Its share of the root's weight.
    pub weight: f64,
    pub colour: Colour,
    /// Stretches of a bar whose whole is 1: the classes' shares, or the mean's place on the scale.
    pub bar: Vec<(f64, Colour)>,
    pub leaves: usize,
}

/// A card for the root and for each child of an opened node, depth first.
pub(super) fn cards(view: &TreeView<'_>, answers: &Answers<'_>, opened: &[bool]) -> Vec<Card> {
    let (tree, schema) = (&view.member().tree, view.model.schema());
    let (nodes, leaves) = (tree.nodes(), leaves_below(tree));
    let card = |node: usize, lines, mut details: String| {
        let values = tree.value(node);
        let (colour, bar) = match answers.classes {
            Some(classes) => {
                let present = values.iter().enumerate().filter(|&(_, &share)| share > 0.0);
                for (class, &share) in present.clone().filter(|&(_, &share)| share >= 0.01) {
                    let label = if answers.is_weighted() { " weighted" } else { "" };
                    details += &format!(" · {} {}{label}", classes[class], number::percent(share));
                }
                let bar = present.map(|(class, &share)| (share, Colour::of_class(class)));
                let best = best_class(values) as usize;
                let is_mixed = values[best] < 0.5 && leaves[node] > 1;
                (if is_mixed { MIXED } else { Colour::of_class(best) }, bar.collect())
            }
            None => {
                let [low, high] = answers.range;
                let place = if high > low { (values[0] - low) / (high - low) } else { 0.5 };
                (Colour::of_place(place), vec![(place.max(0.03), Colour::of_place(place))])
            }
        };
        let support = answers.support(node).trim_start().to_owned();
        let answer_width = (ROOM - width(&support, FONT_SIZE)).max(ROOM / 2.0);
        Card {
            node,
            parent: None,
            depth: 0,
            lines,
            answer: shorten(&answers.answer(node), FONT_SIZE, answer_width),
            support,
            details,
            takes_missing: false,
            weight: if node == 0 { 1.0 } else { nodes[node].weight / nodes[0].weight },
            colour,
            bar,
            leaves: leaves[node],
        }
    };
    let conditions = build_tree_conditions(schema, tree, opened);
    let mut cards = Vec::new();
    let mut waiting = vec![card(0, vec!["All rows".into()], "All rows".into())];
    while let Some(next) = waiting.pop() {
        waiting.extend(nodes[next.node].children().rev().filter_map(|child| {
            let condition = conditions[child].as_ref()?;
            let (lines, details) = format_condition(schema, condition);
            Some(Card {
                parent: Some(cards.len()),
                depth: next.depth + 1,
                takes_missing: condition.missing_fraction > 0.0,
                ..card(child, lines, details)
            })
        }));
        cards.push(next);
    }
    cards
}

/// A branch's condition as lines that fit a card, and as its tooltip.
fn format_condition(schema: &Schema, condition: &Condition) -> (Vec<String>, String) {
    let name = &schema.features()[condition.feature].name;
    let wording = |max_categories| Wording::new(schema).max_levels(max_categories);
    // A long name must not crowd out the test.
    let wrap_condition = |max_categories, max_test_width| {
        let text = wording(max_categories).format_branch(condition);
        let test = text.strip_prefix(name.as_str()).unwrap_or(&text);
        let text = shorten(name, FONT_SIZE, 2.7 * ROOM) + &shorten(test, FONT_SIZE, max_test_width);
        wrap(&text, FONT_SIZE, ROOM)
    };
    let mut attempts = LEVEL_COUNTS.iter().map(|&count| wrap_condition(count, f64::INFINITY));
    let lines = attempts.find(|lines| lines.len() <= MAX_LINES);
    let tooltip = wording(MAX_TOOLTIP_CATEGORIES).format_with_fraction(condition);
    (lines.unwrap_or_else(|| wrap_condition(1, 2.0 * ROOM)), inert(&tooltip).into_owned())
}

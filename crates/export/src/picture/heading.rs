//! The title of a picture, and the key to its colours and marks.

use super::card::Card;
use super::colour::{Colour, SCALE};
use super::layout::MARGIN;
use crate::TreeView;
use crate::answer::Answers;
use crate::guard::blends;
use crate::markup::{FAINT_INK, shorten, text, width};
use crate::number::brief;

const SIZE: f64 = 12.0;
const MAX_CLASSES: usize = 28;

/// The mark on a branch that missing values take, centred on a point.
pub(super) fn missing_mark(x: f64, y: f64) -> String {
    let style =
        format!(r#"font-size="10" font-weight="bold" text-anchor="middle" fill="{FAINT_INK}""#);
    format!(r##"<circle cx="{x:.1}" cy="{y:.1}" r="6.5" fill="#fff" stroke="{FAINT_INK}"/>"##)
        + &text(x, y + 3.5, &style, "?")
}

fn swatch(x: f64, width: f64, colour: Colour) -> String {
    format!(r#"<rect x="{x}" y="-10" width="{width}" height="12" fill="{colour}"/>"#)
}

/// The elements for a picture of some width, and their height.
pub(super) fn heading(
    view: &TreeView<'_>,
    answers: &Answers<'_>,
    cards: &[Card],
    room: f64,
) -> (String, f64) {
    let title = match view.model.members().len() {
        1 => format!("Predicting {}", view.subject()),
        trees => {
            let (index, weight) = (view.index.unwrap_or(0), brief(view.member().weight));
            format!("Tree {index} of {trees}, weight {weight}: {}", view.subject())
        }
    };
    let title = shorten(&title, 18.0, room - 2.0 * MARGIN);
    let mut svg = text(MARGIN, 34.0, r#"font-size="18" font-weight="bold""#, &title);

    // Each entry is a drawing, its width and the words after it.
    let mut entries = Vec::new();
    match answers.classes {
        Some(classes) => {
            let named = classes.iter().enumerate().take(MAX_CLASSES);
            entries.extend(named.map(|(class, name)| {
                (swatch(0.0, 12.0, Colour::of_class(class)), 18.0, shorten(name, SIZE, 220.0))
            }));
            let others = classes.len().saturating_sub(MAX_CLASSES);
            entries
                .extend((others > 0).then(|| (String::new(), 0.0, format!("and {others} more"))));
        }
        None => {
            let scale = (0..).zip(SCALE).map(|(n, colour)| swatch(f64::from(16 * n), 16.0, colour));
            let [low, high] = answers.range.map(|value| answers.rounded(value));
            entries.push((scale.collect(), 54.0, format!("from {low} to {high}")));
        }
    }
    if cards.len() > 1 {
        let verb =
            if blends(&view.member().tree) { "are shared among these" } else { "go this way" };
        entries.push((missing_mark(6.5, -4.0), 19.0, format!("missing and unseen values {verb}")));
    }
    if answers.is_weighted() {
        entries.push((String::new(), 0.0, "bars and bands are weighted".into()));
    }

    let (mut x, mut y) = (MARGIN, 58.0);
    for (drawing, indent, words) in entries {
        let length = indent + width(&words, SIZE);
        if x > MARGIN && x + length > room - MARGIN {
            (x, y) = (MARGIN, y + 20.0);
        }
        let words = text(indent, 0.0, &format!(r#"font-size="{SIZE}" fill="{FAINT_INK}""#), &words);
        svg += &format!("\n<g transform=\"translate({x:.0} {y})\">{drawing}{words}</g>");
        x += length + 14.0;
    }
    (svg, y + 16.0)
}

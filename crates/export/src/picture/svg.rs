//! Draws the cards and bands. Styles are attributes, which slide programs keep.

use super::card::{Card, FONT_SIZE, cards};
use super::heading::{heading, missing_mark};
use super::layout::{Frame, GAP, LINE, MARGIN, PADDING, REACH, frames};
use crate::TreeView;
use crate::answer::Answers;
use crate::markup::{FAINT_INK, FONTS, INK, escape, text, width};

/// Room for the title and the key.
const LEAST_WIDTH: f64 = 460.0;

/// Has a card for each child of an `included` node, but hides those that are not `opened`.
pub(crate) fn svg(view: &TreeView<'_>, included: &[bool], opened: &[bool]) -> String {
    let answers = Answers::new(view.model, &view.member().tree);
    let cards = cards(view, &answers, included);
    let (frames, tree_height) = frames(&cards, opened);
    let (mut bands, mut nodes, mut room) = (String::new(), String::new(), LEAST_WIDTH);
    for (card, frame) in cards.iter().zip(&frames) {
        let hidden = if frame.is_shown { "" } else { r#" display="none""# };
        if let Some(parent) = card.parent {
            let (course, colour, band) =
                (course(&frames[parent], frame), card.colour.line(), frame.band);
            bands += &format!(
                "<path d=\"{course}\" stroke=\"{colour}\" stroke-width=\"{band:.1}\"{hidden}/>\n"
            );
        }
        let Frame { x, middle, offset, .. } = frame;
        let family =
            card.parent.map(|p| format!(r#" data-parent="{p}" data-offset="{offset:.1}""#));
        nodes += &format!(
            "<g class=\"node\" transform=\"translate({x} {middle:.1})\"{}{hidden}>{}</g>\n",
            family.unwrap_or_default(),
            face(card, frame, opened[card.node]),
        );
        if frame.is_shown {
            let tag = if card.leaves > 1 { width(&tag(card), 11.0).ceil() + 8.0 } else { 0.0 };
            room = room.max(x + frame.width + tag + MARGIN);
        }
    }
    let (heading, top) = heading(view, &answers, &cards, room);
    let height = (top + tree_height + MARGIN - GAP / 2.0).ceil();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{room}" height="{height}" viewBox="0 0 {room} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}" fill="{INK}">
<rect width="100%" height="100%" fill="#fff"/>
{heading}
<g class="tree" transform="translate(0 {top})" data-gap="{GAP}">
<g fill="none" stroke-opacity="0.5">
{bands}</g>
{nodes}</g>
</svg>
"##
    )
}

fn course(parent: &Frame, child: &Frame) -> String {
    let (start, bend, end) = (child.x - REACH, child.x - REACH / 2.0, child.x);
    let (from, to) = (parent.middle + child.offset, child.middle);
    format!("M{start} {from:.1}C{bend} {from:.1} {bend} {to:.1} {end} {to:.1}")
}

fn tag(card: &Card) -> String {
    format!("{} leaves", card.leaves)
}

/// A card, drawn from the middle of its left side.
fn face(card: &Card, &Frame { width, height, .. }: &Frame, is_open: bool) -> String {
    let (top, inner) = (-height / 2.0, width - 2.0 * PADDING);
    let paint = match card.leaves {
        1 => format!(r#"fill="{}" stroke="{}""#, card.colour.tint(), card.colour.line()),
        _ => r##"fill="#fff" stroke="#b9c2cc""##.into(),
    };
    let mut svg = format!(
        r#"<title>{}</title><rect y="{top}" width="{width}" height="{height}" rx="7" {paint}/>"#,
        escape(&card.details)
    );
    let mut y = top + 2.0;
    for line in &card.lines {
        y += LINE;
        svg += &text(PADDING, y, "", line);
    }
    let stretch = |start: f64, share: f64, fill: &dyn std::fmt::Display| {
        let (x, y, width) = (PADDING + start * inner, y + 8.0, share * inner);
        format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="6" fill="{fill}"/>"#)
    };
    svg += &stretch(0.0, 1.0, &"#e3e7ec");
    let mut start = 0.0;
    for &(share, colour) in &card.bar {
        let share = share.min(1.0 - start);
        svg.extend((share * inner >= 0.05).then(|| stretch(start, share, &colour)));
        start += share;
    }
    let faint = format!(r#"font-size="11" fill="{FAINT_INK}""#);
    svg += &text(PADDING, y + 30.0, r#"font-weight="bold""#, &card.answer);
    svg +=
        &text(width - PADDING, y + 30.0, &format!(r#"{faint} text-anchor="end""#), &card.support);
    svg.extend(card.takes_missing.then(|| missing_mark(0.0, 0.0)));
    if card.leaves > 1 {
        let hidden = if is_open { r#" display="none""# } else { "" };
        svg += &text(width + 8.0, 4.0, &format!(r#"class="folded" {faint}{hidden}"#), &tag(card));
    }
    svg
}

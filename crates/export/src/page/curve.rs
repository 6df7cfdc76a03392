//! Line charts of the tables in a model's notes: the pruning curve, and the loss of each round.

use bosket_model::Model;

use crate::markup::{FAINT_INK, FONTS, escape, text, width};
use crate::number::{brief, within};
use crate::picture::colour::Colour;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 270.0;

struct Chart<'a> {
    title: &'a str,
    across: &'a str,
    x: Vec<f64>,
    is_logarithmic: bool,
    lines: Vec<(&'a str, &'a [f64])>,
    /// The standard errors of the last line.
    errors: Option<&'a [f64]>,
    /// Where the model itself lies on the x axis.
    kept: Option<f64>,
}

pub(super) fn sections(model: &Model) -> String {
    let notes = model.notes();
    let losses = |table: &str| {
        let columns = notes.tables.get(table).into_iter().flatten();
        let losses = columns.filter(|(name, _)| name.ends_with("loss") || name == "error");
        Vec::from_iter(losses.map(|(name, values)| (&name[..], &values[..])))
    };
    let held_out_name = format!("held-out {}", super::name_held_out_loss(model));
    let pruning = notes.column("pruning", "leaves").map(|leaves| Chart {
        title: "Pruning curve",
        across: "leaves",
        x: leaves.to_vec(),
        is_logarithmic: true,
        // The training loss is an impurity, which need not be in the same unit.
        lines: Vec::from_iter(
            notes.column("pruning", "held_out_loss").map(|losses| (&held_out_name[..], losses)),
        ),
        errors: notes.column("pruning", "standard_error"),
        kept: Some(model.leaves() as f64),
    });
    let rounds = losses("rounds").first().map(|(_, first)| Chart {
        title: "Loss per round",
        across: "round",
        x: match notes.column("rounds", "round") {
            Some(rounds) => rounds.to_vec(),
            None => (1..=first.len()).map(|round| round as f64).collect(),
        },
        is_logarithmic: false,
        lines: losses("rounds"),
        errors: None,
        kept: notes.scores.get("rounds").copied(),
    });
    pruning.into_iter().chain(rounds).filter_map(|chart| chart.section()).collect()
}

/// The least and the greatest of the finite values, if they differ.
fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|value| value.is_finite());
    let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    (high > low && (high - low).is_finite()).then_some((low, high))
}

/// A few round numbers between two others, at least `least_step` apart.
fn ticks((low, high): (f64, f64), least_step: f64) -> Vec<(f64, String)> {
    let rough = ((high - low) / 6.0).max(least_step);
    let unit = 10_f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|m| m * unit).into_iter().find(|&s| s >= rough).unwrap_or(10.0 * unit);
    let ticks = (0..7).map(|n| ((low / step).ceil() + f64::from(n)) * step + 0.0);
    ticks.filter(|&tick| tick <= high).map(|t| (t, within(t, step / 100.0))).collect()
}

impl Chart<'_> {
    fn section(&self) -> Option<String> {
        let warp = |x: f64| if self.is_logarithmic { x.ln() } else { x };
        let last = self.lines.last()?.1;
        let edges = [-1.0, 1.0].map(|side| {
            let errors = self.errors.unwrap_or_default();
            Vec::from_iter(last.iter().zip(errors).map(|(value, error)| value + side * error))
        });
        let values = self.lines.iter().flat_map(|line| line.1).chain(edges.iter().flatten());
        let (xs, ys) = (extent(self.x.iter().copied())?, extent(values.copied())?);
        let y_ticks = ticks(ys, 0.0);
        let left = y_ticks.iter().map(|tick| width(&tick.1, 11.0)).fold(0.0, f64::max) + 10.0;
        let (right, top, bottom) = (WIDTH - 24.0, 24.0, HEIGHT - 42.0);
        let to_x = |x| left + (right - left) * (warp(x) - warp(xs.0)) / (warp(xs.1) - warp(xs.0));
        let to_y = |y: f64| bottom - (bottom - top) * (y - ys.0) / (ys.1 - ys.0);
        let points = |values: &[f64]| {
            let points = self.x.iter().zip(values).map(|(&x, &y)| (to_x(x), to_y(y)));
            let points = points.filter(|(x, y)| (x + y).is_finite());
            Vec::from_iter(points.map(|(x, y)| format!("{x:.1},{y:.1} ")))
        };

        let (mut svg, centred) = (String::new(), r#"text-anchor="middle""#);
        for (tick, label) in &y_ticks {
            let y = to_y(*tick);
            svg += &format!(r##"<path d="M{left:.1} {y:.1}H{right}" stroke="#e3e7ec"/>"##);
            svg += &text(left - 8.0, y + 4.0, r#"text-anchor="end""#, label);
        }
        let x_ticks = match self.is_logarithmic {
            true => {
                let steps: &[f64] = if xs.1 > 1000.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
                let all = (0..10).flat_map(|n| steps.iter().map(move |m| m * 10_f64.powi(n)));
                all.filter(|x| (xs.0..=xs.1).contains(x)).map(|x| (x, brief(x))).collect()
            }
            false => ticks(xs, 1.0),
        };
        svg.extend(x_ticks.iter().map(|(x, label)| text(to_x(*x), bottom + 18.0, centred, label)));
        svg += &text((left + right) / 2.0, HEIGHT - 6.0, centred, self.across);
        if let Some(x) = self.kept.filter(|kept| (xs.0..=xs.1).contains(kept)).map(to_x) {
            svg += &format!(
                r#"<path d="M{x:.1} 18V{bottom}" stroke="{FAINT_INK}" stroke-dasharray="3 3"/>"#
            );
            svg += &text(x, 12.0, centred, "kept");
        }
        let outline = String::from_iter(
            points(&edges[0]).into_iter().chain(points(&edges[1]).into_iter().rev()),
        );
        let colour = Colour::of_class(self.lines.len() - 1);
        svg += &format!(r#"<polygon points="{outline}" fill="{colour}" opacity="0.2"/>"#);
        let mut key = String::new();
        for (index, (name, values)) in self.lines.iter().enumerate() {
            let (points, colour) = (points(values).concat(), Colour::of_class(index));
            svg += &format!(
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            );
            key += &format!(
                r#"<i style="background:{colour}"></i>{} "#,
                escape(&name.replace('_', " "))
            );
        }
        key.extend(self.errors.map(|_| "± one standard error"));
        Some(format!(
            "<section><h2>{}</h2><p>{key}</p>\n<svg class=\"chart\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
             font-family=\"{FONTS}\" font-size=\"11\" fill=\"{FAINT_INK}\">{svg}</svg></section>\n",
            self.title
        ))
    }
}

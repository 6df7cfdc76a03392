//! Reads a categorical column of any SQL type as the text of a category, or `NULL`.

use std::collections::BTreeMap;

use bosket_data::Levels;

use super::inputs::Cell;
use super::numbers::{check_malformed, find_rounding_interval};
use super::syntax::{self, double, list};
use crate::spellings::{Spellings, list_precisions, parse_number};

/// The whitespace that every usual database encoding has. A terminal prints it harmlessly.
pub(super) const WHITESPACE: &str = "' \t\u{a0}\r\n'";

/// From here on, several integers have the same double.
const MAX_EXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) fn read_category(Cell { value, text }: &Cell, categories: &Levels) -> String {
    if categories.is_empty() {
        return "CAST(NULL AS TEXT)".into();
    }
    let exact = format!("CAST({value} AS TEXT)");
    let names = Vec::from_iter(categories.iter().map(|category| syntax::text(category)));
    let mut sql = format!("CASE WHEN {exact} IN ({}) THEN {exact}", names.join(", "));
    let spellings = Spellings::new(categories);
    let quote =
        |(spelling, &code): (&String, &u32)| (syntax::text(spelling), &*names[code as usize]);
    sql += &format_lookup(text, spellings.case_sensitive.iter().map(quote).collect());
    let (text, numbers) = (format!("LOWER({text})"), list_numbers(categories, &spellings));
    let words = spellings.case_insensitive.iter().filter(|(spelling, _)| {
        let is_decimal = !spelling.contains('e');
        !parse_number(spelling).is_some_and(|n| is_decimal && numbers.contains_key(&n.to_bits()))
    });
    sql += &format_lookup(&text, words.map(quote).collect());
    if numbers.is_empty() {
        return sql + " END";
    }

    // Each numeric type has its own text for a number, such as `4`, `4.0` or `4.00`. The limits on
    // length and exponent keep the cast from overflowing.
    sql += &format!(
        "\n    WHEN {}\n      OR LENGTH({text}) > 99 \
         OR {text} LIKE '%e%' AND {text} NOT LIKE '%e+__' AND {text} NOT LIKE '%e-__' THEN NULL",
        check_malformed(&text)
    );
    let (number, mut points, mut intervals) = (double(&text), Vec::new(), String::new());
    for (value, code) in numbers.into_iter().map(|(bits, code)| (f64::from_bits(bits), code)) {
        let name = &*names[code as usize];
        points.push((syntax::number(value), name));
        let bounds = find_rounding_interval(value as f32);
        if value.fract() != 0.0
            && value == f64::from(value as f32)
            && bounds.iter().all(|&bound| spellings.matcher.find_number(bound) == Some(code))
        {
            let [low, high] = bounds.map(syntax::number);
            intervals += &format!("\n    WHEN {number} BETWEEN {low} AND {high} THEN {name}");
        }
    }
    sql + &format_lookup(&number, points) + &intervals + " END"
}

/// The bits of the numbers that match a category, each with its code.
fn list_numbers(categories: &Levels, spellings: &Spellings) -> BTreeMap<u64, u32> {
    let numbers = categories.iter().filter_map(|category| parse_number(category));
    (numbers.flat_map(list_precisions).chain([0.0, 1.0]))
        .filter(|number| number.abs() < MAX_EXACT_INTEGER)
        .filter_map(|number| Some((number.to_bits(), spellings.matcher.find_number(number)?)))
        .collect()
}

/// `WHEN` clauses that map `operand` through pairs of literals. The engines hash an `IN` list but
/// scan a `CASE`, so only rows that have a match reach the `CASE`.
fn format_lookup(operand: &str, pairs: Vec<(String, &str)>) -> String {
    let (unchanged, changed): (Vec<_>, Vec<_>) = pairs.iter().partition(|(key, name)| key == name);
    let format_clause = |pairs: &[&(String, &str)], result: &str| match pairs {
        [] => String::new(),
        _ => {
            let keys = list(pairs.iter().map(|(key, _)| key.clone()));
            format!("\n    WHEN {operand} IN ({keys}) THEN {result}")
        }
    };
    let arms = changed.iter().map(|(key, name)| format!(" WHEN {key} THEN {name}"));
    let case = format!("CASE {operand}{} END", String::from_iter(arms));
    format_clause(&unchanged, operand) + &format_clause(&changed, &case)
}

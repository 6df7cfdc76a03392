//! Encodes a categorical input as numbers.
//!
//! A hash lookup finds the exact spellings. Only the remaining rows are matched against regular
//! expressions, one for each bit of the code, because no operator trims or normalizes text.

use std::collections::BTreeSet;

use bosket_data::Levels;
use bosket_data::alignment::normalize_category;

use super::graph::Graph;
use super::inputs::encode_category;
use super::proto::{Attribute, Tensor};
use crate::spellings::Spellings;

/// RE2 refuses a pattern whose program exceeds 8 MB.
const MAX_PATTERN_BYTES: usize = 1 << 16;

/// A column of [`encode_category`] values from a column of strings.
pub(super) fn encode_column(graph: &mut Graph, input: &str, categories: &Levels) -> String {
    let spellings = Spellings::new(categories);
    let (mut keys, mut codes) = (categories.to_vec(), Vec::from_iter(0..categories.len() as u32));
    let unseen_code = categories.len() as u32;
    // This spares missing values the regular expressions, and runtimes require at least one key.
    if categories.code("").is_none() {
        keys.push(String::new());
        codes.push(spellings.matcher.find_text("").unwrap_or(unseen_code));
    }
    let attributes = vec![
        Attribute::strings("keys_strings", keys),
        Attribute::ints("values_int64s", codes.into_iter().map(encode_category).collect()),
        Attribute::int("default_int64", 0),
    ];
    let texts = graph.flatten(input);
    let [encoded] = graph.node("LabelEncoder", &[&texts], attributes);
    let is_unmatched = graph.with("Equal", &encoded, Tensor::ints(vec![0]));
    let rows = graph.apply("NonZero", &[&is_unmatched], &[]);
    let rows = graph.with("Squeeze", &rows, Tensor::ints(vec![0]));
    let texts = graph.apply("Gather", &[&texts, &rows], &[]);

    // Starting from all zeros, the matching category's pattern sets the bits of its encoding.
    let mut bits = graph.apply("Gather", &[&encoded, &rows], &[]);
    let patterns = list_patterns(&spellings);
    for bit in (0..encode_category(unseen_code).ilog2() + 1).map(|index| 1 << index) {
        let selected = patterns.iter().filter(|(code, _)| encode_category(*code) & bit != 0);
        if let Some(is_match) = match_any(graph, &texts, selected.map(|(_, pattern)| pattern)) {
            let flag = graph.cast_to_int(&is_match);
            let value = graph.with("Mul", &flag, Tensor::ints(vec![bit]));
            bits = graph.apply("Add", &[&bits, &value], &[]);
        }
    }
    let is_unseen = graph.with("Equal", &bits, Tensor::ints(vec![0]));
    let unseen = graph.constant(Tensor::ints(vec![encode_category(unseen_code)]));
    let updates = graph.apply("Where", &[&is_unseen, &unseen, &bits], &[]);
    let rows = graph.with("Unsqueeze", &rows, Tensor::ints(vec![1]));
    let encoded = graph.apply("ScatterND", &[&encoded, &rows, &updates], &[]);
    let encoded = graph.cast(&encoded);
    graph.with("Unsqueeze", &encoded, Tensor::ints(vec![1]))
}

/// Codes with their patterns. No text matches the patterns of two codes.
fn list_patterns(spellings: &Spellings) -> BTreeSet<(u32, String)> {
    let exact = spellings.case_sensitive.iter().map(|(text, &code)| (code, escape(text)));
    let folded = spellings.case_insensitive.iter().map(|(text, &code)| {
        let key = normalize_category(text);
        let (sign, digits) = key.strip_prefix('-').map_or((r"\+?", &*key), |digits| ("-", digits));
        let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        let pattern = match digits {
            "0" if text.is_ascii() => r"[+-]?0+(?:\.0*)?".into(),
            _ if is_integer && text.is_ascii() => format!(r"{sign}0*{digits}(?:\.0*)?"),
            _ => format!("(?i:{})", escape(text)),
        };
        (code, pattern)
    });
    exact.chain(folded).collect()
}

/// Whether each text matches one of `patterns`, apart from the whitespace around it.
fn match_any<'a>(
    graph: &mut Graph,
    texts: &str,
    patterns: impl Iterator<Item = &'a String>,
) -> Option<String> {
    let mut alternations = Vec::<String>::new();
    for pattern in patterns {
        match alternations.last_mut().filter(|last| last.len() < MAX_PATTERN_BYTES) {
            Some(last) => last.extend(["|", pattern]),
            None => alternations.push(pattern.clone()),
        }
    }
    let padding = "[\\x00\\x09-\\x0d \\x85\u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}]*";
    alternations.into_iter().fold(None, |is_match: Option<String>, alternation| {
        let pattern = Attribute::string("pattern", format!("{padding}(?:{alternation}){padding}"));
        let [is_new_match] = graph.node("RegexFullMatch", &[texts], vec![pattern]);
        Some(match is_match {
            Some(is_match) => graph.apply("Or", &[&is_match, &is_new_match], &[]),
            None => is_new_match,
        })
    })
}

/// Escapes `text` for both RE2 and Python's `re`, which `onnx.reference` uses.
fn escape(text: &str) -> String {
    let escape_character = |character: char| match character {
        '\0'..='\x7f' if !character.is_ascii_alphanumeric() => {
            format!(r"\x{:02x}", character as u8)
        }
        _ => character.into(),
    };
    text.chars().map(escape_character).collect()
}

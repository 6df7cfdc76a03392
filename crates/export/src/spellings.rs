//! The other spellings of a feature's categories, for engines that cannot normalize text.
//!
//! This module proposes candidates, and the model's own [`CategoryMatcher`] decides which category
//! each one stands for.

use std::collections::{BTreeMap, HashMap};

use bosket_data::Levels;
use bosket_data::alignment::{CategoryMatcher, fold_spelling, normalize_category, trim_spelling};
use unicode_normalization::UnicodeNormalization;

const BOOLEAN_WORDS: [&str; 10] = ["true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"];

/// Texts without surrounding whitespace, each with the code of its category.
pub(crate) struct Spellings {
    pub matcher: CategoryMatcher,
    /// Of categories that differ from another only in case, or in how a number is written.
    pub case_sensitive: BTreeMap<String, u32>,
    /// These are in ASCII lower case. Other letters appear in each of their usual cases.
    pub case_insensitive: BTreeMap<String, u32>,
}

impl Spellings {
    pub fn new(categories: &Levels) -> Self {
        let mut key_counts = HashMap::<String, usize>::new();
        for category in categories.iter() {
            *key_counts.entry(normalize_category(category)).or_default() += 1;
        }
        let matcher = CategoryMatcher::new(categories.clone());
        let (mut case_sensitive, mut case_insensitive) = (BTreeMap::new(), BTreeMap::new());
        let trained = categories.iter().map(|category| String::from(trim_spelling(category)));
        let numbers = categories.iter().filter_map(|category| parse_number(category));
        let numbers = numbers.flat_map(list_precisions).map(|number| number.to_string());
        for text in trained.chain(numbers).chain(BOOLEAN_WORDS.map(String::from)) {
            let is_ambiguous = key_counts.get(&*normalize_category(&text)).is_some_and(|&n| n > 1);
            let cases = if is_ambiguous { vec![text] } else { list_cases(text) };
            for spelling in
                cases.iter().flat_map(|case| [case.nfc().collect(), case.nfd().collect()])
            {
                let spelling: String = spelling;
                // The padding rules out an exact match, which the engine has already tried.
                let Some(code) = matcher.find_text(&format!("\u{2003}{spelling}")) else {
                    continue;
                };
                match is_ambiguous {
                    true => case_sensitive.insert(spelling, code),
                    false => case_insensitive.insert(spelling.to_ascii_lowercase(), code),
                };
            }
        }
        Self { matcher, case_sensitive, case_insensitive }
    }
}

/// The value of a text such as `-1.50` or `1e-05`.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number, its nearest `f32`, and the shortest decimal of that.
pub(crate) fn list_precisions(number: f64) -> [f64; 3] {
    let single = number as f32;
    [number, single.into(), bosket_data::alignment::to_shortest_decimal(single)]
}

/// The text as it is, in lower case, in upper case, and with initial capitals.
fn list_cases(text: String) -> Vec<String> {
    if text.is_ascii() {
        return vec![text];
    }
    let folded = fold_spelling(&text);
    let (lower, upper) = (text.to_lowercase(), text.to_uppercase());
    let title = lower.split_inclusive([' ', '-']).map(capitalize).collect();
    // Unlike `str::to_lowercase`, an engine's `LOWER` has no rule for a final sigma.
    let by_character = upper.chars().flat_map(char::to_lowercase).collect();
    vec![text, capitalize(&lower), title, by_character, folded, lower, upper]
}

fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

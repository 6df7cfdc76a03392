//! Finds the code of a category that may be spelled differently than in the fit.

use std::hash::Hash;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::precision::to_shortest_decimal;
use super::spelling::{format_category, normalize_category, trim_spelling};
use crate::Levels;

/// Finds categories by text or by number.
///
/// The first rule that has a candidate decides, and the value is unseen if that rule has several:
///
/// 1. The same text.
/// 2. The same [`trim_spelling`].
/// 3. The same [`normalize_category`], so `YES` finds `yes` and `1` finds `01`.
/// 4. The same fraction, if given without trailing zeros as a numeric type prints it: `1.1` finds
///    `1.10`, but `1.10` does not find `1.1`.
/// 5. A fraction that rounds to the same `f32`, if either of the two could have been an `f32`:
///    `0.1` finds `0.10000000149011612`, and the reverse.
/// 6. The same truth value, if every category is one of `true`, `t`, `yes`, `y`, `1` or their
///    opposites. `true` and `1` find any of these, and the others find only `true`.
#[derive(Clone, Debug)]
pub struct CategoryMatcher {
    categories: Levels,
    loose_index: OnceLock<Box<LooseIndex>>,
}

impl CategoryMatcher {
    /// A matcher for these categories. It allocates nothing until an exact match fails.
    pub fn new(categories: Levels) -> Self {
        Self { categories, loose_index: OnceLock::new() }
    }

    /// The categories that the codes index.
    pub fn categories(&self) -> &Levels {
        &self.categories
    }

    /// The code of the category that `text` spells, or `None` if it is unseen or ambiguous.
    #[inline]
    pub fn find_text(&self, text: &str) -> Option<u32> {
        self.categories.code(text).or_else(|| self.find_loosely(text))
    }

    /// [`Self::find_text`] for the shortest decimal of `number`. NaN finds nothing.
    pub fn find_number(&self, number: f64) -> Option<u32> {
        (!number.is_nan()).then(|| self.find_text(&format_category(number)))?
    }

    /// Like [`Self::find_number`], in single precision.
    pub fn find_f32(&self, number: f32) -> Option<u32> {
        (!number.is_nan()).then(|| self.find_text(&format_category(number)))?
    }

    /// Whether any number can find a category.
    pub fn accepts_numbers(&self) -> bool {
        self.get_loose_index().accepts_numbers
    }

    /// [`Self::find_text`] for each of the `given` categories.
    pub fn find_all(&self, given: &Levels) -> Vec<Option<u32>> {
        if given.len() < self.categories.len() / 16 {
            return given.iter().map(|text| self.find_text(text)).collect();
        }
        // Both lists are sorted, so one merge finds every exact match.
        let (known, mut code) = (&self.categories[..], 0);
        let find = |text: &String| {
            while let Some(order) = known.get(code).map(|category| category.cmp(text))
                && order.is_le()
            {
                code += 1;
                if order.is_eq() {
                    return Some(code as u32 - 1);
                }
            }
            self.find_loosely(text)
        };
        given.iter().map(find).collect()
    }

    fn get_loose_index(&self) -> &LooseIndex {
        self.loose_index.get_or_init(|| LooseIndex::new(&self.categories).into())
    }

    #[cold]
    fn find_loosely(&self, text: &str) -> Option<u32> {
        let (index, key) = (self.get_loose_index(), normalize_category(text));
        if let Some(&candidate) = index.by_key.get(&key) {
            return candidate.or_else(|| *index.by_trimmed_spelling.get(&*trim_spelling(text))?);
        }
        match parse_fraction(&key) {
            Some(fraction) => self.find_fraction(fraction, &key),
            None => {
                let (code, is_literal) =
                    index.by_truth_value.get(&parse_boolean(&key)?).copied()??;
                (is_literal || matches!(&*key, "true" | "false" | "1" | "0")).then_some(code)
            }
        }
    }

    fn find_fraction(&self, given: f64, key: &str) -> Option<u32> {
        let candidates = self.get_loose_index().by_f32_bits.get(&(given as f32).to_bits())?;
        let could_be_f32 = |number: f64| {
            f64::from(number as f32) == number || to_shortest_decimal(number as f32) == number
        };
        let has_equal = candidates.iter().any(|&(known, _)| known == given);
        let has_trailing_zero = key.ends_with('0') && !key.contains('e');
        let mut matches = candidates.iter().filter(|&&(known, _)| match has_equal {
            true => known == given && !has_trailing_zero,
            false => could_be_f32(known) || could_be_f32(given),
        });
        matches.next().filter(|_| matches.next().is_none()).map(|&(_, code)| code)
    }
}

/// A value of `None` marks a key that several categories share.
#[derive(Clone, Debug, Default)]
struct LooseIndex {
    by_key: HashMap<String, Option<u32>>,
    /// Only the categories that share a key, because for the others the key decides.
    by_trimmed_spelling: HashMap<String, Option<u32>>,
    by_f32_bits: HashMap<u32, Vec<(f64, u32)>>,
    /// The code, and whether the category is literally `true` or `false`.
    by_truth_value: HashMap<bool, Option<(u32, bool)>>,
    accepts_numbers: bool,
}

impl LooseIndex {
    fn new(categories: &Levels) -> Self {
        let mut index = Self::default();
        let keys = Vec::from_iter(categories.iter().map(|text| normalize_category(text)));
        let is_boolean = keys.iter().all(|key| parse_boolean(key).is_some());
        index.accepts_numbers = is_boolean || keys.iter().any(|key| key.parse::<f64>().is_ok());
        for (code, key) in (0..).zip(&keys) {
            insert_unique(&mut index.by_key, key.clone(), code);
            if let Some(fraction) = parse_fraction(key) {
                let bits = (fraction as f32).to_bits();
                index.by_f32_bits.entry(bits).or_default().push((fraction, code));
            }
            if is_boolean && let Some(truth_value) = parse_boolean(key) {
                let is_literal = matches!(&**key, "true" | "false");
                insert_unique(&mut index.by_truth_value, truth_value, (code, is_literal));
            }
        }
        for ((code, key), text) in (0..).zip(&keys).zip(categories.iter()) {
            if index.by_key[key].is_none() {
                insert_unique(&mut index.by_trimmed_spelling, trim_spelling(text).into(), code);
            }
        }
        index
    }
}

fn insert_unique<K: Eq + Hash, V>(map: &mut HashMap<K, Option<V>>, key: K, value: V) {
    map.entry(key).and_modify(|existing| *existing = None).or_insert(Some(value));
}

/// The value of a finite number that is not an integer.
fn parse_fraction(key: &str) -> Option<f64> {
    key.parse().ok().filter(|number: &f64| number.fract().abs() > 0.0)
}

fn parse_boolean(key: &str) -> Option<bool> {
    match key {
        "true" | "t" | "yes" | "y" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

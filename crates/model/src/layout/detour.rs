//! The rules that are no thresholds, in the form that is quickest to follow.

use bosket_data::Schema;
use smallvec::SmallVec;

use crate::{Rule, Split, Test};

/// A bit for every level may take this many words for each level that a rule names.
const WORDS_PER_ROUTE: usize = 8;

const FEW: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Detour {
    first_child: u32,
    way: Way,
}

#[derive(Clone, Debug)]
enum Way {
    /// A bit for each level that goes right. The last bit of all is that of the missing.
    Bits(SmallVec<u64, 4>),
    /// The few levels that do not go where the missing do, padded with one that cannot occur.
    Few([u32; FEW], u32),
    Rule(Rule),
}

impl Detour {
    pub fn new(split: &Split, schema: &Schema) -> Self {
        let way = binary(split, schema).unwrap_or_else(|| Way::Rule(split.rule.clone()));
        Self { first_child: split.first_child, way }
    }

    /// The child that a value leads to, unless the rule blends.
    #[inline]
    pub fn child(&self, value: f64) -> Option<u32> {
        let branch = match &self.way {
            Way::Bits(words) => {
                // `min` turns NaN into the other number.
                let bit = value.min(f64::from(64 * words.len() as u32 - 1)) as u32 as usize;
                (words[bit / 64] >> (bit % 64) & 1) as u32
            }
            Way::Few(levels, missing) => {
                let code = value.min(f64::from(u32::MAX - 1)) as u32;
                missing
                    ^ u32::from(levels.iter().fold(false, |found, &level| found | (level == code)))
            }
            Way::Rule(rule) => rule.branch(value)?,
        };
        Some(self.first_child + branch)
    }
}

fn binary(Split { rule, children, .. }: &Split, schema: &Schema) -> Option<Way> {
    let words = schema.features()[rule.feature as usize].levels()?.len() / 64 + 1;
    let missing = rule.missing.branch().filter(|_| *children == 2)?;
    let Test::Levels(routes) = &rule.test else {
        return Some(Way::Bits(SmallVec::from([super::as_mask(rule, schema)?])));
    };
    let others = routes.iter().filter(|route| route.branch != missing).map(|route| route.level);
    if words > 4 && others.clone().count() <= FEW {
        let mut levels = [u32::MAX; FEW];
        levels.iter_mut().zip(others).for_each(|(slot, level)| *slot = level);
        return Some(Way::Few(levels, missing));
    }
    (words <= WORDS_PER_ROUTE * routes.len()).then(|| {
        let mut bits = smallvec::from_elem(u64::from(missing).wrapping_neg(), words);
        others.for_each(|level| bits[level as usize / 64] ^= 1 << (level % 64));
        Way::Bits(bits)
    })
}

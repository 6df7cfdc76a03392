//! A byte for each level that a model's rules name, of a feature that has many.

use crate::{Rule, Test};

/// The byte of the missing, and of the levels that no rule names, which go where those do.
const OTHER: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(super) struct Roster(Vec<u8>);

impl Roster {
    /// `None` unless all rules are sets, and name few enough levels between them.
    pub fn new(rules: &[&Rule], levels: usize) -> Option<Self> {
        let (mut bytes, mut unused) = (vec![OTHER; levels], 0..OTHER);
        for rule in rules {
            let Test::Levels(routes) = &rule.test else { return None };
            for route in routes {
                let byte = &mut bytes[route.level as usize];
                *byte = if *byte == OTHER { unused.next()? } else { *byte };
            }
        }
        Some(Self(bytes))
    }

    #[inline(always)]
    pub fn byte(&self, value: f64) -> u8 {
        // `min` turns NaN into the other number.
        self.0.get(value.min(u32::MAX.into()) as u32 as usize).copied().unwrap_or(OTHER)
    }

    /// A bit for each byte that goes right at one of the rules, if that is binary.
    pub fn set(&self, rule: &Rule) -> Option<[u64; 4]> {
        let (Test::Levels(routes), missing) = (&rule.test, rule.missing.branch()?) else {
            return None;
        };
        let mut set = [u64::from(missing).wrapping_neg(); 4];
        for route in routes.iter().filter(|route| route.branch != missing) {
            let byte = usize::from(self.0[route.level as usize]);
            set[byte / 64] ^= 1 << (byte % 64);
        }
        Some(set)
    }
}

//! Text values as small integer codes.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashMap;

use crate::DataError;

/// The distinct values of a categorical column, sorted. A value's place here is its code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Levels(Arc<[String]>);

impl Levels {
    /// Sorts the names, and refuses one that is given twice.
    pub fn new(mut names: Vec<String>) -> Result<Self, DataError> {
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(DataError::DuplicateLevel(pair[0].clone())),
            None => Ok(Self(names.into())),
        }
    }

    /// The code of a level, or `None` for one that is not listed.
    pub fn code(&self, name: &str) -> Option<u32> {
        let found = self.0.binary_search_by(|level| level.as_str().cmp(name));
        found.ok().map(|code| code as u32)
    }
}

impl Deref for Levels {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// A categorical column: its levels, and a code for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Categories<'a> {
    levels: Levels,
    codes: Cow<'a, [u32]>,
    ranks: Option<Arc<[u32]>>,
}

impl Categories<'_> {
    /// The code of a row that has no value.
    pub const MISSING: u32 = u32::MAX;

    /// Encodes text. `None` is a missing value.
    pub fn from_text<S: AsRef<str>>(values: impl IntoIterator<Item = Option<S>>) -> Self {
        let mut seen = HashMap::<String, u32>::default();
        let mut encode = |text: &str| match seen.get(text) {
            Some(&code) => code,
            None => {
                let code = seen.len() as u32;
                seen.insert(text.to_owned(), code);
                code
            }
        };
        let codes = values
            .into_iter()
            .map(|value| value.map_or(Self::MISSING, |text| encode(text.as_ref())))
            .collect();
        Self::sorted(seen.into_iter().collect(), codes)
    }

    /// Takes codes that index `levels`, which may be in any order, or are [`Self::MISSING`].
    pub fn from_codes(levels: Vec<String>, codes: Vec<u32>) -> Result<Self, DataError> {
        let names = levels.len();
        let is_unknown = |&code: &u32| code != Self::MISSING && code as usize >= names;
        if let Some(row) = codes.iter().position(is_unknown) {
            let code = codes[row];
            return Err(DataError::UnknownCode { row, code, names });
        }
        let categories = Self::sorted(levels.into_iter().zip(0..).collect(), codes);
        Levels::new(categories.levels.to_vec())?;
        Ok(categories)
    }

    /// Like [`Self::from_codes`] for ordered categories: `levels` ascend, and a binary split only
    /// separates lower categories from higher ones.
    pub fn from_ordered_codes(levels: Vec<String>, codes: Vec<u32>) -> Result<Self, DataError> {
        let mut ranks = Vec::from_iter(0..levels.len() as u32);
        ranks.sort_unstable_by_key(|&rank| &levels[rank as usize]);
        Ok(Self { ranks: Some(ranks.into()), ..Self::from_codes(levels, codes)? })
    }

    /// For ordered categories, the position of each code in that order.
    pub fn ranks(&self) -> Option<&[u32]> {
        self.ranks.as_deref()
    }

    // Sorted levels make a model independent of the order in which rows arrive.
    fn sorted(mut levels: Vec<(String, u32)>, mut codes: Vec<u32>) -> Self {
        levels.sort_unstable();
        let mut renamed = vec![0; levels.len()];
        for (new, (_, old)) in (0..).zip(&levels) {
            renamed[*old as usize] = new;
        }
        for code in &mut codes {
            *code = *renamed.get(*code as usize).unwrap_or(&Self::MISSING);
        }
        Self {
            levels: Levels(levels.into_iter().map(|(name, _)| name).collect()),
            codes: codes.into(),
            ranks: None,
        }
    }

    /// The names that the codes stand for.
    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// One code for each row.
    #[inline]
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// A copy that borrows nothing.
    pub fn to_owned(&self) -> Categories<'static> {
        self.with_codes(self.codes.to_vec().into())
    }

    pub(crate) fn view(&self) -> Categories<'_> {
        self.with_codes(Cow::Borrowed(&self.codes))
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Categories<'static> {
        self.with_codes(rows.iter().map(|&row| self.codes[row]).collect())
    }

    fn with_codes<'b>(&self, codes: Cow<'b, [u32]>) -> Categories<'b> {
        Categories { levels: self.levels.clone(), codes, ranks: self.ranks.clone() }
    }
}

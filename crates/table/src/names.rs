//! A different name for each column, and the way from a name as it was typed to its column.

use std::ops::Deref;

use foldhash::{HashMap, HashSet};

use crate::{TableError, cell};

pub(crate) struct Names {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    /// By folded name, both as it was written and as it was made distinct.
    loose: HashMap<String, Vec<usize>>,
}

impl Names {
    /// A column without a name is `c1`, `c2`, ... by its place. Two named `x` are `x_1` and `x_2`.
    pub fn new(header: &[String], width: usize) -> Self {
        let mut uses = HashMap::<&str, (usize, usize)>::default();
        header.iter().for_each(|name| uses.entry(name).or_default().0 += 1);
        let mut taken = HashSet::from_iter(header.iter().cloned());
        let mut loose = HashMap::<_, Vec<_>>::default();
        let names = Vec::from_iter((0..width).map(|place| {
            let written = header.get(place).filter(|name| !name.is_empty());
            let name = match written.and_then(|name| Some((name, uses.get_mut(&**name)?))) {
                Some((name, (1, _))) => name.clone(),
                Some((name, (_, seen))) => {
                    *seen += 1;
                    loose.entry(cell::folded(name)).or_default().push(place);
                    unused(format!("{name}_{seen}"), &mut taken)
                }
                None => unused(format!("c{}", place + 1), &mut taken),
            };
            loose.entry(cell::folded(&name)).or_default().push(place);
            name
        }));
        Self { exact: names.iter().cloned().zip(0..).collect(), names, loose }
    }

    /// The column with this name, or else the only one whose name differs just in its spelling.
    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        if let Some(&place) = self.exact.get(&cell::text(name.as_bytes())) {
            return Ok(place);
        }
        match self.loose.get(&cell::folded(name)).map(Vec::as_slice) {
            Some(&[place]) => Ok(place),
            Some(places) => {
                let columns = places.iter().map(|&place| self.names[place].clone()).collect();
                Err(TableError::SeveralColumns { name: name.into(), columns })
            }
            None => Err(self.unknown(name)),
        }
    }

    pub fn unknown(&self, name: &str) -> TableError {
        TableError::UnknownColumn { name: name.into(), columns: self.names.clone() }
    }
}

/// The name, lengthened until no other has it.
fn unused(mut name: String, taken: &mut HashSet<String>) -> String {
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

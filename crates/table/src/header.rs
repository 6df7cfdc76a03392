//! Where a table starts, and whether its first row names its columns.

use foldhash::HashSet;

use crate::sample::{Line, Sample};
use crate::{cell, census};

/// How far down a header may be.
const MOST_TITLES: usize = 50;

/// What the reader of a table expects at its top.
pub(crate) struct Expected {
    pub header: Option<bool>,
    /// Whether there is a header if none of the names is found. `None` leaves it to the cells.
    pub otherwise: Option<bool>,
    /// Folded names that only a header would hold.
    pub names: HashSet<String>,
}

/// What lies above the first row of data.
#[derive(Default)]
pub(crate) struct Top {
    /// The cells of the header, one for each column, or none.
    pub header: Vec<String>,
    /// Whether the header could not pass for a row of numbers.
    pub has_words: bool,
    /// The last line that is not data, or 0.
    pub last_line: usize,
    /// How many rows of titles and remarks come before the table.
    pub titles: usize,
}

impl Top {
    /// Takes the top off a sample, which is left with rows of data. Also gives the table's width.
    pub fn take(sample: &mut Sample, expected: &Expected) -> (Self, usize) {
        let width = sample.width();
        let titles = titles(&sample.lines, width, expected);
        let last_title = sample.lines.drain(..titles).next_back().map(|line| line.number);
        let (first, below) = (&sample.lines[0], &sample.lines[1..]);
        if !expected.is_header(first, below) {
            let last_line = last_title.unwrap_or(sample.sep_line);
            return (Self { last_line, titles, ..Self::default() }, first.cells.len());
        }
        let header = fitted(first, below, width);
        let (last_line, width) = (sample.lines.remove(0).number, header.len());
        let has_words = header.iter().any(|name| !name.is_empty() && !census::is_value(name));
        (Self { header, has_words, last_line, titles }, width)
    }
}

impl Expected {
    fn is_named_in(&self, line: &Line) -> bool {
        !self.names.is_empty() && line.cells.iter().any(|c| self.names.contains(&cell::folded(c)))
    }

    fn names_in(&self, line: &Line) -> usize {
        line.cells.iter().filter(|text| self.names.contains(&cell::folded(text))).count()
    }

    fn is_header(&self, first: &Line, below: &[Line]) -> bool {
        (self.header.or(self.is_named_in(first).then_some(true)).or(self.otherwise))
            .unwrap_or_else(|| looks_like_names(first, below))
    }
}

/// How many rows come before the table. A row that could be data is never one of them.
fn titles(lines: &[Line], width: usize, expected: &Expected) -> usize {
    let fullest = lines.iter().map(Line::filled).max().unwrap_or(0);
    let is_full = |line: &Line| line.filled() * 2 > fullest && line.cells.len() + 1 >= width;
    let top = || lines.iter().take(MOST_TITLES);
    let Some(full) = top().position(is_full) else { return 0 };
    let (above, first, below) = (&lines[..full], &lines[full], &lines[full + 1..]);
    // Names of groups, or a title with separators in it, can fill a row too.
    let named = top().position(|line| is_full(line) && expected.is_named_in(line));
    let may_be_data = |line: &Line| {
        line.cells.len() == width && line.cells.iter().any(|text| census::is_value(text))
    };
    if expected.header != Some(false) && !above.iter().any(|line| expected.is_named_in(line)) {
        match named {
            Some(named) if !lines[full..named].iter().any(may_be_data) => return named,
            _ if expected.otherwise != Some(false) && looks_like_names(first, below) => {
                return full;
            }
            _ => {}
        }
    }
    // A title may be a column's name, and so may a cell of data. A header has more of them.
    let names = lines[..=full].iter().map(|line| expected.names_in(line)).enumerate();
    match names.max_by_key(|&(_, names)| names) {
        Some((most, 1..)) if expected.header != Some(false) => {
            if most < full && lines[..most].iter().any(may_be_data) { 0 } else { most }
        }
        _ => above.iter().take_while(|line| line.cells.len() == 1).count(),
    }
}

/// The header with a cell for each column, where it differs from the rows for a known reason.
fn fitted(first: &Line, below: &[Line], width: usize) -> Vec<String> {
    let mut header = first.cells.clone();
    // NumPy writes a header as a comment.
    if let Some(name) = header[0].strip_prefix("#\"").and_then(|name| name.strip_suffix('"')) {
        header[0] = name.into();
    }
    let is_blank_from = |line: &Line, at| line.cells.iter().skip(at).all(String::is_empty);
    let found = below.first().map_or(header.len(), |line| line.cells.len());
    if found == width && is_blank_from(first, width) {
        if below.iter().all(|line| is_blank_from(line, header.len())) {
            // Only the header, or only the rows, end in a separator.
            header.resize(width, String::new());
        } else if header.len() + 1 == width && has_row_names(below) {
            header.insert(0, String::new());
        }
    }
    header
}

/// R's `write.table` puts a name or a number before each row, and nothing above them.
fn has_row_names(rows: &[Line]) -> bool {
    let names = || rows.iter().map(|line| &line.cells[0]);
    let counts = names().zip(1..).all(|(name, number)| name.parse() == Ok(number));
    let are_words = !names().any(|name| census::is_value(name));
    let is_even = rows.iter().all(|line| line.cells.len() == rows[0].cells.len());
    rows.len() > 2
        && is_even
        && (counts || are_words)
        && HashSet::from_iter(names()).len() == rows.len()
}

/// Whether the values in the first row are a run of years, above cells that mostly are not years.
fn names_years(first: &Line, below: &[Line]) -> bool {
    let year = |text: &String| text.parse().ok().filter(|year| (1800..=2100_i32).contains(year));
    let values = first.cells.iter().enumerate().filter(|(_, top)| census::is_value(top));
    let years: Option<Vec<_>> = values.map(|(place, top)| Some((place, year(top)?))).collect();
    let Some(years) = years else { return false };
    let is_run = match years[..] {
        [] | [_] => false,
        // Two numbers are in order by chance.
        [(_, one), (_, other)] => (1..=10).contains(&one.abs_diff(other)),
        _ => years.is_sorted_by(|a, b| a.1 < b.1) || years.is_sorted_by(|a, b| a.1 > b.1),
    };
    let cells = below.iter().flat_map(|line| years.iter().filter_map(|y| line.cells.get(y.0)));
    let cells = cells.filter(|text| !cell::is_gap(text.as_bytes()));
    is_run && cells.clone().filter_map(year).count() * 2 < cells.count()
}

/// Whether the first row differs from those below it in the way that names differ from values.
fn looks_like_names(first: &Line, below: &[Line]) -> bool {
    // A data frame without names is written with its columns numbered, perhaps after its index.
    let names = first.cells.strip_prefix(&[String::new()]).unwrap_or(&first.cells);
    if names.len() > 2 && names.iter().zip(0..).all(|(name, place)| *name == place.to_string()) {
        return true;
    }
    if names_years(first, below) {
        return true;
    }
    let is_filled = |text: &&String| !cell::is_gap(text.as_bytes());
    // A second table repeats the header.
    let copies = below.iter().filter(|line| line.cells == first.cells).count();
    let (mut values, mut words, mut repeated_words) = (0, 0, 0);
    for (column, top) in first.cells.iter().enumerate().filter(|(_, top)| is_filled(top)) {
        if census::is_value(top) {
            values += 1;
            continue;
        }
        let cells = below.iter().filter_map(|line| line.cells.get(column));
        let cells = Vec::from_iter(cells.filter(is_filled));
        let measured = cells.iter().filter(|text| census::is_value(text)).count();
        let repeats = cells.iter().filter(|&&text| text == top).count();
        if repeats == copies && measured * 10 > (cells.len() - copies) * 8 {
            return true;
        }
        words += 1;
        repeated_words += usize::from(repeats > 0);
    }
    values == 0 && repeated_words * 2 < words
}

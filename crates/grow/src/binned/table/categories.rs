//! High-cardinality columns, which are stored as category codes because a byte cannot hold them.

use bosket_data::Frame;
use bosket_data::bins::Edges;
use bosket_model::Rule;
use bosket_model::Test;

use super::Members;
use crate::binned::Slope;
use crate::binned::category_sums::{CategorySum, CategorySums, merge_equal_codes};
use crate::binned::fixed::Units;

/// With this many categories for each row, sorting the rows is quicker than a dense array of sums.
const SPARSE_RATIO: usize = 8;

#[derive(Debug)]
pub(super) struct CategoryColumns {
    columns: Vec<CategoryColumn>,
    /// Whether any feature has a choice among subsets of its categories.
    needs_squares: bool,
}

#[derive(Debug)]
pub(super) struct CategoryColumn {
    feature: usize,
    category_count: usize,
    /// A missing value has the code `category_count`.
    pub codes: Vec<u32>,
}

impl CategoryColumns {
    pub fn new(edges: &[Edges], parts: &[(&Frame<'_>, &[u32])]) -> Self {
        let read_column = |(feature, edges): (usize, &Edges)| {
            let category_count = edges.unbinned_category_count()?;
            let codes = parts.iter().flat_map(|&(frame, rows)| {
                let column = frame.columns().get(feature);
                // `min` replaces NaN too.
                rows.iter().map(move |&row| {
                    let code = column.map_or(f64::NAN, |column| column.value(row as usize));
                    code.min(category_count as f64) as u32
                })
            });
            Some(CategoryColumn { feature, category_count, codes: codes.collect() })
        };
        Self {
            columns: edges.iter().enumerate().filter_map(read_column).collect(),
            needs_squares: edges.iter().any(|edges| edges.levels().is_some() && edges.bins() > 1),
        }
    }

    pub fn find_column(&self, feature: usize) -> Option<&CategoryColumn> {
        let index = self.columns.binary_search_by_key(&feature, |column| column.feature).ok()?;
        Some(&self.columns[index])
    }

    pub fn compute_sums(&self, members: &Members, slopes: &[Slope], units: Units) -> CategorySums {
        let rows = || members.batches(usize::MAX).flatten().map(|&row| row as usize);
        let squares = match self.needs_squares {
            true => rows().map(|row| units.round_square(slopes[row].gradient)).sum(),
            false => 0,
        };
        let sum_column = |column: &CategoryColumn| {
            let read_row = |row: usize| CategorySum {
                code: column.codes[row],
                cell: units.cell(slopes[row]),
                squares: units.round_square(slopes[row].gradient),
            };
            let mut sums = Vec::new();
            if members.rows() * SPARSE_RATIO < column.category_count {
                sums.extend(rows().map(read_row));
                merge_equal_codes(&mut sums);
            } else {
                let codes = 0..=column.category_count as u32;
                sums.extend(codes.map(|code| CategorySum { code, ..CategorySum::default() }));
                rows()
                    .map(read_row)
                    .for_each(|row| sums[row.code as usize].add(row.cell, row.squares));
            }
            sums.retain(|sum| sum.cell.mass != 0 && (sum.code as usize) < column.category_count);
            sums
        };
        CategorySums { squares, features: self.columns.iter().map(sum_column).collect() }
    }
}

impl CategoryColumn {
    /// Whether each code goes right.
    pub fn list_sides(&self, rule: &Rule) -> Vec<bool> {
        let mut sides = vec![rule.missing.branch() == Some(1); self.category_count + 1];
        if let Test::Levels(routes) = &rule.test {
            routes.iter().for_each(|route| sides[route.level as usize] = route.branch == 1);
        }
        sides
    }
}

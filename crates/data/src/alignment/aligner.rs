//! Matches the columns of a frame, or the cells of a row, to the features of a schema.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::aligned::{AlignedColumn, AlignedFrame, Conversion};
use super::spelling::format_category;
use super::{AlignmentError, CategoryMatcher, ColumnMatcher, ListedNumbers, widen_for_comparison};
use crate::{Categories, Cell, Column, Dataset, DatePart, Feature, Float, Frame, Numbers, Schema};

/// Turns new rows into the values that a model's rules compare: a number, the code of a category in
/// the schema, or NaN for what is missing or unseen.
///
/// Keep one for as long as its schema, because it caches the lookup tables of loose matches.
#[derive(Clone, Debug)]
pub struct Aligner {
    schema: Schema,
    required: Vec<usize>,
    /// One for each feature of the schema.
    matchers: Vec<ValueMatcher>,
    has_only_thresholds: bool,
}

#[derive(Clone, Debug)]
enum ValueMatcher {
    Threshold,
    Listed(ListedNumbers),
    Category(CategoryMatcher),
}

impl Aligner {
    /// An aligner for the `required` features, given by their indices in `schema`. Indices that are
    /// out of range are ignored, and so are the columns of all other features.
    pub fn new(schema: &Schema, required: &[usize]) -> Self {
        let features = schema.features();
        let create_matcher = |feature: &Feature| match feature.levels() {
            Some(categories) => ValueMatcher::Category(CategoryMatcher::new(categories.clone())),
            None => ValueMatcher::Threshold,
        };
        let required = Vec::from_iter(required.iter().copied().filter(|&f| f < features.len()));
        Self {
            has_only_thresholds: required.iter().all(|&index| features[index].levels().is_none()),
            matchers: features.iter().map(create_matcher).collect(),
            schema: schema.clone(),
            required,
        }
    }

    /// Declares the values of a numeric `feature` that are tested for equality.
    #[must_use]
    pub fn with_listed_numbers(mut self, feature: usize, values: Vec<f64>) -> Self {
        if let Some(matcher @ ValueMatcher::Threshold) = self.matchers.get_mut(feature) {
            *matcher = ValueMatcher::Listed(ListedNumbers::new(values));
            self.has_only_thresholds = false;
        }
        self
    }

    /// The values of a numeric `feature` that are tested for equality, if there are any.
    pub fn get_listed_numbers(&self, feature: usize) -> Option<&ListedNumbers> {
        match self.matchers.get(feature)? {
            ValueMatcher::Listed(listed) => Some(listed),
            _ => None,
        }
    }

    /// The matcher of a categorical `feature`.
    pub fn get_category_matcher(&self, feature: usize) -> Option<&CategoryMatcher> {
        match self.matchers.get(feature)? {
            ValueMatcher::Category(matcher) => Some(matcher),
            _ => None,
        }
    }

    /// Whether every required feature is numeric and has no listed numbers. An `f64` then needs no
    /// alignment, and an `f32` only [`widen_for_comparison`].
    #[inline]
    pub fn has_only_thresholds(&self) -> bool {
        self.has_only_thresholds
    }

    /// Matches the columns of `frame` by name.
    ///
    /// A [`DatePart::Timestamp`] or [`DatePart::Day`] feature of the frame also supplies the other
    /// parts of its column. Units are checked where the frame's layout records them.
    pub fn align_frame<'a>(
        &'a self,
        frame: &'a Frame<'_>,
    ) -> Result<AlignedFrame<'a>, AlignmentError> {
        let (known, given) = (self.schema.features(), frame.features());
        let names = |features: &'a [Feature]| features.iter().map(|feature| &*feature.name);
        let matcher = LazyCell::new(|| ColumnMatcher::new(names(known), names(given)));
        let get_date_source = |column: usize| {
            let part = given[column].derived.as_ref()?.part;
            matches!(part, DatePart::Day | DatePart::Timestamp).then_some(part)
        };
        let align = |&index: &usize| {
            let feature = &known[index];
            let find_dates = || {
                let column = matcher.find_column(&feature.derived.as_ref()?.column);
                column.filter(|&column| get_date_source(column).is_some())
            };
            let column = Some(index)
                .filter(|&index| given.get(index).is_some_and(|g| g.name == feature.name))
                .or_else(|| matcher.find_column(&feature.name))
                .or_else(find_dates)
                .ok_or_else(|| AlignmentError::AbsentColumn(feature.column().into()))?;
            let values = &frame.columns()[column];
            self.check_unit(feature, frame, column)?;
            match (get_date_source(column), &feature.derived) {
                (Some(source), Some(derived)) if source != derived.part => {
                    self.align_column(index, derived.part.extract_column(values, source))
                }
                _ => self.align_column(index, values.view()),
            }
        };
        let columns = self.required.iter().map(align).collect::<Result<_, _>>()?;
        Ok(AlignedFrame { columns, row_count: frame.rows() })
    }

    /// Matches the columns of `matrix` by position.
    pub fn align_matrix<'a, T: Float>(
        &'a self,
        matrix: ndarray::ArrayView2<'a, T>,
    ) -> Result<AlignedFrame<'a>, AlignmentError> {
        self.check_column_count(matrix.ncols())?;
        let align = |&index: &usize| {
            self.align_column(index, matrix.index_axis_move(ndarray::Axis(1), index).into())
        };
        let columns = self.required.iter().map(align).collect::<Result<_, _>>()?;
        Ok(AlignedFrame { columns, row_count: matrix.nrows() })
    }

    /// The rows of `data` with the required features, category codes and class codes of the schema.
    ///
    /// # Errors
    /// As [`Self::align_frame`], and if the target has another task or a class that is unseen.
    pub fn align_dataset<'a>(
        &'a self,
        data: &'a Dataset<'_>,
    ) -> Result<Dataset<'a>, AlignmentError> {
        let target = data.target().align_strictly(self.schema.task())?;
        let aligned = Dataset::new(self.align_frame(data.frame())?.to_frame()?, target)?;
        Ok(match data.weights() {
            Some(weights) => aligned.with_weights(weights)?,
            None => aligned,
        })
    }

    /// Fails unless `found` columns can be matched to the features by position.
    #[inline]
    pub fn check_column_count(&self, found: usize) -> Result<(), AlignmentError> {
        let expected = self.matchers.len();
        if found == expected {
            Ok(())
        } else {
            Err(AlignmentError::ColumnCount { expected, found })
        }
    }

    /// Fails unless `cell` has a type that `feature` accepts.
    #[inline(always)]
    pub fn check_cell(&self, feature: usize, cell: Cell<'_>) -> Result<(), AlignmentError> {
        match cell {
            Cell::Number(_) | Cell::F32(_) if self.has_only_thresholds => Ok(()),
            _ => self.check_matched_cell(feature, cell),
        }
    }

    fn check_matched_cell(&self, feature: usize, cell: Cell<'_>) -> Result<(), AlignmentError> {
        let name = || self.schema.features()[feature].name.clone();
        let is_number = match cell {
            Cell::Number(number) => !number.is_nan(),
            Cell::F32(number) => !number.is_nan(),
            Cell::Level(_) | Cell::Missing => false,
        };
        match (self.matchers.get(feature), cell) {
            (Some(ValueMatcher::Threshold | ValueMatcher::Listed(_)), Cell::Level(_)) => {
                Err(AlignmentError::NotNumeric(name()))
            }
            (Some(ValueMatcher::Category(matcher)), _)
                if is_number && !matcher.accepts_numbers() =>
            {
                Err(AlignmentError::NotCategorical(name()))
            }
            _ => Ok(()),
        }
    }

    /// The value of one `cell` for `feature`. NaN if [`Self::check_cell`] fails.
    #[inline(always)]
    pub fn align_cell(&self, feature: usize, cell: Cell<'_>) -> f64 {
        match cell {
            Cell::Number(number) if self.has_only_thresholds => number,
            Cell::F32(number) if self.has_only_thresholds => widen_for_comparison(number),
            _ => self.align_matched_cell(feature, cell),
        }
    }

    fn align_matched_cell(&self, feature: usize, cell: Cell<'_>) -> f64 {
        use ValueMatcher::{Category, Listed, Threshold};
        let from_code = |code: Option<u32>| code.map_or(f64::NAN, f64::from);
        match (self.matchers.get(feature), cell) {
            (None | Some(Threshold), Cell::Number(number)) => number,
            (None | Some(Threshold), Cell::F32(number)) => widen_for_comparison(number),
            (Some(Listed(listed)), Cell::Number(number)) => listed.align_f64(number),
            (Some(Listed(listed)), Cell::F32(number)) => listed.align_f32(number),
            (Some(Category(matcher)), Cell::Level(text)) => from_code(matcher.find_text(text)),
            (Some(Category(matcher)), Cell::Number(number)) => {
                from_code(matcher.find_number(number))
            }
            (Some(Category(matcher)), Cell::F32(number)) => from_code(matcher.find_f32(number)),
            (_, Cell::Level(_) | Cell::Missing) => f64::NAN,
        }
    }

    fn align_column<'a>(
        &'a self,
        index: usize,
        mut column: Column<'a>,
    ) -> Result<AlignedColumn<'a>, AlignmentError> {
        let feature = &self.schema.features()[index];
        // A column without any value has no real type.
        let has_values = |column: &Column<'_>| column.missing() < column.rows();
        let conversion = match (&self.matchers[index], &column) {
            (ValueMatcher::Category(matcher), _) => {
                if column.is_numeric() && has_values(&column) && !matcher.accepts_numbers() {
                    return Err(AlignmentError::NotCategorical(feature.name.clone()));
                }
                let categories = match column {
                    Column::F32(numbers) => encode_numbers(&numbers)?,
                    Column::F64(numbers) => encode_numbers(&numbers)?,
                    Column::Categorical(categories) => categories,
                };
                let codes = matcher.find_all(categories.levels());
                column = categories.into();
                Conversion::from_codes(codes)
            }
            (_, Column::Categorical(_)) if has_values(&column) => {
                return Err(AlignmentError::NotNumeric(feature.name.clone()));
            }
            (ValueMatcher::Listed(listed), _) => Conversion::Listed(listed),
            (ValueMatcher::Threshold, _) => Conversion::Threshold,
        };
        Ok(AlignedColumn { index, feature, column, conversion })
    }

    fn check_unit(
        &self,
        feature: &Feature,
        frame: &Frame<'_>,
        column: usize,
    ) -> Result<(), AlignmentError> {
        let (name, values) = (&frame.features()[column].name, &frame.columns()[column]);
        let Some(&found) = frame.layout.as_ref().and_then(|layout| layout.units.get(name)) else {
            return Ok(());
        };
        let fitted = self.schema.get_unit(feature.column());
        // Zero is the same in every unit.
        let has_nonzero = || (0..values.rows()).any(|row| values.value(row).abs() > 0.0);
        if found.is_compatible_with(fitted) || !has_nonzero() {
            return Ok(());
        }
        Err(AlignmentError::OtherUnit { column: feature.name.clone(), fitted, found })
    }
}

/// Numbers as categories. Each distinct number is formatted once.
fn encode_numbers<T: Float + ToString>(
    numbers: &Numbers<'_, T>,
) -> Result<Categories<'static>, AlignmentError> {
    let (mut codes_by_bits, mut names) = (HashMap::default(), Vec::new());
    let codes = Vec::from_iter(numbers.iter().map(|&number| match number.into() + 0.0 {
        value if value.is_nan() => Categories::MISSING,
        value => *codes_by_bits.entry(value.to_bits()).or_insert_with(|| {
            names.push(format_category(number));
            names.len() as u32 - 1
        }),
    }));
    Ok(Categories::from_codes(names, codes)?)
}

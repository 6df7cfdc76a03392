//! Arrow record batches as rows of a table.

use std::fmt::{Display, Write};

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::as_datetime_with_timezone;
use arrow_array::timezone::Tz;
use arrow_array::types::*;
use arrow_array::{
    Array, PrimitiveArray, RecordBatch, downcast_integer_array, downcast_temporal_array,
};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use foldhash::HashSet;
use serde_json::Value;

use crate::header::Top;
use crate::sample::{self, Line, Sample};
use crate::sheet::{Body, Sheet};
use crate::table::Contents;
use crate::{Limit, Table, TableError, cell, texts};

/// How many cells a thread takes at a time.
const CELLS: usize = 1 << 16;
/// The prefix of a cell that is sampled to infer its type. Dictionaries can repeat huge strings.
const SAMPLED_BYTES: usize = 256;

pub(crate) enum Records {
    Batches(Vec<RecordBatch>),
    #[cfg(feature = "parquet")]
    Parquet(super::parquet::ParquetFile),
}

pub(crate) type BatchIterator = Box<dyn Iterator<Item = Result<RecordBatch, TableError>> + Send>;

pub(crate) type Slices = Box<dyn Iterator<Item = Result<Slice, TableError>> + Send>;

/// Some rows, and how many come before them.
pub(crate) struct Slice {
    batch: RecordBatch,
    before: usize,
}

/// Writes the cell in a row as a text file would have it.
type Writer<'a> = Box<dyn Fn(usize, &mut String) + 'a>;

impl Table {
    /// A table of record batches, which must all have the columns of the schema.
    pub fn from_batches(schema: SchemaRef, batches: Vec<RecordBatch>) -> Result<Self, TableError> {
        let columns = |schema: &SchemaRef| {
            Vec::from_iter(
                schema.fields().iter().map(|f| (f.name().clone(), f.data_type().clone())),
            )
        };
        match batches.iter().position(|batch| columns(batch.schema_ref()) != columns(&schema)) {
            None => Ok(Self::new(Contents::Arrow(schema, batches))),
            Some(at) => Err(TableError::damaged("table", format!("batch {at} has other columns"))),
        }
    }
}

pub(crate) fn rows_at_a_time(columns: usize) -> usize {
    (CELLS / columns.max(1)).max(16)
}

impl Records {
    pub fn count_rows(&self) -> u128 {
        match self {
            Self::Batches(batches) => batches.iter().map(|batch| batch.num_rows() as u128).sum(),
            #[cfg(feature = "parquet")]
            Self::Parquet(file) => file.count_rows(),
        }
    }

    pub fn slices(&self) -> Result<Slices, TableError> {
        let batches: BatchIterator = match self {
            Self::Batches(batches) => Box::new(batches.clone().into_iter().flat_map(|batch| {
                let (rows, size) = (batch.num_rows(), rows_at_a_time(batch.num_columns()));
                (0..rows).step_by(size).map(move |at| Ok(batch.slice(at, size.min(rows - at))))
            })),
            #[cfg(feature = "parquet")]
            Self::Parquet(file) => file.read_batches(),
        };
        Ok(Box::new(batches.scan(0, |rows, batch| {
            let before = *rows;
            *rows += batch.as_ref().map_or(0, RecordBatch::num_rows);
            Some(batch.map(|batch| Slice { batch, before }))
        })))
    }

    /// The longest dictionary of an ordered column. `None` if another dictionary contradicts it.
    pub fn read_category_order(&self, column: usize) -> Result<Option<Vec<String>>, TableError> {
        let is_ordered = |schema: &Schema| schema.field(column).dict_is_ordered() == Some(true);
        let arrays: Box<dyn Iterator<Item = Result<_, TableError>>> = match self {
            Self::Batches(batches) if batches.iter().all(|b| is_ordered(b.schema_ref())) => {
                Box::new(batches.iter().map(|batch| Ok(batch.column(column).clone())))
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(file)
                if is_ordered(&file.schema) && file.preserves_dictionary(column) =>
            {
                Box::new(file.read_columns(&[column]).map(|batch| Ok(batch?.column(0).clone())))
            }
            _ => return Ok(None),
        };
        let (mut order, mut previous) = (Vec::new(), None);
        for array in arrays {
            let array = array?;
            let Some(values) = array.as_any_dictionary_opt().map(|d| d.values()) else { break };
            if previous
                .replace(values.clone())
                .is_some_and(|p| p.to_data().ptr_eq(&values.to_data()))
            {
                continue;
            }
            let mut shorter = list_categories(values);
            if shorter.len() > order.len() {
                std::mem::swap(&mut shorter, &mut order);
            }
            let mut remaining = order.iter();
            if !shorter.iter().all(|category| remaining.any(|other| other == category)) {
                return Ok(None);
            }
        }
        Ok(Some(order))
    }
}

fn list_categories(dictionary: &dyn Array) -> Vec<String> {
    let Some(write) = writer(dictionary) else { return Vec::new() };
    let categories = (0..dictionary.len()).filter_map(|index| {
        let mut text = String::new();
        write(index, &mut text);
        texts::level(text.as_bytes())
    });
    let mut seen = HashSet::default();
    categories.filter(|category| seen.insert(category.clone())).collect()
}

/// The columns that pandas lists as the index in its schema metadata.
fn find_index_columns(schema: &Schema) -> Option<Vec<usize>> {
    let metadata: Value = serde_json::from_str(schema.metadata().get("pandas")?).ok()?;
    // A `RangeIndex` is described by an object and has no column.
    let names = metadata["index_columns"].as_array()?.iter().filter_map(Value::as_str);
    Some(names.filter_map(|name| schema.index_of(name).ok()).collect())
}

/// Whether the values of `field` are single numbers, dates or strings.
pub(crate) fn is_readable(field: &Field) -> bool {
    !field.data_type().is_nested()
        && writer(&arrow_array::new_empty_array(field.data_type())).is_some()
}

impl Sheet {
    pub fn of_records(schema: &SchemaRef, records: Records) -> Result<Self, TableError> {
        let fields = schema.fields();
        Limit::Columns.check(fields.len(), || "the table".into())?;
        let mut lines = Vec::new();
        if let Some(Slice { batch, .. }) = records.slices()?.next().transpose()? {
            let top =
                Slice { batch: batch.slice(0, batch.num_rows().min(sample::ROWS)), before: 0 };
            lines.extend((1..=top.rows()).map(|number| Line { number, cells: Vec::new() }));
            for place in 0..fields.len() {
                top.each_cell(place, &mut |text, row| {
                    lines[row - 1].cells.push(cell::text(&text[..text.len().min(SAMPLED_BYTES)]));
                });
            }
        }
        let header = fields.iter().map(|field| cell::text(field.name().as_bytes())).collect();
        let (top, sample) =
            (Top { header, ..Top::default() }, Sample { separator: b',', lines, sep_line: 0 });
        let mut sheet = Self::new(Body::Arrow(records), top, fields.len(), sample);
        for (place, field) in fields.iter().enumerate() {
            let kind = field.data_type();
            if !is_readable(field) {
                sheet.unreadable.insert(place, kind.to_string());
            }
            sheet.categorical.extend(matches!(kind, DataType::Dictionary(..)).then_some(place));
            let value_type = if let DataType::Dictionary(_, values) = kind { values } else { kind };
            sheet.f32_columns.extend((*value_type == DataType::Float32).then_some(place));
            sheet.stored_numbers.extend((!value_type.is_string()).then_some(place));
        }
        Ok(Self { index_columns: find_index_columns(schema).unwrap_or_default(), ..sheet })
    }
}

impl Slice {
    pub fn rows(&self) -> usize {
        self.batch.num_rows()
    }

    pub fn each_cell(&self, place: usize, visit: &mut dyn FnMut(&[u8], usize)) {
        let (write, mut text) = (writer(self.batch.column(place)), String::new());
        for row in 0..self.rows() {
            text.clear();
            write.iter().for_each(|write| write(row, &mut text));
            visit(text.as_bytes(), self.before + row + 1);
        }
    }

    pub fn numbers(&self, place: usize) -> Option<Vec<f64>> {
        fn all<T: ArrowPrimitiveType>(
            array: &PrimitiveArray<T>,
            widen: impl Fn(T::Native) -> f64,
        ) -> Option<Vec<f64>> {
            Some(array.iter().map(|value| value.map_or(f64::NAN, &widen)).collect())
        }
        let array = self.batch.column(place).as_ref();
        downcast_integer_array!(
            array => all(array, |whole| whole as f64),
            DataType::Float16 => all(array.as_primitive::<Float16Type>(), f64::from),
            DataType::Float32 => all(array.as_primitive::<Float32Type>(), f64::from),
            DataType::Float64 => all(array.as_primitive::<Float64Type>(), f64::from),
            _ => None,
        )
    }
}

fn shown<'a, T: Display>(
    array: &'a dyn Array,
    value: impl Fn(usize) -> Option<T> + 'a,
) -> Option<Writer<'a>> {
    Some(Box::new(move |row, text| {
        match array.is_valid(row).then(|| value(row)) {
            Some(Some(value)) => write!(text, "{value}").expect("a string takes any text"),
            // A date beyond the calendar is an unparsed cell, not a null.
            Some(None) => text.push_str("out of range"),
            None => {}
        }
    }))
}

/// `None` for a type whose values are not single cells.
fn writer(array: &dyn Array) -> Option<Writer<'_>> {
    macro_rules! by {
        ($method:ident of $typed:expr) => {{
            let typed = $typed;
            shown(array, move |row| Some(typed.$method(row)))
        }};
    }
    match array.data_type() {
        DataType::Null => shown(array, |_| Some("")),
        DataType::Boolean => by!(value of array.as_boolean()),
        DataType::Utf8 => by!(value of array.as_string::<i32>()),
        DataType::LargeUtf8 => by!(value of array.as_string::<i64>()),
        DataType::Utf8View => by!(value of array.as_string_view()),
        DataType::Float16 => by!(value of array.as_primitive::<Float16Type>()),
        DataType::Float32 => by!(value of array.as_primitive::<Float32Type>()),
        DataType::Float64 => by!(value of array.as_primitive::<Float64Type>()),
        DataType::Decimal32(..) => by!(value_as_string of array.as_primitive::<Decimal32Type>()),
        DataType::Decimal64(..) => by!(value_as_string of array.as_primitive::<Decimal64Type>()),
        DataType::Decimal128(..) => by!(value_as_string of array.as_primitive::<Decimal128Type>()),
        DataType::Dictionary(..) => {
            let values = array.as_any_dictionary().values();
            let (write, is_empty) = (writer(values)?, values.is_empty());
            let keys = if is_empty { vec![] } else { array.as_any_dictionary().normalized_keys() };
            Some(Box::new(move |row, text| {
                keys.get(row)
                    .filter(|_| array.is_valid(row))
                    .into_iter()
                    .for_each(|&key| write(key, text));
            }))
        }
        DataType::Duration(unit) => {
            // A length of time is a number of seconds.
            let per_second = 1000_f64.powi(*unit as i32);
            let ticks = PrimitiveArray::<Int64Type>::from(
                array.to_data().into_builder().data_type(DataType::Int64).build().ok()?,
            );
            shown(array, move |row| Some(ticks.value(row) as f64 / per_second))
        }
        kind if kind.is_integer() => {
            let typed = array;
            downcast_integer_array!(typed => by!(value of typed), _ => None)
        }
        _ => {
            let typed = array;
            downcast_temporal_array!(typed => temporal(typed), _ => None)
        }
    }
}

fn temporal<T: ArrowTemporalType>(array: &PrimitiveArray<T>) -> Option<Writer<'_>>
where
    i64: From<T::Native>,
{
    match array.data_type() {
        DataType::Timestamp(_, Some(zone)) => {
            let zone: Tz = zone.parse().ok()?;
            let local = move |row| as_datetime_with_timezone::<T>(array.value(row).into(), zone);
            shown(array, move |row| {
                let time = local(row)?.fixed_offset();
                time.naive_utc().checked_add_offset(*time.offset())
            })
        }
        DataType::Timestamp(..) => shown(array, |row| array.value_as_datetime(row)),
        DataType::Date32 | DataType::Date64 => shown(array, |row| array.value_as_date(row)),
        _ => shown(array, |row| array.value_as_time(row)),
    }
}

//! Parquet and Arrow types. `files/generate.py` writes the files.

use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, DictionaryArray, Int8Array, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema};
use bosket_data::{Categories, Column};
use bosket_table::{Options, Reason, Table, Training};

use crate::{assert_has, error, names, read, read_with};

fn get_categories(training: &Training, index: usize) -> Categories<'static> {
    match &training.data.frame().columns()[index] {
        Column::Categorical(categories) => categories.to_owned(),
        other => panic!("expected categories, found {other:?}"),
    }
}

fn create_ordered(order: &[&str], codes: &[u32]) -> Categories<'static> {
    Categories::from_ordered_codes(order.iter().map(|&name| name.into()).collect(), codes.into())
        .unwrap()
}

#[test]
fn pandas_index_is_neither_a_feature_nor_the_default_target() {
    let file = include_bytes!("../files/index.parquet");
    let training = read(file);
    assert_eq!((training.data.target().name(), names(&training)), ("y", vec!["x"]));
    let excluded = &training.left_out[0];
    assert_eq!((&*excluded.column, excluded.reason), ("customer", Reason::RowNames));
    let training = read_with(file, &Options::default().keep(["customer"])).unwrap();
    assert_eq!(names(&training), ["x", "customer"]);
}

#[test]
fn int96_timestamps_do_not_overflow() {
    let expected = read("at,y\n9999-12-31,a\n1500-01-01 08:00,b\n").data;
    let found = read(include_bytes!("../files/int96.parquet")).data;
    assert_eq!(found.frame().columns(), expected.frame().columns());
}

#[test]
fn timestamps_retain_their_zone_when_written_in_another_unit() {
    let expected = read("s,ns,y\n2021-07-01 08:01,2021-07-01 08:01,a\n").data;
    let files: [&[u8]; 2] = [
        include_bytes!("../files/zones-ms.parquet"),
        include_bytes!("../files/zones-int96.parquet"),
    ];
    for file in files {
        assert_eq!(read(file).data.frame().columns(), expected.frame().columns());
    }
}

#[test]
fn rejects_a_page_with_a_wrong_checksum() {
    let mut file = *include_bytes!("../files/checksum.parquet");
    assert_eq!(read(file).data.frame().columns()[0], vec![1.5, 2.5].into());
    let offset = file.array_windows().position(|bytes| *bytes == 1.5_f64.to_le_bytes()).unwrap();
    file[offset + 6] ^= 1;
    assert_has(&error(file, Options::default()), "checksum");
}

#[test]
fn reads_boolean_and_ordered_dictionaries() {
    let file = include_bytes!("../files/categoricals.parquet");
    let training = read_with(file, &Options::default().drop(["tags"])).unwrap();
    let flags = Categories::from_text(["true", "false", "true", "false"].map(Some));
    assert_eq!(get_categories(&training, 0), flags);
    let sizes = create_ordered(&["xs", "s", "m", "l", "xl"], &[2, 0, Categories::MISSING, 3]);
    assert_eq!(get_categories(&training, 1), sizes);
    assert_eq!(get_categories(&training, 2), create_ordered(&["2", "9", "10"], &[2, 1, 0, 1]));
}

#[test]
fn ordered_column_without_a_dictionary_page_is_unordered() {
    let training = read(include_bytes!("../files/ordered-plain.parquet"));
    let expected = Categories::from_text([Some("m"), Some("xs"), None, Some("l")]);
    assert_eq!(get_categories(&training, 0), expected);
}

#[test]
fn reads_more_categories_than_the_key_type_can_index() {
    let training = read(include_bytes!("../files/int8-dictionaries.parquet"));
    let expected = (0..540).map(|row| Some(format!("c{:03}", row / 180 * 60 + row % 60)));
    assert_eq!(get_categories(&training, 0), Categories::from_text(expected));
}

#[test]
fn ordered_dictionaries_of_batches_must_agree() {
    let key_and_value = DataType::Dictionary(DataType::Int8.into(), DataType::Utf8.into());
    let size = Field::new("size", key_and_value, false).with_dict_is_ordered(true);
    let schema = Arc::new(Schema::new(vec![size, Field::new("y", DataType::Int8, false)]));
    let read_first_categories = |dictionaries: [&[&str]; 2]| {
        let batches = dictionaries.map(|dictionary| {
            let keys = Int8Array::from(vec![0]);
            let values = Arc::new(StringArray::from(dictionary.to_vec()));
            let sizes = Arc::new(DictionaryArray::new(keys.clone(), values));
            RecordBatch::try_new(schema.clone(), vec![sizes, Arc::new(keys)]).unwrap()
        });
        let table = Table::from_batches(schema.clone(), batches.into()).unwrap();
        get_categories(&table.training(&Options::default()).unwrap(), 0)
    };
    let expected = create_ordered(&["s", "m", "l"], &[1, 0]);
    assert_eq!(read_first_categories([&["m", "l"], &["s", "m", "l"]]), expected);
    let expected = Categories::from_text([Some("l"), Some("s")]);
    assert_eq!(read_first_categories([&["l", "m"], &["s", "m", "l"]]), expected);
}

#[test]
fn repeated_string_is_not_expanded() {
    // The counter is thread-local, so all of the work must run on this pool's only thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let allocations = pool.install(|| {
        allocation_counter::measure(|| {
            let training = read(include_bytes!("../files/repeated-string.parquet"));
            assert_eq!(training.data.rows(), 2000);
        })
    });
    // The strings total 200 MB.
    assert!(allocations.bytes_max < 10_000_000, "{allocations:?}");
}

#[test]
fn string_columns_are_as_ambiguous_as_text() {
    let message = error(include_bytes!("../files/text-prices.parquet"), Options::default());
    assert_has(&message, "\"1.234\" is ambiguous");
}

#[test]
fn reports_a_date_beyond_the_calendar() {
    let dates: ArrayRef = Arc::new(Date32Array::from(vec![1, 2, 3, i32::MAX]));
    let batch = RecordBatch::try_from_iter([("x", dates.clone()), ("y", dates)]).unwrap();
    let table = Table::from_batches(batch.schema(), vec![batch]).unwrap();
    let first = &table.training(&Options::default()).unwrap().remarks[0].first;
    assert_eq!((first.line, &*first.text), (4, "out of range"));
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn rejects_more_rows_than_memory_can_hold() {
    let nulls: ArrayRef = Arc::new(arrow_array::NullArray::new(1 << 50));
    let batch = RecordBatch::try_from_iter([("x", nulls.clone()), ("y", nulls)]).unwrap();
    let table = Table::from_batches(batch.schema(), vec![batch]).unwrap();
    assert_has(&table.training(&Options::default()).unwrap_err().to_string(), "out of memory");
}

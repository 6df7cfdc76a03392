//! The files were written by pandas, polars and openpyxl, and each holds the rows of `TEXT`.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{
    ArrayRef, DurationMillisecondArray, Float32Array, Float64Array, Int64Array, ListArray,
    RecordBatch,
};
use bosket_table::{Dialect, Options, Table};

use crate::{assert_has, contents, error, read, read_with, table};

const TEXT: &str = "size,count,town,day,at,price,y
1.5,3,Gént,2020-03-14,2020-03-14 23:30,1.234,a
,,,,,,b
-2,1200,\"Paris, TX\",2021-01-02,2021-07-02 01:00,20.5,a
";

const WORKBOOK: &[u8] = include_bytes!("../files/workbook.xlsx");
const FILES: [&[u8]; 4] = [
    include_bytes!("../files/pandas-snappy.parquet"),
    include_bytes!("../files/polars-zstd.parquet"),
    include_bytes!("../files/polars-gzip.parquet"),
    WORKBOOK,
];

#[test]
fn every_format_gives_what_the_text_does() {
    let expected = read(TEXT).data;
    let needed = Vec::from_iter(0..expected.frame().columns().len());
    for file in FILES {
        // Gaps are NaN, which equals nothing but prints the same.
        assert_eq!(
            format!("{:?}", contents(&read(file).data)),
            format!("{:?}", contents(&expected))
        );
        let rows = Table::stream(file).by_schema(&expected.schema(), &needed, None).unwrap();
        assert_eq!(
            format!("{:?}", rows.frame.columns()),
            format!("{:?}", expected.frame().columns())
        );
        assert_has(&error(&file[..file.len() / 2], Options::default()), "cannot read this");
    }
}

#[test]
fn a_stored_number_is_never_in_doubt() {
    let schema = read("price;y\n1,5;a\n").data.schema();
    for file in FILES {
        let rows = Table::stream(file).by_schema(&schema, &[0], None).unwrap();
        assert_eq!(rows.frame.columns()[0].value(0), 1.234);
    }
}

#[test]
fn a_sheet_is_chosen_by_name_and_its_rows_are_lines() {
    assert_eq!(read(WORKBOOK).sheet.as_deref(), Some("Sales"));
    let fault = |name: &str| {
        let dialect = Dialect::default().sheet(name);
        let table = Table::stream(WORKBOOK).with_dialect(dialect);
        table.training(&Options::default()).unwrap_err().to_string()
    };
    assert_has(&fault("other"), "\"oops\" on line 4");
    assert_has(&fault("third"), "the sheets are Sales, Other");
}

#[test]
fn record_batches_are_read_whole_except_for_nested_columns() {
    let rows = || 0..40_000;
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>(rows().map(|_| Some([Some(1)])));
    let waits = DurationMillisecondArray::from_iter_values(rows().map(|row| row * 500));
    let columns: [(_, ArrayRef); 4] = [
        ("x", Arc::new(Float64Array::from_iter_values(rows().map(|row| row as f64 / 4.0)))),
        ("list", Arc::new(lists)),
        ("wait", Arc::new(waits)),
        ("y", Arc::new(Int64Array::from_iter_values(rows().map(|row| row % 3)))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let parts = vec![batch.slice(0, 5), batch.slice(5, 39_995)];
    let records = Table::from_batches(batch.schema(), parts).unwrap();
    assert_has(
        &records.training(&Options::default()).unwrap_err().to_string(),
        "`list` has the type",
    );

    let options = Options::default().drop(["list"]);
    let line = |row| format!("{},,{},{}", row as f64 / 4.0, row as f64 / 2.0, row % 3);
    let expected = read_with(table("x,list,wait,y", 40_000, line), &options).unwrap().data;
    assert!(contents(&records.training(&options).unwrap().data) == contents(&expected));
    assert!(Table::from_batches(batch.schema(), vec![batch.project(&[0]).unwrap()]).is_err());
}

#[test]
fn f32_columns_keep_their_precision() {
    let x: ArrayRef = Arc::new(Float32Array::from(vec![0.1, 0.2]));
    let y: ArrayRef = Arc::new(Float32Array::from(vec![1.5, 2.5]));
    let batch = RecordBatch::try_from_iter([("x", x), ("y", y)]).unwrap();
    let table = Table::from_batches(batch.schema(), vec![batch]).unwrap();
    let data = table.training(&Options::default()).unwrap().data;
    let expected = [vec![0.1_f32, 0.2].into()];
    assert_eq!(data.frame().columns(), expected);
    assert_eq!(table.by_schema(&data.schema(), &[0], None).unwrap().frame.columns(), expected);
}

//! The reader of delimited text. Two bytes choose the options, and the rest is a table to learn
//! from and, after any form feed, another to read by the schema of the first.

#![no_main]

use bosket_data::{Dataset, Notation};
use bosket_fuzz::{cell, stay_on_this_thread};
use bosket_table::{Dialect, Options, Table, TaskKind, Training, cautions};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |input: &[u8]| {
    if let [roles, style, text @ ..] = input {
        read(text, &options(*roles), &dialect(*style));
    }
});

fn options(bits: u8) -> Options {
    let column = |bit: u8, name: &str| (bits >> bit & 1 == 1).then(|| name.to_owned());
    let mut options = Options::new();
    options.header = [None, Some(true), Some(false), None][usize::from(bits & 3)];
    options.task =
        [None, Some(TaskKind::Classify), Some(TaskKind::Regress), None][usize::from(bits >> 2 & 3)];
    (options.target, options.weight) = (column(4, "c1"), column(5, "c2"));
    options.keep.extend(column(6, "c1"));
    options.categorical.extend(column(7, "c2"));
    options
}

fn dialect(bits: u8) -> Dialect {
    let choice = |at: u8| usize::from(bits >> at & 3);
    let mut dialect = Dialect::new();
    dialect.separator = [None, Some(b','), Some(b' '), Some(b'.')][choice(0)];
    dialect.encoding = [None, Some("gbk"), Some("utf-16le"), None][choice(2)].map(String::from);
    let marks = [Notation::DecimalPoint, Notation::DecimalComma];
    let orders = [Notation::DayFirst, Notation::MonthFirst];
    dialect.notations.extend(marks.get(choice(4).wrapping_sub(1)));
    dialect.notations.extend(orders.get(choice(6).wrapping_sub(1)));
    dialect
}

fn read(text: &[u8], options: &Options, dialect: &Dialect) {
    let mut tables = (text.splitn(2, |&byte| byte == 0x0c))
        .map(|text| Table::read(text).unwrap().with_dialect(dialect.clone()));
    let first = tables.next().unwrap();
    let Training { data, has_header, .. } = match first.training(options) {
        Ok(training) => training,
        Err(error) => return drop(error.to_string()),
    };
    cautions(&data).iter().for_each(|caution| drop(caution.to_string()));
    let (schema, all) = (data.schema(), Vec::from_iter(0..data.frame().features().len()));
    let Some(other) = tables.next() else {
        // A table must come out the same when it is read again by its own schema.
        let again = first.labelled(&schema, &all, Some(has_header), options.weight.as_deref());
        return assert_eq!(contents(&again.unwrap().data), contents(&data));
    };
    let carried = [schema.target().to_owned()];
    let batches = other.batches(&schema, &all[1..], options.header, &carried);
    let errors = [
        other.by_schema(&schema, &all, None).err(),
        other.labelled(&schema, &all, options.header, options.weight.as_deref()).err(),
        batches.and_then(|batches| batches.collect::<Result<Vec<_>, _>>()).err(),
    ];
    errors.iter().flatten().for_each(|error| drop(error.to_string()));
}

/// The cells as text, in which one gap equals another. Codes may differ: only training forgets the
/// levels of rows without a target.
fn contents(data: &Dataset<'_>) -> String {
    let cells = |column| Vec::from_iter((0..data.rows()).map(|row| cell(column, row)));
    format!("{:?}", (Vec::from_iter(data.frame().columns().iter().map(cells)), data.target()))
}

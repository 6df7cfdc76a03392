use std::io::{Read, repeat};

use bosket_table::{Limit, Options, Table, TableError};

use crate::{read, read_with, table};

fn limit<T>(result: Result<T, TableError>) -> Option<Limit> {
    if let Err(TableError::TooLarge { limit, .. }) = result { Some(limit) } else { None }
}

#[test]
fn a_row_without_end_is_refused() {
    let endless = Table::stream(b"x,y\n1,".chain(repeat(b'a')));
    assert_eq!(limit(endless.training(&Options::default())), Some(Limit::RowBytes));
}

#[test]
fn cells_columns_and_categories_have_limits() {
    let cell = |bytes| format!("x,n,y\n{},1,a\n", "w".repeat(bytes));
    assert_eq!(read(cell(Limit::CellBytes.most())).data.rows(), 1);
    let defaults = Options::default();
    assert_eq!(
        limit(read_with(cell(Limit::CellBytes.most() + 1), &defaults)),
        Some(Limit::CellBytes)
    );
    let wide = "1,".repeat(Limit::Columns.most()) + "1\n";
    assert_eq!(limit(read_with(wide, &defaults)), Some(Limit::Columns));

    let text = table("name,x,y", Limit::Categories.most() + 1, |row| format!("n{row},1,a"));
    assert_eq!(read(&text).left_out.len(), 1);
    let kept = defaults.keep(["name"]);
    assert_eq!(limit(read_with(text, &kept)), Some(Limit::Categories));
}

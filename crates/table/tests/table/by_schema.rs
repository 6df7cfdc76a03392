use bosket_data::{Feature, Kind, Levels, Schema, Task};
use bosket_table::{Options, Rows, Table, TableError};

use crate::{assert_has, read, read_with, table, values};

fn rows(text: &str, schema: &Schema, needed: &[usize]) -> Result<Rows, TableError> {
    Table::read(text.as_bytes())?.by_schema(schema, needed, None)
}

#[test]
fn only_the_needed_columns_must_be_there_in_any_order() {
    let schema = read("a,b,c,y\n1,2,p,0\n3,4,07,1\n").data.schema();
    let found = rows("c,extra,a\n07,?,5\n8,word,6\n", &schema, &[0, 2]).unwrap();
    assert_eq!(found.frame.columns()[0], vec![5.0, 6.0].into());
    assert_eq!(found.frame.features()[1].levels().unwrap()[..], ["07", "8"]);
    assert_eq!((&found.unseen[0].levels[..], found.unseen[0].rows), (&["8".to_owned()][..], 1));

    let error = |text| rows(text, &schema, &[0, 2]).unwrap_err().to_string();
    assert!(error("b,c\n1,p\n").contains("no column `a`"));
    assert!(error("1,2,p\n").contains("no column `a`"));
    assert!(error("a,c\n1,p\nx,p\n").contains("column `a`, line 3: expected a number"));
    assert!(error("a,a,c\n1,2,p\n").contains("several columns are named `a`"));
    assert_eq!(rows("z\n1\n2\n", &schema, &[]).unwrap().frame.rows(), 2);
}

#[test]
fn unnamed_columns_are_matched_by_place_with_or_without_the_target() {
    let options = Options::default().target("c1");
    let schema = read_with("0,1,2\n1,3,4\n", &options.header(false));
    let schema = schema.unwrap().data.schema();
    for text in ["0,5,6\n", "5,6\n", "c3,c2\n6,5\n"] {
        let frame = rows(text, &schema, &[0, 1]).unwrap().frame;
        assert_eq!(frame.columns(), [vec![5.0].into(), vec![6.0].into()], "{text}");
    }
    assert!(matches!(rows("5\n", &schema, &[0]), Err(TableError::Unmatched { .. })));
}

#[test]
fn unnamed_columns_must_be_laid_out_as_in_the_fit() {
    let options = Options::default().drop(["c1"]).target("c3");
    let schema = read_with("9,1,0,2\n9,3,1,4\n", &options).unwrap().data.schema();
    for text in ["9,5,0,6\n", "9;5;6\n", "9,5,0,6,\n"] {
        let frame = rows(text, &schema, &[0, 1]).unwrap().frame;
        assert_eq!(frame.columns(), [vec![5.0].into(), vec![6.0].into()], "{text}");
    }
    for text in ["5,6\n", "7,9,5,0,6\n"] {
        assert!(matches!(rows(text, &schema, &[0]), Err(TableError::Unmatched { .. })), "{text}");
    }
}

#[test]
fn a_blank_line_in_a_single_column_is_a_row() {
    let schema = read("x,y\n1,0\n").data.schema();
    for text in ["x\n1\n\n3\n\n", "\r\nx\r\n\r\n1\r\n3"] {
        let frame = rows(text, &schema, &[0]).unwrap().frame;
        assert_eq!((frame.rows(), frame.columns()[0].missing()), (3, 1), "{text:?}");
    }
}

#[test]
fn a_level_of_the_schema_is_never_a_missing_marker() {
    let kind = Kind::Categorical(Levels::new(vec!["NA".into(), " EU".into()]).unwrap());
    let schema = Schema::new(vec![Feature::new("region", kind)], "y", Task::Regress).unwrap();
    let found = rows("region\nNA\n EU\n?\n", &schema, &[0]).unwrap();
    assert_eq!((found.frame.columns()[0].missing(), found.unseen.len()), (1, 0));
}

#[test]
fn names_and_levels_match_in_other_spellings_where_only_one_fits() {
    let options = Options::default().categorical(["code"]);
    let text = "Été,ok,code,y\n1,true,1,a\n2,false,2,b\n";
    let schema = read_with(text, &options).unwrap().data.schema();
    let found = rows("Title\nCODE; OK ;E\u{301}TÉ\n2.0;TRUE;7\n", &schema, &[0, 1, 2]).unwrap();
    assert_eq!((found.frame.columns()[0].value(0), found.unseen.len()), (7.0, 0));
    assert_eq!(found.frame.features()[1].levels().unwrap()[..], ["true"]);

    let schema = read("x,X,y\n1,2,a\n").data.schema();
    assert_eq!(rows("X,x\n3,4\n", &schema, &[0]).unwrap().frame.columns()[0].value(0), 4.0);
    assert_has(&rows("X,z\n3,4\n", &schema, &[0]).unwrap_err().to_string(), "no column `x`");
}

#[test]
fn a_new_table_is_read_in_its_own_notation_or_else_in_that_of_the_fit() {
    let schema = read("when;x;y\n25/03/2020;1,5;a\n26/03/2020;2,5;b\n").data.schema();
    let month_and_x = |text| {
        let frame = rows(text, &schema, &[2, 3]).map_err(|error| error.to_string())?.frame;
        Ok::<_, String>([0, 1].map(|at| frame.columns()[at].value(0)))
    };
    assert_eq!(month_and_x("when;x\n03/04/2020;1,234\n"), Ok([4.0, 1.234]));
    assert_eq!(month_and_x("when;x\n03/04/2020;1.234\n"), Ok([4.0, 1234.0]));
    assert_eq!(month_and_x("when,x\n03/04/2020,1.234\n3/14/2020,2.5\n"), Ok([3.0, 1.234]));
    assert_eq!(month_and_x("x\twhen\n7\t2020-05-01\n"), Ok([5.0, 7.0]));
    assert_has(&month_and_x("when,x\n2020-05-01,1.234\n").unwrap_err(), "`x`, line 2");
    assert_has(&month_and_x("when,x\n43904,1\n").unwrap_err(), "expected a date");
}

#[test]
fn bare_separators_are_a_row_only_amid_the_data() {
    let schema = read("a,b,y\n1,2,0\n").data.schema();
    let frame = rows("a,b\n1,2\n,\n\n3,4\n,\n,\n", &schema, &[0]).unwrap().frame;
    assert_eq!(values(&frame.columns()[0]), [Some(1.0), None, Some(3.0)]);
    assert_eq!(rows("a\n1\n\"\"\n", &schema, &[0]).unwrap().frame.rows(), 2);
    let long = format!("a,b\n1,2\n{}3,4\n,\n", ",\n".repeat(200_000));
    assert_eq!(rows(&long, &schema, &[0]).unwrap().frame.rows(), 200_002);
}

#[test]
fn batches_wait_for_the_last_row_to_settle_the_first() {
    let schema = read("x,y\n1.5,0\n").data.schema();
    let count = 100_000;
    let line = |row| format!("{};{row:030}", if row + 1 < count { "1.234" } else { "0,5" });
    let text = std::io::Cursor::new(table("x;ID", count, line));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let batches = pool.install(|| {
        let batches = Table::stream(text).batches(&schema, &[0], None, &["id".into()]).unwrap();
        assert_eq!(batches.carried(), ["ID"]);
        Vec::from_iter(batches.map(Result::unwrap))
    });
    assert!(batches.len() > 2);
    assert_eq!(batches[0].frame.columns()[0].value(0), 1234.0);
    let ids = batches.iter().flat_map(|rows| rows.carried[0].iter().cloned());
    assert!(ids.eq((0..count).map(|row| format!("{row:030}"))));
}

#[test]
fn the_header_is_the_row_with_most_names_however_empty_it_is() {
    for text in [
        "size,7,y\n7,1,a,,\n8,2,b,,\n",
        "size,7,y,,,\n7,1,a,4,5,6\n8,2,b,4,5,6\n",
        "Sales\nsize,7,y,,,\n7,1,a,4,5,6\n8,2,b,4,5,6\n",
        "size\nsize,7,y\n7,1,a\n8,2,b\n",
    ] {
        let schema = read("size,7,y\n1,2,a\n").data.schema();
        let rows = Table::read(text.as_bytes()).unwrap().by_schema(&schema, &[0, 1], None).unwrap();
        let columns = Vec::from_iter(rows.frame.columns().iter().map(values));
        assert_eq!(columns, [[Some(7.0), Some(8.0)], [Some(1.0), Some(2.0)]], "{text}");
    }
}

#[test]
fn without_a_header_a_title_is_skipped_even_if_it_spells_a_name() {
    let text = "c2\n1,5,a\n2,6,b\n";
    let (schema, table) = (read(text).data.schema(), Table::read(text.as_bytes()).unwrap());
    let rows = table.by_schema(&schema, &[1], Some(false)).unwrap();
    assert_eq!(values(&rows.frame.columns()[0]), [Some(5.0), Some(6.0)]);
}

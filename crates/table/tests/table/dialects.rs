use bosket_table::{Dialect, Options, Table};

use crate::{assert_has, contents, error, names, read, read_with};

const CLEAN: &str = "size,town,y\n1.5,Gént,a\n-2,New York,b\n1200,Lille,a\n";

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let clean = read(CLEAN).data;
    let mut forms = Vec::from_iter([";", "\t", "|", ", ", " ; "].map(|s| CLEAN.replace(',', s)));
    forms.extend(
        ["\r\n", "\r", "\n\n", ",\n", ",,\r\n", "\n,,\n", "\n  \n"].map(|e| CLEAN.replace('\n', e)),
    );
    let tops =
        ["\u{feff}", "\n\n", "sep=,\n", "Sales\n", "Sales,,\n,,\n", "# a\n# b\n# c\n# d\n# e\n"];
    forms.extend(tops.map(|top| format!("{top}{CLEAN}")));
    forms.extend([
        CLEAN.trim_end().into(),
        CLEAN.replace(',', ";").replace('.', ","),
        format!("Sales, 2020\nsep\n{}", CLEAN.replace(',', ";")),
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        CLEAN.replace("1.5", "\"1,5\""),
        CLEAN.replace(",Lille", ", \"Lille\""),
        CLEAN.replace('é', "e\u{301}"),
        CLEAN.replace("size", "#\"size\""),
        CLEAN.replacen('\n', ",\n", 1),
        CLEAN.replace('\n', ",\n").replacen(",\n", "\n", 1),
        format!(",{}", CLEAN.trim_end().replace('\n', "\n,")),
        "\"\",size,town,y\n\"3\",1.5,Gént,a\n\"8\",-2,New York,b\n\"5\",1200,Lille,a\n".into(),
        "size,town,y\n1,1.5,Gént,a\n2,-2,New York,b\n3,1200,Lille,a\n".into(),
    ]);
    for form in forms {
        let found = read_with(&form, &Options::default());
        let found = found.unwrap_or_else(|error| panic!("{form:?}: {error}")).data;
        assert_eq!(contents(&found), contents(&clean), "{form:?}");
    }
}

#[test]
fn a_row_that_could_be_data_is_never_a_title() {
    for (text, rows) in [("1,,,0\n2,3,4,1\n5,6,7,0\n", 3), ("1,5;2,5\n3,5;4,5\n", 2)] {
        let training = read(text);
        assert_eq!((training.data.rows(), training.titles), (rows, 0), "{text}");
    }
    let options = Options::default().target("y");
    let grouped = read_with(format!("Home,Home,Result\n{CLEAN}"), &options).unwrap();
    assert_eq!((names(&grouped), grouped.titles), (vec!["size", "town"], 1));
}

#[test]
fn text_is_decoded_as_its_mark_or_the_user_says() {
    let clean = read(CLEAN).data;
    let marked = format!("\u{feff}{CLEAN}");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(Vec::from_iter(marked.encode_utf16().flat_map(order))).data, clean);
    }
    let decoded = |bytes: &[u8], encoding: &str| {
        let dialect = Dialect::default().encoding(encoding);
        Table::read(bytes).unwrap().with_dialect(dialect).training(&Options::default())
    };
    let latin = Vec::from_iter(CLEAN.chars().map(|c| c as u8));
    assert_eq!(decoded(&latin, "windows-1252").unwrap().data, clean);
    assert_eq!(names(&decoded(b"\xb9\xcf,y\n1,a\n", "gbk").unwrap()), ["瓜"]);
    assert_has(&decoded(b"x,y\n1,\x81\n", "gbk").unwrap_err().to_string(), "line 2 is not GBK");
    assert_has(&decoded(&latin, "morse").unwrap_err().to_string(), "no encoding `morse`");
    assert_has(&error(b"x\0,\0y\0\n\x001\0,\0a\0", Options::default()), "line 1 is not UTF-8");
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    let text = "a,a,,a_1,Y\n1,2,3,4,0\n";
    assert_eq!(names(&read(text)), ["a_1_", "a_2", "c3", "a_1"]);
    let target = |name: &str| Options::default().target(name);
    assert_eq!(read_with(text, &target(" y ")).unwrap().data.target().name(), "Y");
    assert_has(&error(text, target("a")), "told apart as a_1_, a_2");
    let options = Options::default().drop(["p,q", "R,s"]);
    assert_eq!(names(&read_with("\"p,q\",p,r,s,y\n1,2,3,4,0\n", &options).unwrap()), ["p"]);
}

#[test]
fn what_is_not_a_row_of_the_table_is_named() {
    let cases = [
        ("\nSource: a survey\n", "line 6: expected 3 cells, found only \"Source: a survey\""),
        ("Total,,3\n", "line 5: the footer \"Total\" sums up"),
        ("size,town,y\n4,Bern,a\n", "line 5 repeats the header"),
        ("4,Bern\n", "line 5: expected 3 cells, found 2"),
        ("4,\"5 inch,a\n5,\"6 inch,b\n", "line 5: a quote"),
    ];
    for (end, expected) in cases {
        assert_has(&error(format!("{CLEAN}{end}"), Options::default()), expected);
    }
    assert_eq!(read("sex,y\nMale,1\nTotal,2\nMale,3\nTotal,4\n").data.rows(), 4);
}

#[test]
fn only_an_ordinary_character_separates() {
    for byte in [b'"', b'\n', b'\r', 0xc3] {
        let table = Table::read(CLEAN.as_bytes()).unwrap();
        let read =
            table.with_dialect(Dialect::default().separator(byte)).training(&Options::default());
        assert_has(&read.unwrap_err().to_string(), "a separator must be");
    }
}

#[test]
fn spaces_before_a_quote_change_nothing() {
    let clean = "\"x,1\",\"n\",y\n\"a,b\",1,\"say \"\"hi\"\", \"\"ho\"\"\"\n\"c\n \",2,5\" nail\n";
    let padded = "  \"x,1\", \"n\", y\n \"a,b\", 1,   \"say \"\"hi\"\", \"\"ho\"\"\" \n \"c\n \", 2, 5\" nail\n";
    assert_eq!(read(padded).data, read(clean).data);
    let classes = read(padded).data.target().task().classes().unwrap().to_vec();
    assert_eq!(classes, ["5\" nail", "say \"hi\", \"ho\""]);
    assert_eq!(read("x, y\n1, \"a,b\"\n").data, read("x,y\n1,\"a,b\"\n").data);
    assert_has(&error("x, y\n1, a\n2, \"b\n", Options::default()), "line 3: a quote");
}

#[test]
fn footers_of_averages_are_told_from_data() {
    let above = "firm;year;x;y\nEni;2020;1;10\nBP;2020;2;30\nShell;2020;4;40\n";
    for (end, footer) in [
        ("Average;2020;2.3;27\n", "line 5: the footer \"Average\""),
        ("Total;2020;2,33;26,67\n", "line 5: the footer \"Total\""),
        ("Total;8080;7;80\nMean:;2020;2.3;27\n", "line 5: the footer \"Total\""),
        ("Average;2020;2;20\nAverage;2020;1;5\nSum;0;10;105\n", "line 7: the footer \"Sum\""),
    ] {
        assert_has(&error(format!("{above}{end}"), Options::default()), footer);
    }
    for data in ["Total;2020;3;20\n", "Average;2020;2;90\n"] {
        assert_eq!(read(format!("{above}{data}")).data.rows(), 4);
    }
}

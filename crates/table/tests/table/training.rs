use std::fmt::Write as _;
use std::io::Write as _;

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_table::{Options, TaskKind};

use crate::{contents, error, read, read_with};

fn classes(labels: impl IntoIterator<Item: ToString>) -> Option<Vec<String>> {
    let rows = labels.into_iter().map(|label| format!("0,{}\n", label.to_string()));
    let data = read(format!("x,y\n{}", String::from_iter(rows))).data;
    data.target().task().classes().map(<[_]>::to_vec)
}

#[test]
fn the_header_is_guessed() {
    for text in ["a,b\n1,2\n", "sky,play\nsun,no\nrain,no\n", "2019,y\n5,1.5\n", "0,1,2\n5,3,1\n"] {
        assert!(read(text).has_header, "{text}");
    }
    for text in ["1,2\n3,4\n", "high,no\nhigh,yes\nlow,no\n", "Ann,3,a\nBo,4,b\n", "?,1\n2,0\n"] {
        assert!(!read(text).has_header, "{text}");
    }
    assert_eq!(read("1,2\n3,4\n").data.target().name(), "c2");
    let named = Options::default().target("y");
    assert!(read_with("2019,y\n5,a\n", &named).unwrap().has_header);
}

#[test]
fn the_task_follows_the_target() {
    assert_eq!(classes(["b", "a"]).unwrap(), ["a", "b"]);
    assert_eq!(classes(["10", "9", "-1", "9.0", "07"]).unwrap(), ["-1", "07", "9", "10"]);
    assert_eq!(classes(["9007199254740992", "9007199254740993"]).unwrap().len(), 2);
    assert_eq!(classes(1..=20).unwrap().len(), 20);
    assert_eq!(classes(1..=21), None);
    assert_eq!(classes([1.0, 2.5]), None);
    assert_eq!(classes((0..500).map(|row| row / 20)), None);
}

#[test]
fn markers_are_missing_and_none_is_a_category() {
    let rows =
        ["", "?", "NA", "N/A", "NaN", "null", "#DIV/0!", " "].map(|m| format!("{m},{m},1\n"));
    let data = read(format!("n,t,y\ninf,None,0\n{}", rows.concat())).data;
    assert!(data.frame().columns().iter().all(|column| column.missing() == rows.len()));
    assert_eq!(data.frame().columns()[0].value(0), f64::INFINITY);
    assert_eq!(data.frame().features()[1].levels().unwrap()[..], ["None"]);
}

#[test]
fn options_give_columns_their_roles() {
    let options =
        Options::default().weight("w").task(TaskKind::Regress).drop(["id"]).categorical(["zip"]);
    let text = "id,zip,void,y,w\n1,01,,5,2\n2,99,,,\n3,1,,6,0.5\n";
    let training = read_with(text, &options).unwrap();
    let frame = Frame::new([("zip", Column::categorical([Some("01"), Some("1")]))]).unwrap();
    let expected = Dataset::new(frame, Target::numbers("y", [5.0, 6.0])).unwrap();
    assert_eq!(contents(&training.data), contents(&expected.with_weights([2.0, 0.5]).unwrap()));
    assert_eq!((training.without_target, &*training.left_out[0].column), (1, "void"));
    let kept = read_with(text, &options.keep(["void"])).unwrap();
    assert_eq!(kept.data.frame().features().len(), 2);
}

#[test]
fn a_table_of_many_chunks_is_read_whole_however_it_was_saved() {
    let rows = 0..60_000;
    let notes = ["Paris, TX", "12:30", "say \"hi\"", "a\nb", "\n"];
    let late = |row: usize| if row < 30_000 { format!("0{}", row % 2) } else { format!("w{row}") };
    let frame = Frame::new([
        ("x", Vec::from_iter(rows.clone().map(|row| row as f64 / 7.0)).into()),
        ("note", Column::categorical(rows.clone().map(|row| Some(notes[row % 5])))),
        ("late", Column::categorical(rows.clone().map(|row| Some(late(row))))),
    ]);
    let target = Target::classes("y", rows.clone().map(|row| row % 11));
    let expected = Dataset::new(frame.unwrap(), target).unwrap();
    for end in ["\n", "\r\n", "\r", "\n\n"] {
        let mut text = format!("\u{feff}\"x\",note,late,y{end}");
        for row in rows.clone() {
            let note = notes[row % 5].replace('"', "\"\"");
            write!(text, "{},\"{note}\",{},{}{end}", row as f64 / 7.0, late(row), row % 11)
                .unwrap();
        }
        let kept = Options::default().keep(["late"]);
        assert!(contents(&read_with(&text, &kept).unwrap().data) == contents(&expected), "{end:?}");
        let ragged = error(format!("{text}1,2"), Options::default());
        let line = 60_001 * if end == "\n\n" { 2 } else { 1 } + 24_001;
        assert!(ragged.starts_with(&format!("line {line}:")), "{ragged}");
    }
}

#[test]
fn gzip_is_known_by_its_contents() {
    let zip = |text: &str| {
        let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipper.write_all(text.as_bytes()).unwrap();
        zipper.finish().unwrap()
    };
    let zipped = [zip("x,y\n1,a\n"), zip("2,b\n")].concat();
    assert_eq!(read(&zipped).data, read("x,y\n1,a\n2,b\n").data);
    assert!(read_with(&zipped[..zipped.len() - 5], &Options::default()).is_err());
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let plain: [(&[u8], _); 9] = [
        (b"", "no rows"),
        (b"x,y\n", "no rows"),
        (b"x y\n1 2\n", "no commas"),
        (b"x,y\n1,\n", "`y` has no values"),
        (
            b"x,y\n1,2\n3,4,\n5,6\n",
            "line 3: expected 2 cells, found 3; it ends in a spare separator",
        ),
        (b"x,y\n1,a\n2,\"b\n3,c\n", "line 3: a quote"),
        (b"x,y\n1,caf\xe9\n", "line 2 is not UTF-8"),
        (b"x,y\n1,\n1,0.5\n2,inf\n", "column `y`, line 4: expected a finite number"),
        (b"x,y\n1,a\n2,a\noops,b\n4,b\n", "`x` holds mostly numbers, but also \"oops\" on line 4"),
    ];
    for (text, expected) in plain {
        let message = error(text, Options::default());
        assert!(message.contains(expected), "{message}");
    }
    let text = "w,x,y\n1,1,a\n-1,2,b\n";
    let [mut unknown, mut weighted, mut regress, mut clash] = [(); 4].map(|_| Options::default());
    unknown.target = Some("z".into());
    assert_eq!(error(text, unknown), "there is no column `z`; the columns are w, x, y");
    weighted.weight = Some("w".into());
    assert!(error(text, weighted).contains("column `w`, line 3: expected a finite weight"));
    regress.task = Some(TaskKind::Regress);
    assert_eq!(error(text, regress), "column `y`, line 2: expected a number, found \"a\"");
    (clash.target, clash.drop) = (Some("y".into()), vec!["y".into()]);
    assert_eq!(error(text, clash), "column `y` cannot be both the target and dropped");
}

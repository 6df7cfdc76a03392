use bosket_table::{Caution, Options, Reason, Table, Training, cautions};

use crate::{assert_has, error, names, read, read_with, table};

/// A number that has nothing to do with the row's place, nor with that for another `salt`.
fn noise(row: usize, salt: u64) -> usize {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(row as u64 + (salt << 32)))) >> 40) as usize
}

fn reasons(training: &Training) -> Vec<(&str, Reason)> {
    training.left_out.iter().map(|out| (&*out.column, out.reason)).collect()
}

/// The reason for excluding the first column, which has this name and these values.
fn get_exclusion_reason(name: &str, values: impl IntoIterator<Item = usize>) -> Option<Reason> {
    let values = Vec::from_iter(values);
    let format_row = |row: usize| format!("{},{},{}", values[row], row % 7, ["a", "b"][row % 2]);
    let training = read(table(&format!("{name},other,y"), values.len(), format_row));
    training.left_out.first().map(|excluded| excluded.reason)
}

#[test]
fn excludes_identifiers_with_deleted_rows_or_in_any_order() {
    for name in ["id", "patient"] {
        assert_eq!(get_exclusion_reason(name, 1..=200), Some(Reason::RowCounter));
        assert_eq!(get_exclusion_reason(name, 892..=1309), Some(Reason::RowCounter));
        assert_eq!(get_exclusion_reason(name, 5001..=5040), Some(Reason::RowCounter));
        let expected = Some(Reason::Identifier);
        assert_eq!(get_exclusion_reason(name, (1..=200).filter(|&id| id != 77)), expected);
        assert_eq!(get_exclusion_reason(name, (1..=200).rev()), expected);
        assert_eq!(get_exclusion_reason(name, (0..200).map(|row| row * 73 % 200 + 1)), expected);
    }
    for name in ["ID", "customer_id", "PassengerId", "id cliente"] {
        let sparse_keys = (0..50).map(|row| row * 7919 % 10_007);
        assert_eq!(get_exclusion_reason(name, sparse_keys), Some(Reason::Identifier), "{name}");
    }
    // The first column of the 17-row watermelon dataset.
    assert_eq!(get_exclusion_reason("编号", 1..=17), Some(Reason::RowCounter));
}

#[test]
fn retains_measurements_with_one_row_for_each_value() {
    let ranges = [
        ("age", 18..=99),
        ("Alter", 18..=99),
        ("age_years", 0..=99),
        ("month", 1..=12),
        ("season", 1950..=2020),
        ("x", 1..=20),
        ("dose", 1..=9),
    ];
    for (name, range) in ranges {
        assert_eq!(get_exclusion_reason(name, range), None, "{name}");
    }
    assert_eq!(get_exclusion_reason("paid", (0..50).map(|row| row * 7919 % 10_007)), None);
    assert_eq!(get_exclusion_reason("store_id", (0..200).map(|row| row / 2)), None);
}

#[test]
fn retains_an_identifier_that_is_requested_or_the_only_feature() {
    let text =
        table("x,n,y", 30, |row| format!("{},{},{}", row % 7, row + 1, ["a", "b", ""][row % 3]));
    assert_eq!(reasons(&read(&text)), [("n", Reason::RowCounter)]);
    assert_eq!(names(&read_with(&text, &Options::default().keep(["n"])).unwrap()), ["x", "n"]);
    assert_eq!(names(&read_with(&text, &Options::default().drop(["x"])).unwrap()), ["n"]);
}

#[test]
fn excludes_unique_text_and_retains_many_categories_whatever_the_target() {
    let format_row = |row| format!("p{row},s{},{}", row % 2000, noise(row, 1) % 2);
    let training = read(table("name,store,y", 6000, format_row));
    assert_eq!(reasons(&training), [("name", Reason::MostlyUnique)]);
    assert_eq!(training.data.frame().features()[0].levels().unwrap().len(), 2000);
}

#[test]
fn bulky_text_is_judged_as_short_text_is() {
    let line = |row| format!("a{row:0400},b{:0400},{}", row / 3, row / 3 % 2);
    let training = read(table("remark,group,y", 30_000, line));
    assert_eq!(reasons(&training), [("remark", Reason::MostlyUnique)]);
    assert_eq!(training.data.frame().features()[0].levels().unwrap().len(), 10_000);
}

#[test]
fn words_never_turn_numbers_into_categories_silently() {
    let with = |word: fn(usize) -> Option<String>| {
        table("x,y", 1000, |row| word(row).unwrap_or((row * 3).to_string()) + ",a")
    };
    let typo = with(|row| (row == 700).then(|| "1O".into()));
    assert_has(&error(typo, Options::default()), "\"1O\" on line 702");
    let marker = with(|row| (row < 400).then(|| "unknown".into()));
    assert_has(&error(marker, Options::default()), "\"unknown\" on line 2");

    let remarks = with(|row| (row % 20 == 9).then(|| format!("about {row}")));
    let training = read(&remarks);
    assert_eq!((training.remarks[0].rows, training.remarks[0].first.line), (50, 11));
    let again = Table::read(remarks.as_bytes()).unwrap();
    let again = again.by_schema(&training.data.schema(), &[0], None).unwrap();
    assert_eq!(again.frame.columns()[0].missing(), 50);
}

#[test]
fn a_column_that_starts_empty_gets_the_type_of_the_rest() {
    let late = |rest: fn(usize) -> String| {
        read(table("x,y", 900, |row| if row < 300 { String::new() } else { rest(row) } + ",a"))
    };
    assert_eq!(names(&late(|row| format!("{}-01-02", 1500 + row))).len(), 3);
    let text = late(|row| if row < 310 { format!("{row}-Jan-20") } else { "w".into() });
    assert_eq!(text.data.frame().columns()[0].missing(), 300);
    let mostly_text =
        late(|row| if row < 310 { format!("2020-01-{}", row - 290) } else { "w".into() });
    assert_eq!(mostly_text.data.frame().features()[0].levels().unwrap().len(), 11);
}

#[test]
fn a_column_that_gives_the_target_away_is_pointed_out() {
    // The rows are sorted by their target, which must not count for any column.
    for target in [|row| row / 100, |row| row * row] as [fn(usize) -> usize; 2] {
        let line = |row: usize| {
            let (near, tag) = (row + noise(row, 1) % 150, noise(row, 2) % 3);
            format!("{},band {},{near},t{tag},1,{}", row * 2, row / 10, target(row))
        };
        let found = cautions(&read(table("copy,band,near,tag,same,y", 300, line)).data);
        assert_eq!(found, ["copy", "band"].map(|column| Caution::Giveaway(column.into())));
    }
}

#[test]
fn suspect_categories_are_pointed_out() {
    let found =
        cautions(&read("town,mass,y\nBern,1 kg,a\nbern,2 kg,b\nOslo,3 kg,a\nOslo,4 kg,b\n").data);
    assert_has(&found[0].to_string(), "only in letter case, such as \"Bern\" and \"bern\"");
    assert_eq!(found[1..], [Caution::Unit { column: "mass".into(), unit: "kg".into() }]);
}

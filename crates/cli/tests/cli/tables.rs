use crate::scratch::{Scratch, assert_has, text};

/// Sixty days, on which the shop is open unless it is a weekend.
fn days() -> String {
    let line = |row: usize| {
        let (month, day) = if row < 31 { (1, row + 1) } else { (2, row - 30) };
        format!("{row};{day}/{month}/2024;{},5;Ann {row};{}\n", row % 4, ["yes", "no"][row % 7 / 5])
    };
    format!("Opening days\nn;when;rain;who;open\n{}", String::from_iter((0..60).map(line)))
}

#[test]
fn each_decision_has_a_line_and_the_model_remembers_them() {
    let (scratch, screen) = Scratch::fitted(&days(), "");
    for part in [
        "Skipped:  1 title row",
        "Left out: n (row counter); who (mostly unique)",
        "Dates:    when (day first)",
        "Decimal commas: rain",
        "when (weekday) is Saturday to Sunday",
    ] {
        assert_has(&screen, part);
    }
    scratch.write("new.csv", "WHEN,key\n02/03/2024,007\n01/03/2024,=A1\n04/03/2024,-5\n");
    let predicted = scratch.warned("predict m new.csv --id key").0;
    assert_eq!(predicted, "prediction,key\nno,007\nyes,'=A1\nyes,-5\n");
}

#[test]
fn an_error_names_the_option_that_gets_past_it() {
    let scratch = Scratch::new();
    let cases: [(&[u8], _, _); 5] = [
        (b"x,y\n1,caf\xe9\n", "--encoding, such as gbk, windows-1252", "--encoding windows-1252"),
        (b"x;y\n1,234;a\n", "--decimal comma", "--decimal comma"),
        (b"x,y\n03/04/2020,a\n", "--dates day-first", "--dates month-first"),
        (b"x,y\n1/14/60,a\n", "--century-start 1930", "--century-start 1930"),
        (b"x:y\n1:a\n", "--separator", "--separator :"),
    ];
    for (table, hint, option) in cases {
        scratch.write("t.csv", table);
        scratch.fails("fit t.csv", 1, hint);
        assert_eq!(scratch.json(&format!("fit t.csv {option}"))["rows"], 1);
    }
    scratch.fails("fit t.csv --encoding morse", 2, "no encoding `morse`");
}

#[test]
fn saved_model_applies_century_start_to_new_rows() {
    let births = "born,y\n1/14/45,old\n1/14/55,old\n1/14/85,young\n1/14/99,young\n";
    let (scratch, _) = Scratch::fitted(births, "--century-start 1930");
    scratch.write("new.csv", "born\n1/14/35\n1/14/60\n1/14/02\n");
    assert_eq!(scratch.run("predict m new.csv"), "prediction\nold\nold\nyoung\n");
}

#[test]
fn a_fit_that_is_worth_little_gets_a_warning() {
    let scratch = Scratch::new();
    let rows = (0..80).map(|row| format!("{},{},{}\n", row % 3, ["p", "q"][row % 2], row % 2));
    scratch.write("t.csv", format!("x,copy,y\n{}", String::from_iter(rows)));
    for command in ["fit", "cv"] {
        let warnings = |options| scratch.warned(&format!("{command} {options}")).1;
        assert_has(&warnings("t.csv"), "column `copy` all but gives the target away");
        assert_has(&warnings("t.csv --drop copy"), "does not beat the baseline");
        assert_eq!(warnings("fixtures/car.data"), "");
    }
}

#[test]
fn a_late_fault_leaves_the_old_predictions_alone() {
    let (scratch, _) = Scratch::fitted("x,y\n1,a\n2,b\n", "");
    let rows = "x,pad\n".to_owned() + &format!("2,{}\n", "-".repeat(50)).repeat(60_000);
    let done = scratch.command("predict m - --threads 1").write_stdin(&*rows).assert().success();
    assert!(text(&done.get_output().stdout) == "prediction\n".to_owned() + &"b\n".repeat(60_000));
    scratch.write("new.csv", rows + "oops,\n");
    scratch.write("out.csv", "old");
    scratch.fails("predict m new.csv --threads 1 -o out.csv", 1, "line 60002: expected a number");
    assert_eq!(scratch.read("out.csv"), b"old");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Scratch::new().run(&format!("completions {shell}"));
        ["encoding", "max-depth"].iter().for_each(|option| assert_has(&script, option));
    }
}

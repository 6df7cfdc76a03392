//! Tables that could be taken for something else, and output that could mislead.

use serde_json::json;

use crate::scratch::{Scratch, assert_has};

fn with_table(table: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t.csv", table);
    scratch
}

fn report(table: &str, options: &str) -> serde_json::Value {
    with_table(table).json(&format!("fit t.csv --prune none {options}"))
}

#[test]
fn a_column_must_keep_its_unit() {
    for (fitted, given, fault) in [
        ("#%", "#", Some("plain numbers, but the model was fitted to percentages")),
        ("#", "#%", Some("percentages, but the model was fitted to plain numbers")),
        ("$#", "¥#", Some("amounts in ¥, but the model was fitted to amounts in $")),
        ("$#", "R$#", Some("amounts in R$")),
        ("#%", "#%", None),
        ("$#", "#", None),
        ("#", "# €", None),
    ] {
        let rows = [("10", "a"), ("20", "a"), ("70", "b"), ("80", "b")];
        let rows = rows.map(|(x, y)| format!("{},{y}\n", fitted.replace('#', x)));
        let (scratch, _) = Scratch::fitted(&format!("x,y\n{}", rows.concat()), "");
        scratch.write("t.csv", format!("x\n0\n{}\n", given.replace('#', "80")));
        match fault {
            Some(fault) => scratch.fails("predict m t.csv", 1, &format!("`x` holds {fault}")),
            None => assert_eq!(scratch.run("predict m t.csv"), "prediction\na\nb\n"),
        }
    }
    let (scratch, _) = Scratch::fitted("x,y\n1,1.5%\n2,2.5%\n", "");
    scratch.write("t.csv", "x,y\n1,0.015\n2,0.025\n");
    scratch.fails("evaluate m t.csv", 1, "`y` holds plain numbers");
}

#[test]
fn a_model_without_recorded_units_rejects_percentages() {
    let (scratch, _) = Scratch::fitted("x,y\n10,a\n80,b\n", "");
    let mut model = scratch.json("show m");
    assert_eq!(model["model"]["layout"].take()["units"], json!([["x", "plain"]]));
    scratch.write("bare.json", model.to_string());
    scratch.write("t.csv", "x\n10%\n80%\n");
    scratch.fails("predict bare.json t.csv", 1, "`x` holds percentages");
    scratch.write("t.csv", "x\n$10\n$80\n");
    assert_eq!(scratch.run("predict bare.json t.csv"), "prediction\na\nb\n");
}

#[test]
fn the_decimal_mark_decides_the_task() {
    let commas = "x;y\n1;1,500\n2;2,250\n3;3,125\n";
    assert_eq!(report(commas, "--decimal comma")["task"], "regression");
    assert_eq!(report(commas, "--decimal point")["task"], "classification");
    assert_eq!(report(&commas.replace(',', "."), "--decimal comma")["task"], "classification");
    with_table(commas).fails("fit t.csv", 1, "\"1,500\" is ambiguous");
}

#[test]
fn a_dash_among_numeric_classes_is_no_class() {
    let table = "x,y\n1,1\n2,2\n3,-\n4,1\n";
    assert_eq!(report(table, "")["classes"], json!(["1", "2"]));
    assert_eq!(report(table, "")["rows_without_target"], 1);
    assert_eq!(report("x,y\n1,+\n2,-\n", "")["classes"], json!(["+", "-"]));
    let (scratch, _) = Scratch::fitted(table, "");
    let (scores, _) = scratch.warned("evaluate m train.csv --json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&scores).unwrap()["rows"], 3);
}

#[test]
fn only_spellings_of_a_whole_number_are_one_label() {
    let classes = &report("x,y\n1,1.1\n2,1.10\n3,2\n4,2.0\n", "--task classify")["classes"];
    assert_eq!(*classes, json!(["1.1", "1.10", "2"]));
    let (scratch, _) = Scratch::fitted("x,y\n1.1,a\n2,b\n", "--categorical x");
    scratch.write("t.csv", "x\n1.10\n2.0\n");
    assert_has(&scratch.warned("predict m t.csv").1, "in 1 row, taken as missing: \"1.10\"");
}

#[test]
fn a_model_without_a_split_gets_a_warning() {
    let warnings =
        |options| Scratch::new().warned(&format!("fit fixtures/weather.csv {options}")).1;
    assert_has(&warnings("--learner boost"), "one answer; try a smaller --min-samples-leaf");
    assert_has(&warnings("--learner forest --min-samples-leaf 14"), "has no split");
    assert!(!warnings("--learner boost --min-samples-leaf 1").contains("has no split"));
}

#[test]
fn years_can_be_names() {
    for (table, is_header) in [
        ("country,2018,2019\nPeru,1.5,2.5\nChad,3.5,4.5\n", true),
        ("2020,2000,1960\n5,6,7\n8,9,10\n", true),
        ("Ann,2018,2019\nBob,2001,2007\nCy,1999,2003\n", false),
        ("Ann,1850,2000\nBob,700,950\nCy,3100,4000\n", false),
    ] {
        assert_eq!(report(table, "")["header"], is_header, "{table}");
    }
}

#[test]
fn a_last_row_named_total_is_data_unless_it_sums_up() {
    let above = "firm,x,y\nShell,1.5,a\nEni,2,a\n";
    let (scratch, _) = Scratch::fitted(&format!("{above}Total,5,b\n"), "--drop firm");
    assert_eq!(scratch.run("predict m train.csv"), "prediction\na\na\nb\n");
    for last in ["Total,3.5,b", "Total,1.75,"] {
        with_table(&format!("{above}{last}\n")).fails("fit t.csv", 1, "if it is data, move it up");
    }
}

#[test]
fn negative_numbers_stay_numbers() {
    let (scratch, _) = Scratch::fitted("x,y\n1,a\n2,b\n", "");
    scratch.write("t.csv", "x;id\n1;-5%\n1;-1,5\n1;-$2M\n1;-1+2\n1;-R$5\n");
    let lines = "prediction,id\na,-5%\na,\"-1,5\"\na,-$2M\na,'-1+2\na,'-R$5\n";
    assert_eq!(scratch.warned("predict m t.csv --id id").0, lines);
}

#[test]
fn errors_name_what_would_help() {
    let (scratch, _) = Scratch::fitted("x,y\n1,a\n2,b\n", "");
    scratch.fails("show m -o tree.png", 2, "text, rules, svg, dot, html, json, notes");
    assert!(!scratch.path("tree.png").exists());
    scratch.run("show m -o tree.txt");
    assert_eq!(scratch.read("tree.txt"), scratch.run("show m").as_bytes());
    with_table("x,y\n1,1\n2,2\n3,1\n4,oops\n").fails("fit t.csv", 1, "pass --task classify");
    let uneven = with_table("x,w,y\n1,1e300,1.5\n2,1,2.5\n3,1,3.5\n4,1,4.5\n");
    uneven.fails("fit t.csv --weight w", 1, "the weights");
}

#[test]
fn a_wide_root_fits_the_screen() {
    let rows = String::from_iter((0..100).map(|row| format!("v{row},{}\n", row % 2)));
    let (_, screen) = Scratch::fitted(
        &format!("x,y\n{rows}"),
        "--learner id3 --keep x --category-smoothing false",
    );
    assert_eq!(screen.matches('→').count(), 30);
    assert_has(&screen, "… 70 more branches");
    assert_has(&screen, "see it all with: bosket show m");
}

#[test]
fn a_class_weight_finds_its_number_in_any_spelling() {
    for (written, given) in [("1.0", "1"), ("1", "1.0")] {
        let table = format!("x,y\n5,0\n5,0\n5,{written}\n");
        let (scratch, _) = Scratch::fitted(&table, &format!("--class-weight {given}=3"));
        scratch.write("t.csv", "x\n5\n");
        assert_has(&scratch.run("predict m t.csv --proba"), &format!("\n{written},0.4,0.6\n"));
    }
}

use crate::scratch::{Scratch, assert_has, text};

fn predict(scratch: &Scratch, rows: &str) -> String {
    scratch.write("new.csv", rows);
    scratch.run("predict m new.csv")
}

#[test]
fn columns_are_matched_by_name() {
    let (scratch, _) = Scratch::fitted("a,b,same,y\n0,0,1,p\n0,1,1,q\n1,0,1,r\n1,1,1,s\n", "");
    assert_eq!(predict(&scratch, "b,other,a\n1,x,0\n0,x,1\n"), "prediction\nq\nr\n");
    assert_eq!(predict(&scratch, "a,b\n"), "prediction\n");
    scratch.write("new.csv", "a,same\n0,1\n");
    scratch.fails("predict m new.csv", 1, "no column `b`");
}

#[test]
fn thresholds_and_numbers_are_exact() {
    let (scratch, _) = Scratch::fitted("x,y\n1,-0.30000000000000004\n2,1e100\n", "");
    let expected = "prediction\n-0.30000000000000004\n1e100\n";
    assert_eq!(predict(&scratch, "x\n1.5\n1.50000001\n"), expected);
    scratch.fails("predict m new.csv --proba", 2, "predicts a number");
}

#[test]
fn probabilities_follow_the_prediction() {
    let (scratch, _) = Scratch::fitted("x,y\n1,10\n1,9\n1,10\n1,10\n2,9\n", "");
    scratch.write("new.csv", "x\n1\n2\n");
    let expected = "prediction,p_9,p_10\n10,0.25,0.75\n9,1,0\n";
    assert_eq!(scratch.run("predict m new.csv --proba"), expected);
}

#[test]
fn a_category_means_the_same_alone_and_among_others() {
    let (scratch, _) = Scratch::fitted("x,y\na,1\nb,2\n07,3\n", "--task regress --header");
    assert_eq!(predict(&scratch, "x\n07\n"), "prediction\n3\n");
    assert_eq!(predict(&scratch, "x\nb\n07\na\n"), "prediction\n2\n3\n1\n");
}

#[test]
fn an_unseen_category_follows_the_heavier_side_and_is_reported() {
    for table in ["x,y\na,0\na,0\na,0\nb,8\n", "x,y\nb,0\nb,0\nb,0\na,8\n"] {
        let (scratch, _) = Scratch::fitted(table, "--task regress");
        let mut command = scratch.command("predict m -");
        let done = command.write_stdin("x\nz\n").assert().success().stdout("prediction\n0\n");
        assert_has(&text(&done.get_output().stderr), "`x` has 1 unseen category in 1 row");
    }
}

#[test]
fn awkward_categories_come_through_unchanged() {
    let cells = ["\"Paris, TX\"", "12:30", "\"say \"\"hi\"\"\"", "\"a\nb\"", "O'Hara\\"];
    let rows = cells.map(|cell| format!("{cell},{cell}\n")).concat();
    let (scratch, _) = Scratch::fitted(&format!("R&D <x>,y\n{rows}"), "");
    assert_eq!(scratch.run("predict m train.csv"), format!("prediction\n{}\n", cells.join("\n")));
    for shown in ["R&D <x>", "Paris, TX", "12:30", "say \"hi\"", r"a\nb", "O'Hara\\"] {
        assert_has(&scratch.run("show m"), shown);
    }
}

#[test]
fn labels_cannot_run_as_formulas() {
    let table = "x,y\n1,=1+1\n2,@A1\n3,-2+3\n4,-5\n5,-\n6,\u{b}=2\n7,a;=3\n8,<=50K\n";
    let expected = "prediction\n'=1+1\n'@A1\n'-2+3\n-5\n-\n'\u{b}=2\n\"a;=3\"\n<=50K\n";
    let (scratch, _) = Scratch::fitted(table, "");
    let (output, warnings) = scratch.warned("predict m train.csv");
    assert_eq!(output, expected);
    assert_has(&warnings, "escaped 4 cells");
}

#[test]
fn reports_the_formula_escape_unless_it_is_disabled() {
    let (scratch, _) = Scratch::fitted("x,y\n1,-ve\n2,+ve\n", "");
    scratch.write("new.csv", "user,x\n@bob,1\nann,2\n");
    let (output, warnings) = scratch.warned("predict m new.csv --id user");
    assert_eq!(output, "prediction,user\n'-ve,'@bob\n'+ve,ann\n");
    assert_has(&warnings, "escaped 3 cells");
    assert_has(&warnings, r#""-ve" is written as "'-ve"; pass --no-escape"#);
    let unescaped = scratch.run("predict m new.csv --id user --no-escape");
    assert_eq!(unescaped, "prediction,user\n-ve,@bob\n+ve,ann\n");
    assert_has(&scratch.warned("explain m new.csv").1, "escaped 4 cells");
    assert_has(&scratch.run("explain m new.csv --no-escape"), "\n-ve,-ve,");
}

#[test]
fn output_columns_have_distinct_names() {
    let table = "base,prediction,prediction_2,p_a,y\n1,u,u,u,a\n2,u,u,u,b\n";
    let (scratch, _) = Scratch::fitted(table, "");
    let command = "predict m train.csv --proba --id prediction --id prediction_2 --id p_a";
    let (output, warnings) = scratch.warned(command);
    assert_eq!(output.lines().next(), Some("prediction,p_a,p_b,prediction_3,prediction_2,p_a_2"));
    assert_has(&warnings, "a column `prediction`; the next is `prediction_3`");
    assert!(scratch.warned("explain m train.csv").0.starts_with("prediction,class,base,base_2"));
}

#[test]
fn a_table_without_a_header_is_predicted_whole() {
    let scratch = Scratch::new();
    scratch.run("fit fixtures/car.data --prune none -o m");
    let table = text(&scratch.read("fixtures/car.data"));
    let (rows, labels): (Vec<_>, Vec<_>) = table.lines().flat_map(|l| l.rsplit_once(',')).unzip();
    let expected = format!("prediction\n{}\n", labels.join("\n"));
    assert!(predict(&scratch, &table) == expected);
    assert!(predict(&scratch, &rows.join("\n")) == expected);
}

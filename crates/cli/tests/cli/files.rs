use std::fs::{self, File};
use std::process::Command;

use crate::scratch::{BOSKET, Scratch, text};

#[test]
fn an_input_is_never_overwritten_under_any_name() {
    let table = "x,y\n1,a\n2,b\n";
    let (scratch, _) = Scratch::fitted(table, "");
    fs::hard_link(scratch.path("train.csv"), scratch.path("alias")).unwrap();
    for line in ["fit train.csv -o ./train.csv", "predict m train.csv -o alias", "show m -o m"] {
        scratch.fails(line, 2, "would overwrite");
    }
    let mut redirected = Command::new(BOSKET);
    redirected.args(["fit", "-", "-o"]).arg(scratch.path("train.csv"));
    redirected.stdin(File::open(scratch.path("train.csv")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    assert_eq!(text(&scratch.read("train.csv")), table);
}

#[test]
fn threads_and_pipes_give_the_same_model() {
    let scratch = Scratch::new();
    scratch.run("fit fixtures/soybean.csv --threads 1 -o m");
    for threads in [2, 8] {
        let mut piped = scratch.command(&format!("fit - --threads {threads} -o -"));
        piped.write_stdin(scratch.read("fixtures/soybean.csv"));
        assert!(piped.assert().success().get_output().stdout == scratch.read("m"));
    }
}

#[test]
fn json_is_a_model_too() {
    let scratch = Scratch::new();
    scratch.run("fit fixtures/stagec.csv --target pgtime -o m");
    scratch.run("fit fixtures/stagec.csv --target pgtime -o m.json");
    assert_eq!(scratch.run("show m --format json"), text(&scratch.read("m.json")));
    let predict = |model| scratch.run(&format!("predict {model} fixtures/stagec.csv"));
    assert_eq!(predict("m.json"), predict("m"));
}

#[test]
fn a_closed_pipe_is_no_error_and_loses_no_model() {
    let scratch = Scratch::new();
    let iris = "fixtures/iris.csv";
    for line in [&["fit", iris, "-o", "m"][..], &["show", "m"], &["predict", "m", iris]] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(BOSKET);
        let done =
            command.current_dir(scratch.path("")).args(line).stdout(closed).output().unwrap();
        assert_eq!((done.status.code(), text(&done.stderr)), (Some(0), String::new()));
    }
}

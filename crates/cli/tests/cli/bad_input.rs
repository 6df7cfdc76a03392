use crate::scratch::{Scratch, text};

const TABLE: &str = "x,y\n1,a\n2,b\n3,a\n";

#[test]
fn a_failed_fit_names_the_cause_and_leaves_the_old_model() {
    let (scratch, _) = Scratch::fitted(TABLE, "");
    let model = scratch.read("m");
    for (table, options, status, cause) in [
        ("", "", 1, "no rows"),
        ("x,y\n", "", 1, "no rows"),
        ("y\n1\n", "", 1, "no feature columns"),
        (TABLE, "--drop x", 1, "no feature columns"),
        ("x,y\n1,a\n2\n", "", 1, "bad.csv: line 3"),
        ("x,y\n1,NaN\n", "", 1, "`y` has no values"),
        ("x,y\n1,a\n2,a\n3,b\n4x,b\n", "", 1, "--categorical x"),
        ("w,x,y\n0,1,a\n", "--weight w", 1, "all weights are zero"),
        (TABLE, "--target z", 1, "no column `z`"),
        (TABLE, "--max-depth -1", 2, "--max-depth must be"),
        (TABLE, "--min-weight-fraction-leaf 0.9", 2, "found 0.9"),
        (TABLE, "--criterion poisson", 2, "--criterion must be"),
        (TABLE, "--target y --drop y", 2, "both the target and dropped"),
        (TABLE, "--threads 0", 2, "--threads"),
        (TABLE, "--depth 3", 2, "--depth"),
    ] {
        scratch.write("bad.csv", table);
        scratch.fails(&format!("fit bad.csv -o m {options}"), status, cause);
        assert_eq!(scratch.read("m"), model);
    }
    scratch.fails("fit absent.csv", 1, "cannot read absent.csv");
    scratch.fails("fit train.csv -o absent/m", 1, "folder does not exist");
}

#[test]
fn a_damaged_model_is_told_apart_and_leaves_the_old_output() {
    let (scratch, _) = Scratch::fitted(TABLE, "");
    let (model, json) = (scratch.read("m"), scratch.run("show m --json"));
    let mut flipped = model.clone();
    flipped[40] ^= 4;
    scratch.write("out.csv", "old");
    for (bytes, cause) in [
        (&model[..model.len() / 2], "truncated"),
        (&flipped, "checksum"),
        (json.replace("\"first_child\":1", "\"first_child\":0").as_bytes(), "points back"),
        (json.replace("\"version\":2", "\"version\":99").as_bytes(), "newer"),
        (TABLE.as_bytes(), "not a bosket model"),
    ] {
        scratch.write("bad", bytes);
        scratch.fails("predict bad train.csv -o out.csv", 1, cause);
        scratch.fails("show bad -o out.csv", 1, cause);
        assert_eq!(text(&scratch.read("out.csv")), "old");
    }
    scratch.fails("show m --tree 1", 2, "no tree 1");
    scratch.fails("predict - -", 2, "standard input");
}

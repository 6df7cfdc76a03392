use serde_json::json;

use crate::scratch::{Scratch, assert_has};

#[test]
fn fit_prunes_by_default_and_says_so() {
    let scratch = Scratch::new();
    let screen = scratch.run("fit fixtures/house_votes_84.csv -o m");
    assert_has(&screen, "Cross-validated accuracy 9");
    assert_has(&screen, "gives 61%.\nThat score also chose the size");
    assert_has(&scratch.run("show m --format notes"), "held_out_loss");
    assert_has(&scratch.run("fit fixtures/boston.csv"), "Cross-validated R² 0.7");
    let medians = scratch.run("fit fixtures/boston.csv --criterion absolute_error");
    assert_has(&medians, "always answering 21.2 gives 6.531.");

    let fit = |options: &str| scratch.json(&format!("fit fixtures/boston.csv {options}"));
    assert_eq!(fit(""), fit("--prune cv-1se"));
    assert_eq!(fit("")["notes"]["grown_leaves"].as_f64(), fit("--prune none")["leaves"].as_f64());
    assert_eq!(fit("--ccp-alpha 0"), fit("--prune none"));
}

#[test]
fn a_saved_tree_is_pruned_to_an_alpha_a_size_or_a_table() {
    let (scratch, _) = Scratch::fitted("x,y\n1,0\n2,2\n3,10\n4,12\n", "--task regress");
    scratch.write("new.csv", "y,x,w\n1,1,1\n1,2,1\n11,3,1\n11,4,1\n");
    let prune = |options: &str| scratch.json(&format!("prune m -o small {options}"));
    let halves = json!({ "leaves": 2, "leaves_before": 4, "alpha": 0.5 });
    for options in ["--alpha 0.5", "--leaves 3", "--validation new.csv --weight w"] {
        assert_eq!(prune(options), halves);
        assert_eq!(scratch.run("predict small train.csv"), "prediction\n1\n1\n11\n11\n");
    }
    assert_eq!(prune("--validation train.csv")["leaves"], 4);

    scratch.fails("prune m -o small", 2, "--alpha");
    scratch.fails("prune m -o small --alpha 1 --leaves 2", 2, "cannot be used with");
    scratch.fails("prune m -o small --alpha -1", 2, "--alpha must be");
    scratch.fails("prune m -o small --leaves 0", 2, "--leaves must be");
    scratch.fails("prune m -o small --leaves 2 --prune-risk error", 1, "predicts a number");
    scratch.fails("prune m -o m --leaves 2", 2, "would overwrite");
}

#[test]
fn tiny_and_extreme_tables_give_a_tree_or_a_reason() {
    let scratch = Scratch::new();
    for rows in ["1,a\n", "1,a\n2,b\n", "1,0.5\n2,0.5\n3,0.5\n"] {
        scratch.write("t.csv", format!("x,y\n{rows}"));
        assert_eq!(scratch.json("fit t.csv --target y")["leaves"], 1);
        assert_has(&scratch.run("fit t.csv --target y"), "1 leaf");
    }
    scratch.write("t.csv", "x,y\n1,1e300\n2,-1e300\n3,5e299\n");
    scratch.fails("fit t.csv --task regress", 1, "too large to prune");
}

#[test]
fn multiway_trees_are_cross_validated_and_pruned_too() {
    let scratch = Scratch::new();
    for learner in ["id3", "c45"] {
        let options = format!("fixtures/house_votes_84.csv --learner {learner} --seed 1");
        assert!(scratch.json(&format!("cv {options}"))["score"].as_f64() > Some(0.9));
        let grown = scratch.json(&format!("fit {options} -o m"))["leaves"].as_u64();
        let kept = scratch.json("prune m --leaves 4 -o small")["leaves"].as_u64();
        assert!(kept <= Some(4) && grown > Some(4));
        let score = scratch.json("evaluate small fixtures/house_votes_84.csv")["score"].as_f64();
        assert!(score > Some(0.9));
    }
    scratch.fails("fit fixtures/weather.csv --learner id3 --ccp-alpha 1", 2, "does not apply");
}

#[test]
fn each_printed_alpha_selects_the_subtree_of_its_row() {
    let scratch = Scratch::new();
    // With the second options, the grown tree has splits that do not lower the risk.
    for options in ["fixtures/wine.csv", "fixtures/car.data --prune-risk error --max-depth 5"] {
        scratch.run(&format!("fit {options} -o m"));
        let notes = scratch.run("show m --format notes");
        let rows = Vec::from_iter(notes.split_once("pruning:\n").unwrap().1.lines().skip(1));
        assert!(rows.len() > 4, "{notes}");
        for row in rows {
            let cells = Vec::from_iter(row.split_whitespace());
            let report = scratch.json(&format!("fit {options} --ccp-alpha {}", cells[0]));
            assert_eq!(report["leaves"].to_string(), cells[2], "{notes}");
        }
    }
}

#[test]
fn the_pruning_table_names_the_metric_of_each_loss() {
    let scratch = Scratch::new();
    for (options, training_metric) in [
        ("", "gini"),
        ("--criterion entropy", "entropy"),
        ("--prune-risk error", "misclassification"),
    ] {
        scratch.run(&format!("fit fixtures/iris.csv {options} -o m"));
        let headings =
            format!("training_loss ({training_metric})  held_out_loss (misclassification)");
        assert_has(&scratch.run("show m --format notes"), &headings);
    }
    assert_has(&scratch.run("show m --format html"), "held-out misclassification");
}

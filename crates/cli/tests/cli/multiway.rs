use crate::scratch::{Scratch, assert_has, workspace};

#[test]
fn the_weather_tree_is_the_one_in_the_docs_and_blends_gaps() {
    let page = std::fs::read_to_string(workspace().join("docs/id3-c45.md")).unwrap();
    for learner in ["id3", "c45"] {
        let scratch = Scratch::new();
        scratch.run(&format!("fit fixtures/weather.csv --learner {learner} -o m"));
        assert_has(&page, &format!("```text\n{}```", scratch.run("show m")));
        scratch.write("new.csv", "outlook,humidity,windy\n?,high,FALSE\n");
        let (answer, warnings) = scratch.warned("predict m new.csv --proba");
        assert_has(&warnings, "`outlook` has 1 missing value");
        let yes: f64 = answer.trim().rsplit(',').next().unwrap().parse().unwrap();
        assert!((yes - 9.0 / 14.0).abs() < 1e-12, "{answer}");
    }
}

#[test]
fn a_leaf_shows_the_parts_of_rows_that_it_holds() {
    let screen = Scratch::new().run("fit fixtures/house_votes_84.csv --learner c45");
    assert_has(&screen, "99% of 253.4\n");
}

#[test]
fn id3_takes_numbers_as_categories() {
    let (scratch, screen) = Scratch::fitted("doors,y\n2,a\n2.0,a\n3.5,b\n4,a\n", "--learner id3");
    assert_has(&screen, "doors is 3.5 ");
    scratch.write("new.csv", "doors\n3.50\n2\n3\n");
    let expected = "prediction,p_a,p_b\nb,0,1\na,1,0\na,0.75,0.25\n";
    assert_eq!(scratch.run("predict m new.csv --proba"), expected);
}

#[test]
fn tables_for_other_learners_are_refused() {
    let scratch = Scratch::new();
    scratch.fails("fit fixtures/iris.csv --learner id3", 1, "use C4.5");
    scratch.fails("fit fixtures/boston.csv --learner c45", 1, "`MEDV` is a number");
    scratch.fails("fit fixtures/iris.csv --learner c45 --confidence 0.6", 2, "at most 0.5");
}

//! Pictures and pages, as Chromium lays them out. `check_page.js` does the looking.

use std::fs;
use std::io::Write;
use std::process::Command;

use bosket::export::TreeView;
use bosket::{Cart, Column, Dataset, Frame, Model, Prune, Target};
use serde_json::{Value, json};

use crate::survey;

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
    "--dump-dom",
];

/// Trees of 50 leaves with long names, Chinese labels and 26 classes, and a pruned one.
fn crowded() -> Vec<(String, Model)> {
    let long = "Average household income in the year before the survey, adjusted for inflation";
    let towns = [
        "北京市朝阳区",
        "上海市浦东新区",
        "Llanfairpwllgwyngyllgogerychwyrndrobwll",
        "Щучинск",
        "WWW",
    ];
    let number =
        |step: usize| Vec::from_iter((0..900).map(|row| (row * step % 101) as f64 * 1234.567));
    let town = (0..900).map(|row| Some(format!("{} {}", towns[row % 5], row % 40)));
    let frame = Frame::new([
        (long.to_owned(), number(7).into()),
        ("W".repeat(150), number(13).into()),
        ("西瓜的含糖率与密度之比（按照重量计算，不包括瓜皮和瓜子）".into(), number(31).into()),
        ("居住地".into(), Column::categorical(town)),
    ]);
    let frame = frame.unwrap();
    let signal = |row| {
        frame.columns()[..3].iter().map(|c| c.value(row) / 2e4).sum::<f64>() + (row % 8) as f64
    };
    let codes = (0..900).map(|row| (signal(row) * 2.0) as usize % 26);
    let classes =
        Target::classes(long.repeat(3), codes.map(|code| format!("{} {code}", towns[code % 5])));
    let numbers = Target::numbers("含糖率", (0..900).map(|row| signal(row) * 1e6));
    let fifty = Cart::new().max_leaf_nodes(50);
    let fits = [
        ("classes", &fifty, &classes),
        ("numbers", &fifty, &numbers),
        ("pruned", &Cart::new().prune(Prune::Cv1Se), &numbers),
    ];
    Vec::from(fits.map(|(name, cart, target)| {
        (name.into(), cart.fit(&Dataset::new(frame.view(), target.clone()).unwrap()).unwrap())
    }))
}

/// The faults that the browser finds in a model's page and picture, and the cards that it saw.
fn inspect(model: &Model) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let (view, page) = (TreeView::new(model), folder.path().join("page.html"));
    let pictures = json!({ "whole": view.to_svg(), "opening": view.max_leaves(12).to_svg() });
    let pictures = pictures.to_string().replace('<', "\\u003c");
    let check =
        format!("<script>const pictures = {pictures};{}</script>", include_str!("check_page.js"));
    fs::write(&page, view.to_html() + &check).unwrap();

    let mut chromium = Command::new("chromium");
    chromium
        .args(FLAGS)
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        // It refuses to start its sandbox as root.
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(page).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let report = dom.split_once("<xmp>").and_then(|(_, rest)| rest.split_once("</xmp>"));
    let report = report.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(report.0).unwrap()
}

#[test]
fn nothing_overlaps_or_clips_and_nodes_fold() {
    if Command::new("chromium").arg("--version").output().is_err() {
        // Unlike `eprintln!`, this is not captured.
        return writeln!(std::io::stderr(), "SKIPPED: the test of pages needs `chromium`").unwrap();
    }
    let crowded = crowded();
    assert_eq!(crowded[0].1.base().len(), 26);
    assert_eq!([crowded[0].1.leaves(), crowded[1].1.leaves()], [50, 50]);
    let learners =
        survey::fit_models().into_iter().filter(|(name, _)| name.ends_with("five classes"));
    for (name, model) in crowded.into_iter().chain(learners) {
        let report = inspect(&model);
        assert_eq!(report["faults"], json!([]), "{name}");
        if model.leaves() <= 1000 / model.members().len().min(5) {
            assert_eq!(report["unfolded"], model.tree().nodes().len(), "{name}");
        }
        assert_eq!(report["charts"], model.notes().tables.len(), "{name}");
    }
}

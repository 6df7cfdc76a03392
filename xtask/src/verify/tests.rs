//! Verification passes on a copy of the fixtures, and fails once the copy is spoiled.

use std::fs;

use tempfile::TempDir;

/// The real fixtures, beside two empty crates.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for folder in ["fixtures", "fixtures/expected"] {
            let copy = workspace.0.path().join(folder);
            fs::create_dir(&copy).unwrap();
            let files = fs::read_dir(crate::root().join(folder)).unwrap().map(Result::unwrap);
            for file in files.filter(|file| file.path().is_file()) {
                fs::copy(file.path(), copy.join(file.file_name())).unwrap();
            }
        }
        workspace.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nexclude = ['vendor']");
        workspace.with_crate("grow", "").with_crate("model", "")
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn with_crate(self, name: &str, dependencies: &str) -> Self {
        let manifest =
            format!("[package]\nname = 'bosket-{name}'\nrust-version = '1.9'\n{dependencies}");
        self.write(&format!("crates/{name}/Cargo.toml"), &manifest);
        self.write(&format!("crates/{name}/src/lib.rs"), "");
        self
    }

    fn with_edit(self, example: &str, old: &str, new: &str) -> Self {
        let file = format!("fixtures/expected/{example}.toml");
        self.write(
            &file,
            &fs::read_to_string(self.0.path().join(&file)).unwrap().replace(old, new),
        );
        self
    }

    fn faults(&self) -> Vec<String> {
        let error = super::run(self.0.path()).err().map(|error| format!("{error:#}"));
        error.iter().flat_map(|error| error.lines()).map(str::to_owned).collect()
    }

    #[track_caller]
    fn fails_with(&self, fault: &str) {
        assert_eq!(self.faults(), ["verification failed", fault]);
    }
}

#[test]
fn the_examples_and_the_layers_hold() {
    super::run(&crate::root()).unwrap();
}

#[test]
fn a_wrong_last_digit_fails() {
    (Workspace::new().with_edit("boston", "0.782911", "0.782912"))
        .fails_with("boston: held_out_r_squared should be 0.782912, but is 0.782911");
}

#[test]
fn a_wrong_split_fails() {
    (Workspace::new().with_edit("credit_scores", "\"income <= 4100\"", "\"level <= 3\""))
        .fails_with("credit_scores: root_split should be level <= 3, but is income <= 4100");
}

#[test]
fn a_figure_on_only_one_side_fails() {
    (Workspace::new().with_edit("boston", "[expected]", "[expected]\nleaves = 8"))
        .fails_with("boston: leaves was never computed");
    (Workspace::new().with_edit("boston", "training_rows = 404", ""))
        .fails_with("boston: training_rows should be nothing, but is 404");
}

#[test]
fn a_dependency_against_the_layers_fails_unless_only_tests_have_it() {
    let on_grow = |section| format!("[{section}]\nbosket-grow = {{ path = '../grow' }}");
    (Workspace::new().with_crate("model", &on_grow("dependencies")))
        .fails_with("layers: model must not depend on grow");
    assert_eq!(
        Workspace::new().with_crate("model", &on_grow("dev-dependencies")).faults(),
        [""; 0]
    );
}

#[test]
fn a_crate_without_a_layer_fails() {
    (Workspace::new().with_crate("stray", ""))
        .fails_with("layers: stray has no place in xtask/src/verify/layers.rs");
}

#[test]
fn a_dependency_that_needs_a_newer_rust_fails() {
    let needing = |version: &str| {
        let dependency = "[dependencies]\nvendor = { path = '../../vendor' }";
        let workspace = Workspace::new().with_crate("grow", dependency);
        let manifest = format!("[package]\nname = 'vendor'\nrust-version = '{version}'");
        workspace.write("vendor/Cargo.toml", &manifest);
        workspace.write("vendor/src/lib.rs", "");
        workspace
    };
    needing("1.10").fails_with("rust: vendor needs 1.10, but bosket-grow states 1.9");
    assert_eq!(needing("1.9.0").faults(), [""; 0]);
}

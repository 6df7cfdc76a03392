//! Runs the J48 of the system's Weka package.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bosket::Dataset;

const JAR: &str = "/usr/share/java/weka.jar";
const NEEDS: &str = "the job `j48` needs Weka and a JDK: install the packages weka and \
                     default-jdk-headless, or choose other jobs with --only";

pub struct Fit {
    pub seconds: f64,
    pub leaves: f64,
    /// The class of each test row.
    pub answers: Vec<f64>,
}

/// Fails now, rather than in the middle of the race.
pub fn check() -> Result<()> {
    let has_compiler = Command::new("javac").arg("-version").output().is_ok();
    ensure!(has_compiler && Path::new(JAR).is_file(), NEEDS);
    Ok(())
}

/// Fits and predicts each pair of training and test rows, in one warmed-up virtual machine.
pub fn fit<'a>(pairs: impl Iterator<Item = &'a [Dataset<'a>; 2]>) -> Result<Vec<Fit>> {
    let mut folders = Vec::new();
    for [train, test] in pairs {
        let folder = tempfile::tempdir()?;
        write_arff(&folder.path().join("train.arff"), train)?;
        write_arff(&folder.path().join("test.arff"), test)?;
        folders.push(folder);
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers/J48Race.java");
    let mut java = Command::new("java");
    java.args(["-cp", JAR]).arg(source).args(folders.iter().map(|folder| folder.path()));
    let status = java.status().context(NEEDS)?;
    ensure!(status.success(), "J48 failed: {status}");
    let read = |folder: &tempfile::TempDir| {
        let text = fs::read_to_string(folder.path().join("answers.txt"))?;
        let numbers = text.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let ([seconds, leaves], answers) = numbers.split_first_chunk().context("J48 was silent")?;
        Ok(Fit { seconds: *seconds, leaves: *leaves, answers: answers.to_vec() })
    };
    folders.iter().map(read).collect()
}

/// Levels and classes go by their codes, which keeps their order and needs no quoting.
fn write_arff(path: &Path, data: &Dataset<'_>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let codes =
        |count| format!("{{{}}}", Vec::from_iter((0..count).map(|c| format!("{c}"))).join(","));
    writeln!(file, "@relation race")?;
    for (place, feature) in data.frame().features().iter().enumerate() {
        let kind = feature.levels().map_or("numeric".into(), |levels| codes(levels.len()));
        writeln!(file, "@attribute x{place} {kind}")?;
    }
    writeln!(file, "@attribute y {}\n@data", codes(data.target().task().outputs()))?;
    for row in 0..data.rows() {
        for value in data.frame().columns().iter().map(|column| column.value(row)) {
            if value.is_nan() { write!(file, "?,")? } else { write!(file, "{value},")? }
        }
        writeln!(file, "{}", data.target().value(row))?;
    }
    Ok(file.flush()?)
}

//! A running entrant, seen from outside.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::THREADS;
use crate::entrants::Entrant;
use crate::runner::REPLY;

pub struct Process {
    child: Child,
    replies: Receiver<String>,
    /// Resident bytes once the libraries and the input were loaded.
    loaded: Option<f64>,
}

impl Process {
    pub fn start(entrant: &Entrant, folder: &Path) -> Result<Self> {
        let mut child = (entrant.command()?.current_dir(folder))
            .env("OMP_NUM_THREADS", THREADS.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().context("no standard output")?);
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            (output.lines().map_while(Result::ok))
                .filter_map(|line| line.strip_prefix(REPLY).map(str::to_owned))
                .try_for_each(|reply| sender.send(reply))
        });
        let mut process = Self { child, replies, loaded: None };
        process.reply(Duration::MAX)?;
        process.loaded = process.memory("VmRSS:");
        Ok(process)
    }

    /// Sends a command and waits for its number: `None` if there is none, or patience runs out.
    pub fn ask_within(&mut self, command: &str, patience: Duration) -> Result<Option<f64>> {
        writeln!(self.child.stdin.as_mut().context("no standard input")?, "{command}")?;
        self.reply(patience).with_context(|| format!("no reply to `{command}`"))
    }

    pub fn ask(&mut self, command: &str) -> Result<Option<f64>> {
        self.ask_within(command, Duration::MAX)
    }

    fn reply(&self, patience: Duration) -> Result<Option<f64>> {
        match self.replies.recv_timeout(patience) {
            Ok(reply) => Ok(Some(reply.trim().parse::<f64>()?).filter(|number| !number.is_nan())),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the process ended"),
        }
    }

    /// Starts a new reading of [`Self::peak`]. Only Linux can.
    pub fn reset_peak(&self) -> Option<()> {
        fs::write(format!("/proc/{}/clear_refs", self.child.id()), "5").ok()
    }

    /// The most resident bytes since the reset, beyond the libraries and the input.
    pub fn peak(&self) -> Option<f64> {
        Some((self.memory("VmHWM:")? - self.loaded?).max(0.0))
    }

    fn memory(&self, field: &str) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let size = status.lines().find_map(|line| line.strip_prefix(field))?;
        Some(size.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Failure means that it has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

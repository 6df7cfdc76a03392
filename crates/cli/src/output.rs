//! Where a command's result goes.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bosket::Model;
use same_file::Handle;

use crate::failure::Usage;
use crate::input;

/// Standard output, or a file that is none of the command's inputs.
pub enum Output<'a> {
    Standard,
    File(&'a Path),
}

impl<'a> Output<'a> {
    /// Checks a destination before the work starts, so that none is wasted.
    pub fn new(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self> {
        let Some(path) =
            path.filter(|&path| !input::is_dash(path) && path != Path::new("/dev/stdout"))
        else {
            return Ok(Self::Standard);
        };
        let shown = path.display();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "cannot write {shown}: its folder does not exist");
        ensure!(!path.is_dir(), "cannot write {shown}: it is a folder");
        let handle = |path| if input::is_dash(path) { Handle::stdin().ok() } else { of_file(path) };
        if of_file(path)
            .is_some_and(|out| inputs.iter().filter_map(|p| handle(p)).any(|h| h == out))
        {
            bail!(Usage(format!("{shown} is an input of this command, and -o would overwrite it")));
        }
        Ok(Self::File(path))
    }

    /// Like [`Self::new`], for a model.
    pub fn for_model(path: &'a Path, inputs: &[&Path]) -> Result<Self> {
        let output = Self::new(Some(path), inputs)?;
        ensure!(!output.is_terminal(), Usage("a model is binary: give -o a file or a pipe".into()));
        Ok(output)
    }

    /// Writes a model in the form that its path asks for.
    pub fn write_model(&self, model: &Model) -> Result<()> {
        match self {
            Self::File(path) => bosket::format::save(model, path).with_context(|| unwritten(path)),
            Self::Standard => self.write(|out| out.write_all(&bosket::format::to_bytes(model))),
        }
    }

    /// Writes a report to standard output or, if the model has taken that, to standard error.
    pub fn report(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Self::Standard => Ok(write(&mut io::stderr())?),
            Self::File(_) => Self::Standard.write(write),
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Standard) && io::stdout().is_terminal()
    }

    /// Writes the whole result. A file is replaced only if that succeeds.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Self::File(path) => {
                bosket::format::replace(path, write).with_context(|| unwritten(path))
            }
            Self::Standard => {
                let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                write(&mut out).and_then(|()| out.flush()).context("cannot write the result")
            }
        }
    }
}

fn unwritten(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Only an ordinary file is opened: a named pipe would wait for its other end.
fn of_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

//! Bytes that can be read more than once, even if they come from a pipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

/// A stream longer than this is kept in a nameless temporary file.
const IN_MEMORY: usize = 8 << 20;

pub(crate) fn scratch() -> SpooledTempFile {
    SpooledTempFile::new(IN_MEMORY)
}

pub(crate) trait Store: Read + Write + Seek + Send + 'static {}

impl<T: Read + Write + Seek + Send + 'static> Store for T {}

struct Tape {
    kept: Box<dyn Store>,
    /// What has not arrived yet.
    rest: Option<Box<dyn Read + Send>>,
}

/// A place in the bytes. A clone moves on its own.
#[derive(Clone)]
pub(crate) struct Source {
    tape: Arc<Mutex<Tape>>,
    at: u64,
}

impl Source {
    pub fn whole(kept: impl Store) -> Self {
        Self { tape: Arc::new(Mutex::new(Tape { kept: Box::new(kept), rest: None })), at: 0 }
    }

    pub fn stream(rest: impl Read + Send + 'static) -> Self {
        let source = Self::whole(scratch());
        source.tape().rest = Some(Box::new(rest));
        source
    }

    pub fn file(file: File) -> io::Result<Self> {
        Ok(if file.metadata()?.is_file() { Self::whole(file) } else { Self::stream(file) })
    }

    /// The first few bytes, which tell the kinds of file apart.
    pub fn signature(&self) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.clone().take(8).read_to_end(&mut start)?;
        Ok(start)
    }

    /// How many bytes there are, if all have arrived.
    pub fn size(&self) -> Option<u64> {
        let mut tape = self.tape();
        tape.rest.is_none().then(|| tape.kept.seek(SeekFrom::End(0)).ok())?
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.tape.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tape {
    fn read_at(&mut self, at: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.kept.seek(SeekFrom::Start(at))?;
        let kept = self.kept.read(buffer)?;
        let (0, Some(rest)) = (kept, &mut self.rest) else { return Ok(kept) };
        let fresh = rest.read(buffer)?;
        if fresh == 0 && !buffer.is_empty() {
            self.rest = None;
        }
        self.kept.write_all(&buffer[..fresh]).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot keep a temporary copy: {error}"))
        })?;
        Ok(fresh)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.tape().read_at(self.at, buffer)?;
        self.at += read as u64;
        Ok(read)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut tape = self.tape();
        if let Some(mut rest) = tape.rest.take() {
            tape.kept.seek(SeekFrom::End(0))?;
            io::copy(&mut rest, &mut tape.kept)?;
        }
        tape.kept.seek(SeekFrom::Start(self.at))?;
        let at = tape.kept.seek(to)?;
        drop(tape);
        self.at = at;
        Ok(at)
    }
}

//! Writing a file so that it holds either all of its old contents or all of the new.

mod metadata;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempPath};

/// Gives a file the contents that `write` produces, or leaves it as it was if anything fails or
/// the process is killed.
///
/// An existing file keeps its owner, group and permissions, and a symbolic link keeps pointing at
/// it. If the process may not assign that owner or group, the complete contents are copied into
/// the existing file, which is not atomic. A pipe or a device, such as `/dev/stdout`, cannot be
/// replaced and is written to directly.
pub fn replace(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.as_ref();
    // Opening it rejects a directory, a read-only file and a loop of links.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let destination = follow_links(path)?;
    if let Some(file) = &existing
        && (!file.metadata()?.is_file() || is_descriptor(&destination))
    {
        return write_buffered(file, write);
    }
    let directory = get_parent_directory(&destination);
    // An unnamed file disappears with its process, however that ends. `tempfile_in` hides the errno
    // of a failure and names its own path, so `create_named` reproduces the error.
    let temporary = tempfile::tempfile_in(directory)
        .or_else(|error| create_named(directory, true).and(Err(error)))?;
    write_buffered(&temporary, write)?;
    if let Some(file) = &existing
        && !metadata::copy_metadata(file, &temporary)?
    {
        return overwrite_in_place(&temporary, &destination);
    }
    temporary.sync_all()?;
    let named = match link_unnamed(&temporary, directory) {
        Some(named) => named,
        None => copy_to_named(&temporary, directory, existing.as_ref())?,
    };
    // Windows cannot rename over an open file.
    drop(existing);
    Ok(named.persist(destination)?)
}

/// Gives an unnamed file a name, which Linux allows on most file systems.
#[cfg(target_os = "linux")]
fn link_unnamed(file: &File, directory: &Path) -> Option<TempPath> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let source = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Some(Builder::new().make_in(directory, link).ok()?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn link_unnamed(_file: &File, _directory: &Path) -> Option<TempPath> {
    None
}

/// Creates a temporary file. Unless `is_private`, it has the permissions of any new file.
#[cfg_attr(not(unix), expect(unused_variables))]
fn create_named(directory: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_private { 0o600 } else { 0o666 });
    Builder::new().make_in(directory, |path| options.open(path))
}

fn copy_to_named(
    mut source: &File,
    directory: &Path,
    existing: Option<&File>,
) -> io::Result<TempPath> {
    let mut copy = create_named(directory, existing.is_some())?;
    source.rewind()?;
    io::copy(&mut source, copy.as_file_mut())?;
    if let Some(existing) = existing {
        metadata::copy_metadata(existing, copy.as_file())?;
    }
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

/// Extends the file before it overwrites any old byte, so that a full disk leaves it unchanged.
fn overwrite_in_place(mut source: &File, path: &Path) -> io::Result<()> {
    let mut destination = File::options().write(true).open(path)?;
    let old_length = destination.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = io::copy(&mut source, &mut destination) {
        return destination.set_len(old_length).and(Err(error));
    }
    source.rewind()?;
    destination.rewind()?;
    io::copy(&mut source.take(old_length), &mut destination)?;
    destination.set_len(source.metadata()?.len())?;
    destination.sync_all()
}

fn write_buffered(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    out.flush()
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    while path.is_symlink() && !is_descriptor(&path) {
        path = get_parent_directory(&path).join(fs::read_link(&path)?);
    }
    Ok(path)
}

/// Whether the path stands for an open file, whose owner would never see a replacement.
fn is_descriptor(path: &Path) -> bool {
    let directory = get_parent_directory(path).canonicalize().unwrap_or_default();
    directory.starts_with("/proc") || directory.starts_with("/dev/fd")
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_unnamed(contents: &str) -> File {
        let file = tempfile::tempfile().unwrap();
        write_buffered(&file, |out| out.write_all(contents.as_bytes())).unwrap();
        file
    }

    #[test]
    fn copies_a_file_that_cannot_be_linked() {
        let directory = tempfile::tempdir().unwrap();
        let copy = copy_to_named(&create_unnamed("contents"), directory.path(), None).unwrap();
        assert_eq!(fs::read(copy).unwrap(), b"contents");
    }

    #[test]
    fn overwrites_in_place_with_longer_and_shorter_contents() {
        let file = NamedTempFile::new().unwrap();
        for contents in ["old", "longer contents", "short", ""] {
            overwrite_in_place(&create_unnamed(contents), file.path()).unwrap();
            assert_eq!(fs::read_to_string(file.path()).unwrap(), contents);
        }
    }
}

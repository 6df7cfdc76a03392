use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;

use bosket_format::replace;

fn put(path: impl AsRef<Path>, text: &str) {
    replace(path, |out| out.write_all(text.as_bytes())).unwrap();
}

#[test]
fn a_failed_write_leaves_nothing_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    put(&path, "old");
    let failed = replace(&path, |out| out.write_all(&[0; 1 << 20]).and(Err(io::Error::other(""))));
    assert!(failed.is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn permissions_are_ordinary_at_first_and_then_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, plain] = ["ours", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    put(&ours, "old");
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&ours), mode(&plain));
    fs::set_permissions(&ours, Permissions::from_mode(0o660)).unwrap();
    put(&ours, "new");
    assert_eq!(mode(&ours), 0o660);
}

#[test]
fn preserves_owner_and_group() {
    const NOBODY: u32 = 65534;
    let file = tempfile::NamedTempFile::new().unwrap();
    if let Err(error) = chown(&file, Some(NOBODY), Some(NOBODY)) {
        return eprintln!("skipped: changing a file's owner requires root: {error}");
    }
    fs::set_permissions(&file, Permissions::from_mode(0o2750)).unwrap();
    put(&file, "new");
    let metadata = fs::metadata(&file).unwrap();
    assert_eq!(
        (metadata.uid(), metadata.gid(), metadata.mode() & 0o7777),
        (NOBODY, NOBODY, 0o2750)
    );
    assert_eq!(fs::read(&file).unwrap(), b"new");
}

#[cfg(target_os = "linux")]
#[test]
fn preserves_the_access_control_list() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // Version 2, then (tag, permissions, id) for the owner, user 65534, group, mask and others.
    let entries = [(1, 6, !0), (2, 4, 65534), (4, 0, !0), (0x10, 4, !0), (0x20, 0, !0)];
    let words = entries.into_iter().flat_map(|(tag, mode, id)| [tag | mode << 16, id]);
    let expected = Vec::from_iter([2].into_iter().chain(words).flat_map(u32::to_le_bytes));
    let file = tempfile::NamedTempFile::new().unwrap();
    if let Err(error) = setxattr(file.path(), NAME, &expected, XattrFlags::empty()) {
        return eprintln!("skipped: the file system has no access control lists: {error}");
    }
    put(&file, "new");
    let mut actual = [0; 256];
    let length = getxattr(file.path(), NAME, &mut actual[..]).unwrap();
    assert_eq!(actual[..length], expected);
}

#[test]
fn reports_the_errno_of_a_missing_directory() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("missing/model");
    let (actual, expected) = (replace(&path, |_| Ok(())), fs::write(&path, ""));
    assert_eq!(actual.unwrap_err().raw_os_error(), expected.unwrap_err().raw_os_error());
}

#[test]
fn links_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
    symlink("real", &link).unwrap();
    for text in ["first", "second"] {
        put(&link, text);
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("real")).unwrap(), text);
    }
    symlink("circle", &circle).unwrap();
    assert!(replace(&circle, |_| Ok(())).is_err());
}

#[test]
fn pipes_and_open_files_are_written_directly() {
    let (reader, writer) = io::pipe().unwrap();
    put(format!("/dev/fd/{}", writer.as_raw_fd()), "piped");
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "piped");

    let mut log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "one ").unwrap();
    put(format!("/dev/fd/{}", log.as_raw_fd()), "two");
    let mut text = String::new();
    log.read_to_string(&mut text).unwrap();
    assert_eq!(text, "one two");
}

//! Copies the attributes that control access from a file to its replacement.

use std::fs::File;
use std::io;

/// Copies the owner, group, permissions and, on Linux, the access control list. Returns `false` if
/// the process may not assign the owner or group.
pub(super) fn copy_metadata(source: &File, destination: &File) -> io::Result<bool> {
    let metadata = source.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let (owner, group, current) = (metadata.uid(), metadata.gid(), destination.metadata()?);
        if (owner, group) != (current.uid(), current.gid())
            && fchown(destination, Some(owner), Some(group)).is_err()
        {
            return Ok(false);
        }
    }
    #[cfg(target_os = "linux")]
    if copy_access_control_list(source, destination).is_err() {
        return Ok(false);
    }
    // This comes last, because `fchown` clears the set-user-ID and set-group-ID bits.
    destination.set_permissions(metadata.permissions())?;
    Ok(true)
}

#[cfg(target_os = "linux")]
fn copy_access_control_list(source: &File, destination: &File) -> rustix::io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
    use rustix::io::Errno;
    const NAME: &str = "system.posix_acl_access";
    const XATTR_SIZE_MAX: usize = 1 << 16;

    let mut value = vec![0; XATTR_SIZE_MAX];
    let result = match fgetxattr(source, NAME, &mut value[..]) {
        Ok(length) => return fsetxattr(destination, NAME, &value[..length], XattrFlags::empty()),
        // `destination` may have inherited the default list of its directory.
        Err(Errno::NODATA) => fremovexattr(destination, NAME),
        Err(error) => Err(error),
    };
    match result {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        other => other,
    }
}

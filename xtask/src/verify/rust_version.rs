//! No locked dependency needs a newer Rust than the crates state. Clippy holds the crates' own code
//! to that version's standard library.

use super::metadata::{Metadata, Package};

/// A package that states no version sorts first.
fn needed(package: &Package) -> Option<[u32; 3]> {
    let mut parts = package.rust_version.as_ref()?.split('.');
    Some([(); 3].map(|()| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0)))
}

pub fn faults(metadata: &Metadata) -> Vec<String> {
    let Some(oldest) = metadata.members().min_by_key(|member| needed(member)) else {
        return Vec::new();
    };
    let Some(stated) = &oldest.rust_version else {
        return vec![format!("rust: {} states no rust-version", oldest.name)];
    };
    println!("\nrust: the crates state {stated}");
    let newer = metadata.packages.iter().filter(|package| needed(package) > needed(oldest));
    let fault = |package: &Package| {
        let version = package.rust_version.as_deref().unwrap_or_default();
        format!("rust: {} needs {version}, but {} states {stated}", package.name, oldest.name)
    };
    newer.map(fault).collect()
}

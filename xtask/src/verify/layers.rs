//! Which crate may depend on which. Tests and benchmarks may use any.

use super::metadata::Metadata;

const FACADE: &str = "bosket";

/// Each crate, without its `bosket-` prefix, and those that it may depend on.
const LAYERS: &[(&str, &[&str])] = &[
    ("data", &[]),
    ("criteria", &[]),
    ("model", &["data"]),
    ("table", &["data"]),
    ("grow", &["data", "criteria", "model"]),
    ("prune", &["data", "model"]),
    ("format", &["data", "model"]),
    ("eval", &["data", "model"]),
    ("explain", &["data", "model", "eval"]),
    ("export", &["data", "model"]),
    ("learn", &["data", "criteria", "model", "grow", "prune", "eval"]),
    ("ensemble", &["data", "criteria", "model", "grow", "eval", "learn"]),
    (FACADE, &[]),
    ("cli", &[FACADE]),
    ("python", &[FACADE]),
    ("benches", &[FACADE]),
    ("xtask", &[FACADE]),
];

/// Every dependency between the workspace's crates that [`LAYERS`] does not allow.
pub fn faults(metadata: &Metadata) -> Vec<String> {
    println!("\nlayers: what each crate depends on");
    let mut faults = Vec::new();
    for package in metadata.members() {
        let name = short(&package.name);
        let Some(allowed) = allowed(name) else {
            faults.push(format!("layers: {name} has no place in xtask/src/verify/layers.rs"));
            continue;
        };
        let used = (package.dependencies.iter())
            .filter(|used| used.kind.as_deref() != Some("dev"))
            .filter(|used| metadata.members().any(|member| member.name == used.name));
        let used = Vec::from_iter(used.map(|used| short(&used.name)));
        let breaches = Vec::from_iter(used.iter().filter(|used| !allowed.contains(used)));
        let verdict = if breaches.is_empty() { "ok" } else { "BREAKS" };
        println!("{verdict:>7}  {name:10} {}", used.join(" "));
        faults.extend(
            breaches.iter().map(|used| format!("layers: {name} must not depend on {used}")),
        );
    }
    faults
}

fn allowed(name: &str) -> Option<Vec<&'static str>> {
    let row = LAYERS.iter().position(|&(layer, _)| layer == name)?;
    // The facade gathers every library above it.
    let above = LAYERS[..row].iter().map(|&(layer, _)| layer);
    Some(if name == FACADE { above.collect() } else { LAYERS[row].1.to_vec() })
}

fn short(package: &str) -> &str {
    package.strip_prefix("bosket-").unwrap_or(package)
}

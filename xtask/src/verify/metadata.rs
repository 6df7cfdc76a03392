//! What cargo knows of the workspace's packages and their locked dependencies.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    workspace_members: Vec<String>,
}

#[derive(Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub rust_version: Option<String>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    pub kind: Option<String>,
}

impl Metadata {
    pub fn read(workspace: &Path) -> Result<Self> {
        let mut command = crate::cargo("metadata", workspace);
        command.args(["--all-features", "--format-version=1"]);
        Ok(serde_json::from_str(&crate::output(&mut command)?)?)
    }

    pub fn members(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| self.workspace_members.contains(&package.id))
    }
}

//! `bosket completions`: a script that lets a shell complete commands and options.

use anyhow::Result;
use clap_complete::Shell;

use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<()> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "bosket", &mut script);
    Output::Standard.write(|out| out.write_all(&script))
}

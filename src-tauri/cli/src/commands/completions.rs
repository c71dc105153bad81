//! `redress completions`: a shell's completion script.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Report;
use crate::arguments::Cli;

#[derive(Args)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Report {
    let mut bytes = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "redress", &mut bytes);
    let script = String::from_utf8_lossy(&bytes);
    Report::of(&script).with("script", script)
}

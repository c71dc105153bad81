//! Reading the command line, and the arguments that several commands share.

use std::ffi::OsString;

use clap::{Args, CommandFactory, Parser};
use redress_core::model::{Problem, Result};

use crate::Report;
use crate::commands::Command;

const ABOUT_PR: &str = "PR is owner/repo#7, or the URL of a pull request, a review or a comment.\n\
    Inside a clone its number is enough, and with no PR it is the current branch's.\n\
    ID comes from `redress list`. Its start or its end is enough, if no other item shares that.\n\
    A local branch is @ inside its clone, and owner/repo@branch elsewhere.";

/// Work through the review feedback on your pull requests.
#[derive(Parser)]
#[command(name = "redress", version, after_help = ABOUT_PR, args_override_self = true)]
pub struct Cli {
    /// Print one JSON value
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Use the sample project, which needs no account
    #[arg(long, global = true, display_order = 101)]
    pub sample: bool,
    #[command(subcommand)]
    pub command: Command,
}

pub struct Invocation {
    /// Absent where the arguments name no command.
    pub name: Option<String>,
    pub is_json: bool,
    /// Help, the version and wrong usage are answered without running anything.
    pub cli: Result<Cli, Box<Report>>,
}

pub fn read(arguments: Vec<OsString>) -> Invocation {
    let words = || arguments.iter().skip(1).take_while(|word| *word != "--");
    let first = words().filter_map(|word| word.to_str()).find(|word| !word.starts_with('-'));
    let name = first.filter(|word| Cli::command().find_subcommand(word).is_some()).map(str::to_owned);
    let arguments =
        if arguments.len() > 1 { arguments.clone() } else { vec!["redress".into(), "--help".into()] };
    match Cli::try_parse_from(&arguments) {
        Ok(cli) => Invocation { name, is_json: cli.json, cli: Ok(cli) },
        Err(error) => {
            let answer = answer(&error, name.as_deref());
            Invocation { name, is_json: words().any(|word| word == "--json"), cli: Err(Box::new(answer)) }
        }
    }
}

fn answer(error: &clap::Error, name: Option<&str>) -> Report {
    let text = error.to_string();
    if !error.use_stderr() {
        return Report::of(&text).with("text", text);
    }
    let cause = text.split("For more information").next().unwrap_or_default();
    let command = ["redress"].into_iter().chain(name).collect::<Vec<_>>().join(" ");
    let cause = format!("{}\n", cause.trim_start_matches("error: ").trim_end());
    Problem::usage(cause, format!("See `{command} --help`.")).into()
}

#[derive(Args)]
pub struct PullName {
    #[arg(value_name = "PR")]
    pub pull: Option<String>,
}

/// `[PR] ID…`. Clap cannot leave out a first argument wherever the flags stand, so the words come as a list.
#[derive(Args)]
pub struct ItemName {
    /// The pull request, and ids from `redress list`
    #[arg(required = true, value_name = "[PR] ID")]
    pub words: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }
}

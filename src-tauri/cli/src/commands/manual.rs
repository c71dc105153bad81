//! `redress manual`: a man page for each command.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, Command, CommandFactory};
use clap_mangen::Man;
use redress_core::model::{Problem, Result};

use crate::Report;
use crate::arguments::Cli;

#[derive(Args)]
pub struct Arguments {
    /// Where the pages go, such as ~/.local/share/man/man1
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Result<Report> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let pages = fs::create_dir_all(folder).and_then(|()| write(&command, folder));
    let pages = pages.map_err(|error| Problem::io("write in", folder, &error))?;
    let said = format!("Wrote {} pages to {}.", pages.len(), folder.display());
    Ok(Report::of(said).with("pages", pages))
}

fn write(command: &Command, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let source = concat!("Redress ", env!("CARGO_PKG_VERSION"));
    // An empty date would shift the title line's later fields.
    let page = Man::new(command.clone()).date("\"\"").source(source).manual("Redress Manual");
    let mut pages = vec![page.generate_to(folder)?];
    for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
        pages.extend(write(inner, folder)?);
    }
    Ok(pages)
}

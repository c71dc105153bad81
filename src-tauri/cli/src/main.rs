//! The `redress` command: arguments in, text or JSON out.

mod arguments;
mod commands;
mod context;
mod items;
mod output;
mod page;
mod progress;
mod prompt;
mod report;

use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use redress_core::app::LogFile;
use redress_core::model::{Problem, ProblemCode, Result};
use redress_core::trace::{describe, timed};

use arguments::{Cli, Invocation, ItemName, PullName};
use commands::{Command, WithApp};
use context::Context;
use output::Output;
use page::Page;
use report::Report;

/// How long cancelled work gets to end its children and record where it stopped.
const GRACE: Duration = Duration::from_secs(3);

fn main() -> ExitCode {
    let Invocation { name, is_json, cli } = arguments::read(std::env::args_os().collect());
    // The MCP server's standard output holds the protocol and nothing else.
    let output = Output { is_json: is_json && name.as_deref() != Some("mcp") };
    let report = match cli {
        Ok(cli) => start(cli, name.as_deref().unwrap_or_default(), output).unwrap_or_else(Report::from),
        Err(answer) => *answer,
    };
    output.finish(name.as_deref(), report)
}

fn start(cli: Cli, name: &str, output: Output) -> Result<Report> {
    let command = match cli.command {
        Command::Completions(arguments) => return Ok(commands::completions::run(&arguments)),
        Command::Manual(arguments) => return commands::manual::run(&arguments),
        Command::ReadLog(arguments) => return commands::read_log::run(&arguments),
        Command::WithApp(command) => command,
    };
    LogFile::start();
    let runtime = tokio::runtime::Runtime::new().map_err(|error| {
        let cause = format!("Redress could not start its threads: {error}.");
        Problem::new(ProblemCode::Program, cause, "Close other programs, and try again.")
    })?;
    let report = runtime.block_on(timed(tracing::error_span!("command", %name), async {
        let context = Context::open(cli.sample, output).await?;
        let report = until_interrupted(command, &context).await;
        context.close();
        for problem in report.iter().flat_map(|report| &report.problems) {
            tracing::warn!(problem = %describe(problem), "reported a problem");
        }
        report
    }));
    // A prompt may still be waiting for its line.
    runtime.shutdown_background();
    report
}

/// Work that outlasts `GRACE` is dropped, which kills its children.
async fn until_interrupted(command: WithApp, context: &Context) -> Result<Report> {
    let mut work = pin!(command.run(context));
    tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => context.cancel().await,
        report = &mut work => return report,
    }
    tokio::select! {
        report = work => report,
        () = tokio::time::sleep(GRACE) => Err(context::interrupted()),
        Ok(()) = tokio::signal::ctrl_c() => Err(context::interrupted()),
    }
}

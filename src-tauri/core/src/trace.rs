//! What goes into the log file: names, ids, statuses and durations.
//!
//! No free text may be logged, since it can quote a token or a comment. That rules out bodies, arguments, headers, URLs
//! and the sentences of a `Problem`. A problem is logged as its code, the place in the code that made it, and its source.

use std::any::{Any, type_name};
use std::io::{self, ErrorKind};
use std::panic::Location;
use std::time::Instant;

use tracing::level_filters::LevelFilter;
use tracing::{Instrument, Span, debug, error, info, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::layer::SubscriberExt;

use crate::model::{Problem, ProblemCode, Result, Timestamp};

/// Sends this process's events and panics to `writer`. Only the first call has an effect.
pub fn start(level: LevelFilter, writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    // The window and the command line share the file, so each line names its process.
    let timer: fn(&mut Writer<'_>) -> std::fmt::Result =
        |line| write!(line, "{:.3} [{}]", Timestamp::now(), std::process::id());
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_timer(timer).with_target(false);
    // Libraries log headers and bodies, so only Redress's own crates are let in.
    let own = ["redress", "redress_core", "redress_desktop"].map(|name| (name, level));
    let subscriber =
        tracing_subscriber::registry().with(lines.log_internal_errors(false)).with(Targets::from_iter(own));
    if tracing::subscriber::set_global_default(subscriber).is_err() {
        return;
    }
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A message that was formatted can quote the text that caused the panic.
        let literal = panic.payload().downcast_ref::<&str>().copied();
        error!(at = panic.location().map(tracing::field::display), literal, "panicked");
        print(panic);
    }));
    info!(version = env!("CARGO_PKG_VERSION"), "Redress started");
}

/// Runs `work` in `span`, and logs how it ended and how long it took.
pub fn timed<T>(span: Span, work: impl Future<Output = Result<T>>) -> impl Future<Output = Result<T>> {
    // A round's future is large, and each wrapper would hold another copy of it on the stack.
    let work = Box::pin(work);
    async move {
        debug!("started");
        let since = Instant::now();
        let result = work.await;
        let ms = since.elapsed().as_millis();
        match &result {
            Ok(_) => info!(ms, "ended"),
            Err(problem) if problem.code == ProblemCode::Cancelled => info!(ms, "cancelled"),
            Err(problem) => warn!(ms, problem = %describe(problem), "failed"),
        }
        result
    }
    .instrument(span)
}

/// The part of a problem that is fit for the log.
pub fn describe(problem: &Problem) -> String {
    format!("{:?} {}", problem.code, problem.source)
}

pub trait OrLog<T> {
    /// As `Result::ok`, for a failure that the caller can do without. The failure gets a line in the log.
    fn or_log(self) -> Option<T>;
}

impl<T, E: Any> OrLog<T> for Result<T, E> {
    #[track_caller]
    fn or_log(self) -> Option<T> {
        let at = Location::caller();
        self.inspect_err(|error| log_ignored(error, type_name::<E>(), at)).ok()
    }
}

fn log_ignored(error: &dyn Any, name: &str, at: &Location<'_>) {
    use ErrorKind::{AlreadyExists, BrokenPipe, DirectoryNotEmpty, NotFound};
    if let Some(problem) = error.downcast_ref::<Problem>() {
        return warn!(%at, problem = %describe(problem), "ignored a failure");
    }
    match error.downcast_ref::<io::Error>().map(|error| (error.kind(), error.raw_os_error())) {
        // These are the usual answers to tidying up, or to writing to a program that has ended.
        Some((kind, os_error))
            if matches!(kind, AlreadyExists | BrokenPipe | DirectoryNotEmpty | NotFound) =>
        {
            debug!(%at, ?kind, os_error, "ignored a failure");
        }
        Some((kind, os_error)) => warn!(%at, ?kind, os_error, "ignored a failure"),
        None => info!(%at, error = name, "ignored a failure"),
    }
}

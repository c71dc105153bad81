//! Tests with real child programs.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tempfile::TempDir;

use super::{Environment, Program, clean_line};
use crate::log::Log;
use crate::model::{Phase, ProblemCode};

/// Starts a grandchild that ignores SIGTERM, and writes its id to the file `pid`.
const FAMILY: &str = r#"sh -c 'trap "" TERM; echo $$ > id; mv id pid; exec sleep 600' & until [ -e pid ]; do sleep 0.01; done"#;

fn plain() -> Environment {
    Environment::from_pairs([("PATH", "/usr/bin:/bin")])
}

async fn sh(environment: &Environment, line: &str) -> super::Output {
    Program::shell(environment, line).run().await.unwrap()
}

/// The bound only keeps a fault from hanging the suite.
async fn eventually(what: &str, is_so: impl AsyncFn() -> bool) {
    for _ in 0..3000 {
        if is_so().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("it never happened that {what}");
}

async fn started(dir: &Path) {
    eventually("the grandchild started", async || dir.join("pid").exists()).await;
}

async fn assert_ends(dir: &Path) {
    let line = format!("ps -o stat= -p {}", fs::read_to_string(dir.join("pid")).unwrap());
    assert!(!sh(&plain(), "ps -o stat= -p $$").await.text().is_empty(), "ps must be installed");
    let is_gone = async || matches!(sh(&plain(), &line).await.text().chars().next(), None | Some('Z'));
    eventually("the grandchild ended", is_gone).await;
}

#[tokio::test]
async fn a_child_sees_no_token_no_repository_and_no_bundle() {
    let environment = Environment::from_pairs([
        ("PATH", "/app/image/usr/bin:/usr/bin:/bin"),
        ("APPDIR", "/app/image"),
        ("APPIMAGE", "/home/me/Redress.AppImage"),
        ("LD_LIBRARY_PATH", "/app/image/usr/lib:/app/image/lib:"),
        ("XDG_DATA_DIRS", "/app/image/usr/share:/app/images"),
        ("GTK_PATH", "/app/image//usr/lib/gtk"),
        ("REDRESS_TOKEN", "secret"),
        ("GH_TOKEN", "secret"),
        ("GITHUB_TOKEN", "secret"),
        ("GH_ENTERPRISE_TOKEN", "secret"),
        ("GITHUB_ENTERPRISE_TOKEN", "secret"),
        ("GIT_DIR", "/elsewhere"),
        ("GIT_INDEX_FILE", "/elsewhere/index"),
    ]);
    let seen = Program::new(&environment, "env").env("EXTRA", "a b").run().await.unwrap().text();
    assert_eq!(seen, "EXTRA=a b\nGIT_TERMINAL_PROMPT=0\nPATH=/usr/bin:/bin\nXDG_DATA_DIRS=/app/images");
    assert_eq!(environment.get("GH_TOKEN"), Some("secret"));
    assert!(!format!("{environment:?}").contains("secret"));
}

#[tokio::test]
async fn status_and_both_streams_come_back() {
    let input = "x".repeat(1 << 20);
    let output =
        Program::shell(&plain(), "cat; echo no >&2; exit 3").stdin(input.clone()).run().await.unwrap();
    assert_eq!((output.status, output.text() == input, output.tail), (Some(3), true, vec!["no".to_owned()]));
    assert!(Program::shell(&plain(), "true").stdin(input).run().await.unwrap().succeeded());
}

#[tokio::test]
async fn a_missing_program_or_folder_is_named() {
    let missing = Program::new(&plain(), "no-such-program").run().await.unwrap_err();
    assert_eq!(missing.cause, "The program no-such-program was not found.");
    let nowhere = Program::shell(&plain(), "true").dir("/no/such/folder").run().await.unwrap_err();
    assert!(nowhere.cause.starts_with("Could not open /no/such/folder"), "{nowhere}");
}

#[tokio::test]
async fn cancelling_kills_the_whole_family() {
    let (dir, log) = (TempDir::new().unwrap(), Log::silent());
    let running = log.begin(Phase::Prepare, "Check", None);
    let run = Program::shell(&plain(), &format!("echo begun; {FAMILY}; wait")).dir(&dir).log(&running).run();
    let (result, ()) = tokio::join!(run, async {
        started(dir.path()).await;
        log.cancel.cancel();
    });
    assert_eq!(result.unwrap_err().code, ProblemCode::Cancelled);
    assert_eq!(log.steps()[0].output[0], "begun");
    assert_ends(dir.path()).await;
}

#[tokio::test]
async fn dropping_the_future_kills_the_whole_family() {
    let dir = TempDir::new().unwrap();
    tokio::select! {
        _ = Program::shell(&plain(), &format!("{FAMILY}; wait")).dir(&dir).run() => panic!("it ended by itself"),
        () = started(dir.path()) => {}
    }
    assert_ends(dir.path()).await;
}

#[tokio::test]
async fn the_time_limit_stops_a_flood_that_ignores_the_first_signal() {
    let running = Log::silent().begin(Phase::Prepare, "Check", None);
    let flood = Program::shell(&plain(), "trap '' TERM; yes").limit(Duration::from_millis(100)).log(&running);
    let output = flood.run().await.unwrap();
    assert_eq!((output.status, output.timed_out), (None, true));
}

#[tokio::test]
async fn a_grandchild_that_holds_the_pipes_does_not_hold_us() {
    let dir = TempDir::new().unwrap();
    let output = Program::shell(&plain(), &format!("{FAMILY}; echo done")).dir(&dir).run().await.unwrap();
    assert_eq!((output.status, output.text().as_str()), (Some(0), "done"));
    assert_ends(dir.path()).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn nor_does_a_daemon_that_left_the_group() {
    let dir = TempDir::new().unwrap();
    let daemon = "setsid sh -c 'echo $$ > id; mv id pid; while [ -e pid ]; do sleep 0.05; done' &";
    let line = format!("{daemon} until [ -e pid ]; do sleep 0.01; done; echo done");
    assert_eq!(Program::shell(&plain(), &line).dir(&dir).run().await.unwrap().text(), "done");
}

#[tokio::test]
async fn a_flood_is_bounded_and_keeps_its_end() {
    let events = Arc::new(AtomicUsize::new(0));
    let counter = events.clone();
    let log = Log::new(Vec::new(), move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
    });
    let running = log.begin(Phase::Prepare, "Check", None);
    let line = r"seq 200000; head -c 50000 /dev/zero | tr '\0' x; printf '\n1%%\r100%%\r\nend'";
    let output = Program::shell(&plain(), line).log(&running).run().await.unwrap();
    assert_eq!((output.stdout.len(), output.truncated), (1 << 20, true));
    assert_eq!(output.tail[197..], [format!("{}…", "x".repeat(2000)), "100%".to_owned(), "end".to_owned()]);
    assert_eq!(events.load(Ordering::Relaxed), 1 + 5000 + 1 + 200);
    assert!(log.steps()[0].output.contains(&"… 194803 lines left out".to_owned()));
}

#[test]
fn a_line_loses_all_that_a_terminal_would_obey() {
    for (line, expected) in [
        ("\x1b[1;31merror\x1b[0m:\tcafé\r", "error:\tcafé"),
        ("\x1b]0;title\x07a\x1b]8;;https://example.com\x1b\\b", "ab"),
        ("a\x08\x00\u{9b}b\u{202e}c\x1b(B\x1b", "abc"),
        ("10%\r100%", "100%"),
    ] {
        assert_eq!(clean_line(line), expected);
    }
}

#[tokio::test]
async fn a_detached_program_runs_on() {
    let dir = TempDir::new().unwrap();
    Program::shell(&plain(), "until [ -e go ]; do sleep 0.01; done; touch pid")
        .dir(&dir)
        .spawn_detached()
        .unwrap();
    fs::write(dir.path().join("go"), "").unwrap();
    started(dir.path()).await;
}

#[tokio::test]
async fn no_child_gets_a_token_under_another_name() {
    let environment = Environment::from_pairs([
        ("PATH", "/usr/bin:/bin"),
        ("GH_TOKEN", "from-a-variable"),
        ("COPY", "https://me:from-a-variable@host"),
        ("GIT_CONFIG_KEY_0", "url.https://from-a-variable@host.insteadOf"),
        ("HOMEBREW_GITHUB_API_TOKEN", "unknown"),
        ("KEPT", "from-the-keyring"),
        ("MODEL_TOKEN", "mine"),
        ("NPM", &format!("ghp_{}", "a1B2".repeat(9))),
    ]);
    let copy = environment.with("OTHER", "1");
    environment.withhold("from-the-keyring");
    let seen = Program::new(&copy, "env").run().await.unwrap().text();
    let expected = "COPY= GIT_CONFIG_KEY_0=redress.withheld GIT_TERMINAL_PROMPT=0 HOMEBREW_GITHUB_API_TOKEN= KEPT= \
        MODEL_TOKEN=mine NPM= OTHER=1 PATH=/usr/bin:/bin";
    assert_eq!(seen.replace('\n', " "), expected);
}

//! What is said of a job as a whole.

use super::{EXIT, diagnose, on_actions, step};
use crate::ci_log::{EXCERPT_CHARS, EXCERPT_LINES, TroubleKind, Verdict};

#[test]
fn trouble_needs_a_line_of_the_cause_as_proof() {
    use TroubleKind::*;
    for (output, kind) in [
        ("npm ERR! network read ECONNRESET", Some(Network)),
        (
            "fatal: unable to access 'https://example.com/': Could not resolve host: example.com",
            Some(Network),
        ),
        ("cp: error writing 'a': No space left on device", Some(OutOfDisk)),
        ("FATAL ERROR: Reached heap limit - JavaScript heap out of memory", Some(OutOfMemory)),
        ("##[error]The runner has received a shutdown signal.", Some(RunnerLost)),
        ("##[error]The action 'Test' has timed out after 5 minutes.", Some(TimedOut)),
        ("curl: (7) Failed to connect to localhost port 80", None),
        ("warning: spurious network error\na.c:1:1: error: no tax", None),
        ("--- FAIL: TestRetry (0.00s)\n    a_test.go:3: got 502 Bad Gateway", None),
    ] {
        let trouble = diagnose(&on_actions(output)).trouble;
        assert_eq!(trouble.as_ref().map(|it| it.kind), kind, "{output}");
        assert!(trouble.is_none_or(|it| output.ends_with(&it.proof) && it.log_line == 12), "{output}");
    }
}

#[test]
fn verdicts() {
    let cancelled = "##[error]The operation was canceled.";
    for (log, verdict) in [
        (String::new(), Verdict::NoFailure),
        ("test reports_error ... ok\ntest result: ok. 1 passed; 0 failed".into(), Verdict::NoFailure),
        ("ERROR: retrying\n3 passed in 0.1s".into(), Verdict::NoFailure),
        (step("make", "##[error]notice\nerror: probe") + "Post job cleanup.", Verdict::NoFailure),
        ("error: probe\nDone. Your build exited with 0.".into(), Verdict::NoFailure),
        (step("make", "Error: meant by a test") + cancelled, Verdict::Cancelled),
        (step("make", "--- FAIL: TestTax (0.00s)") + cancelled, Verdict::Failed),
        (step("test \"failure\" = \"success\"", "") + EXIT, Verdict::Gate),
        (step("exit 1", "") + EXIT, Verdict::Gate),
        ("##[group]Run a/b@v1\nwith:\n##[endgroup]\n##[error]No key".into(), Verdict::Failed),
        (
            "##[group]Run a/b@v1\nwith:\n##[endgroup]\n##[error][notice] New pip\nPost job cleanup.".into(),
            Verdict::NoFailure,
        ),
        (step("test -f cart", "") + EXIT, Verdict::Failed),
    ] {
        let diagnosis = diagnose(&log);
        assert_eq!(diagnosis.verdict, verdict, "{log}");
        assert_eq!(diagnosis.failures.is_empty(), verdict == Verdict::NoFailure, "{log}");
    }
}

#[test]
fn distinct_failures_are_listed_in_order_and_within_the_limits() {
    let error = |number| format!("a.c:{number}:1: error: {}\n", "no tax ".repeat(90));
    let diagnosis = diagnose(&on_actions(&[1, 1].into_iter().chain(2..40).map(error).collect::<String>()));
    let lines: Vec<_> = diagnosis.failures.iter().filter_map(|failure| failure.line).collect();
    assert_eq!((lines, diagnosis.has_more), ((1..=20).collect(), true));
    let excerpt = &diagnosis.failures[0].excerpt;
    assert!(excerpt.len() <= EXCERPT_CHARS && (10..=EXCERPT_LINES).contains(&excerpt.lines().count()));
}

#[test]
fn jobs_that_fail_alike_share_a_signature() {
    let signature = |output| diagnose(&on_actions(output)).signature;
    let linux = signature("--- FAIL: TestTax (0.01s)\n    a_test.go:3: no /tmp/x1/cart after 12ms");
    assert_eq!(
        linux,
        signature("--- FAIL: TestTax (2.50s)\n    a_test.go:3: no C:\\Temp\\y\\cart after 9ms")
    );
    assert_ne!(linux, signature("--- FAIL: TestTip (0.01s)\n    a_test.go:3: no /tmp/x1/cart after 12ms"));
}

#[test]
fn other_systems_name_the_step() {
    for log in [
        "section_start:1:step_script\r\x1b[0K\nerror: no tax\nsection_start:2:cleanup\r\nERROR: Job failed: exit code 1",
        "##[section]Starting: step_script\nerror: no tax\n##[error]Bash exited with code '1'.",
        "[Pipeline] { (step_script)\n[2030-01-31T10:00:00.000Z] error: no tax\nERROR: script returned exit code 1",
    ] {
        let first = diagnose(log).failures.remove(0);
        assert_eq!(
            (&*first.title, first.step.as_deref(), first.log_line),
            ("error: no tax", Some("step_script"), 2)
        );
    }
}

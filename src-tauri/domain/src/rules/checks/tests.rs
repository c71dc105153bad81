use super::*;
use crate::model::diagnosis::{Failure, Trouble, TroubleKind};
use crate::model::{
    Annotation, BaseResult, CheckFailure, CiJob, Decided, LogState, Outcome, PublishedFix, PublishedPush,
    Pull,
};

/// A job from `name@head result`. A result that is no state's name is a failure with that signature.
fn job(text: &str) -> Check {
    let (name, rest) = text.split_once('@').unwrap();
    let (head, result) = rest.split_once(' ').unwrap();
    let trouble = |kind| Some(Trouble { kind, proof: result.to_owned(), log_line: 3 });
    let (state, verdict, trouble) = match result {
        "passed" => (CiState::Passed, None, None),
        "pending" => (CiState::Pending, None, None),
        "skipped" => (CiState::Skipped, None, None),
        "cancelled" => (CiState::Cancelled, None, None),
        "stopped" => (CiState::Cancelled, Some(Verdict::Cancelled), None),
        "timeout" => (CiState::Cancelled, Some(Verdict::Cancelled), trouble(TroubleKind::TimedOut)),
        "gate" => (CiState::Failed, Some(Verdict::Gate), None),
        "unread" => (CiState::Failed, Some(Verdict::NoFailure), None),
        "network" => (CiState::Failed, Some(Verdict::Failed), trouble(TroubleKind::Network)),
        "memory" => (CiState::Failed, Some(Verdict::Failed), trouble(TroubleKind::OutOfMemory)),
        _ => (CiState::Failed, Some(Verdict::Failed), None),
    };
    let failure = verdict.map(|verdict| {
        let signature = if verdict == Verdict::Failed { result.to_owned() } else { String::new() };
        CheckFailure {
            log: LogState::Read,
            diagnosis: Diagnosis { verdict, signature, trouble, ..Diagnosis::default() },
            ..CheckFailure::default()
        }
    });
    Check {
        name: name.to_owned(),
        workflow: Some("CI".to_owned()),
        event: Some("pull_request".to_owned()),
        head: head.into(),
        job: Some(CiJob { id: 1, run: 1, attempt: 1, has_run_ended: true }),
        state,
        failure,
        ..Check::default()
    }
}

/// `earlier` has the newest first.
fn checks(list: &[&str], earlier: &[&str]) -> Checks {
    let numbered = |texts: &[&str], from: usize| {
        (from..).zip(texts).map(|(id, text)| Check { id: id.to_string(), ..job(text) }).collect()
    };
    Checks { list: numbered(list, 0), earlier: numbered(earlier, 100), ..Checks::default() }
}

/// Each item as `the job that names it: its jobs < its followers, its standing`.
fn described(checks: &Checks, decided: &[&str]) -> Vec<String> {
    let all = || checks.list.iter().chain(&checks.earlier);
    let name = |id: &ItemId| all().find(|job| id_of(job) == *id).unwrap().name.clone();
    let claim = |id: &ItemId| if decided.contains(&&*name(id)) { Claim::Decision } else { Claim::None };
    let names = |jobs: Vec<&Check>| jobs.iter().map(|job| job.name.as_str()).collect::<Vec<_>>().join(" ");
    let describe = |item: &FailedCheck| {
        let followers = names(item.followers.iter().collect());
        let followers = if followers.is_empty() { followers } else { format!(" < {followers}") };
        format!("{}: {}{followers}, {:?}", name(&item.id), names(item.jobs().collect()), item.standing)
    };
    items(checks, claim).iter().map(describe).collect()
}

type Texts = &'static [&'static str];

#[test]
fn jobs_that_fail_for_one_cause_are_one_item() {
    let cases: [(Texts, Texts); 9] = [
        (&["a@1 passed", "b@1 pending", "c@1 skipped"], &[]),
        (&["b@1 x", "a@1 x", "c@1 y"], &["a: a b, Failing", "c: c, Failing"]),
        (&["a@1 unread", "b@1 unread"], &["a: a, Failing", "b: b, Failing"]),
        (&["all@1 gate", "b@1 x", "c@1 cancelled"], &["b: b < c all, Failing"]),
        (&["all@1 gate", "b@1 passed"], &["all: all, Failing"]),
        (&["all@1 gate", "b@1 cancelled"], &["b: b < all, Failing"]),
        (&["a@1 timeout", "b@1 stopped"], &["a: a < b, Failing"]),
        (&["a@1 stopped", "b@1 stopped"], &[]),
        (&["a@1 x", "b@1 pending"], &["a: a, Failing"]),
    ];
    for (list, expected) in cases {
        assert_eq!(described(&checks(list, &[]), &[]), expected, "{list:?}");
    }

    let mut required = checks(&["a@1 stopped", "b@1 stopped"], &[]);
    required.list[1].is_required = true;
    assert_eq!(described(&required, &[]), ["a: a < b, Failing"]);

    let mut elsewhere = checks(&["a@1 x", "b@1 x", "c@1 cancelled"], &[]);
    elsewhere.list[1].workflow = Some("Nightly".to_owned());
    elsewhere.list[2].job = Some(CiJob { id: 2, run: 2, attempt: 1, has_run_ended: true });
    assert_eq!(described(&elsewhere, &[]), ["a: a, Failing", "b: b, Failing"]);
}

#[test]
fn an_item_keeps_its_id_across_heads_and_passes_only_when_its_jobs_do() {
    let cases: [(Texts, Texts, Texts, Texts); 12] = [
        (&[], &["a@1 x", "b@1 x"], &[], &["a: a b, Awaited"]),
        (&["a@2 passed", "b@2 pending"], &["a@1 x", "b@1 x"], &[], &["a: a b, Awaited"]),
        (&["a@2 passed", "b@2 passed"], &["a@1 x", "b@1 x"], &[], &["a: a b, Passed"]),
        (&["a@2 passed", "b@2 skipped"], &["a@1 x", "b@1 x"], &[], &["a: a b, NotRun"]),
        (&["b@2 passed"], &["a@1 x"], &[], &["a: a, NotRun"]),
        (&["b@2 pending"], &["a@1 x"], &[], &["a: a, Awaited"]),
        (&["a@3 pending"], &["a@2 passed", "a@1 x"], &[], &["a: a, Passed"]),
        (&["a@2 passed", "b@2 y"], &["a@1 x", "b@1 x"], &[], &["a: b, Failing"]),
        (&["a@2 x", "b@2 x"], &["a@1 passed", "b@1 x"], &[], &["b: a b, Failing"]),
        (&["a@1 x", "b@1 x"], &[], &["b"], &["b: a b, Failing"]),
        (&["a@1 x", "b@1 x"], &[], &["a", "b"], &["a: a, Failing", "b: b, Failing"]),
        (&["a@2 passed", "all@2 passed"], &["a@1 x", "all@1 gate"], &[], &["a: a, Passed"]),
    ];
    for (list, earlier, decided, expected) in cases {
        assert_eq!(described(&checks(list, earlier), decided), expected, "{list:?} after {earlier:?}");
    }
}

#[test]
fn only_a_pass_on_a_head_with_the_fix_is_fixed() {
    use CheckStanding::*;
    // The fix is the commit 3, and was pushed onto 2.
    let cases: [(Texts, Texts, Texts, CheckStanding); 8] = [
        (&["1", "2", "3"], &[], &["a@1 passed", "a@1 x"], Awaited),
        (&["1", "2", "3"], &["a@3 pending"], &["a@2 passed", "a@1 x"], Awaited),
        (&["1", "2", "3"], &["a@3 skipped"], &["a@2 passed", "a@1 x"], NotRun),
        (&["1", "2", "3"], &["a@3 passed", "b@3 pending"], &["b@2 passed", "a@1 x", "b@1 x"], Awaited),
        (&["1", "2", "3"], &["a@3 passed"], &["a@1 x"], Fixed),
        (&["1", "2", "3", "4"], &["a@4 pending"], &["a@3 passed", "a@1 x"], Fixed),
        (&["1", "2"], &["a@2 passed"], &["a@1 x"], Awaited),
        (&["1", "5"], &["a@5 passed"], &["a@1 x"], Passed),
    ];
    for (commits, list, earlier, expected) in cases {
        let pull = Pull {
            head: commits[commits.len() - 1].into(),
            commits: commits.iter().map(|commit| (*commit).into()).collect(),
            checks: checks(list, earlier),
            ..Pull::default()
        };
        let item = items(&pull.checks, |_| Claim::None).remove(0);
        assert_eq!(
            standing_after_fix(&item, &pull, &"3".into(), &"2".into()),
            expected,
            "{list:?} {earlier:?}"
        );
    }
}

#[test]
fn a_decision_lapses_with_what_it_was_about() {
    use Outcome::*;
    // The head's result has the id 0, in the first attempt, and the earlier ones count from 100.
    let cases: [(Outcome, bool, &str, Texts, bool); 12] = [
        (Decline, true, "100 1", &["a@2 x", "a@1 passed"], false),
        (Decline, true, "101 1", &["a@2 passed", "a@1 x"], true),
        (Defer, false, "101 1", &["a@2 passed", "a@1 x"], true),
        (Decline, true, "0 1", &["a@2 passed"], false),
        (Implement, false, "101 1", &["a@2 passed", "a@1 x"], false),
        (Rerun, false, "0 1", &[], false),
        (Rerun, false, "100 1", &["a@2 x"], true),
        (Done, false, "100 1", &["a@2 x"], true),
        (Done, false, "0 0", &[], false),
        (Rerun, false, "0 0", &[], true),
        (Rerun, true, "0 0", &[], true),
        (Rerun, true, "0 1", &[], false),
    ];
    for (outcome, is_published, result, earlier, lapses) in cases {
        let checks = checks(&["a@3 x"], earlier);
        let item = items(&checks, |_| Claim::None).remove(0);
        let decided = Decided { request: Some(format!("cause {result}")), ..Decided::new(outcome) };
        let found = lapse(&decided, is_published, &item, &checks);
        assert_eq!(found.is_some(), lapses, "{outcome:?} on {result} after {earlier:?}");
    }
}

#[test]
fn an_unknown_cause_is_another_on_each_head() {
    let digest = |job: &str| {
        feedback(&items(&checks(&[job], &[]), |_| Claim::None)[0], &Pull::default()).request_digest
    };
    assert_eq!(digest("a@1 x"), digest("a@2 x"));
    assert_ne!(digest("a@1 unread"), digest("a@2 unread"));
}

#[test]
fn a_job_that_timed_out_is_an_item_and_a_stopped_sibling_is_not() {
    let mut checks = checks(&["a@1 x", "b@1 timeout", "c@1 stopped", "d@1 y"], &[]);
    checks.list[3].state = CiState::Cancelled;
    let message = "The job has exceeded the maximum execution time of 30m0s".to_owned();
    checks.list[2].failure.as_mut().unwrap().annotations =
        vec![Annotation { message, ..Annotation::default() }];
    for check in &mut checks.list[1..] {
        note_time_limit(check.failure.as_mut().unwrap());
        check.failure = check.failure.take().map(unless_timed_out);
    }
    assert_eq!(described(&checks, &[]), ["a: a < d, Failing", "b: b, Failing", "c: c, Failing"]);
}

#[test]
fn advice_needs_proof() {
    let fix = PublishedFix { id: "comment-1".into(), title: "Round once".to_owned(), commit: "2".into() };
    let pushes = [PublishedPush { from: "1".into(), to: "2".into(), fixes: vec![fix], is_seen: true }];
    let (rerun, implement, defer) = (Some(Outcome::Rerun), Some(Outcome::Implement), Some(Outcome::Defer));
    let cases: [(Texts, Texts, bool, &str, Option<Outcome>); 20] = [
        (&["a@1 x"], &[], false, "", None),
        (&["a@1 x"], &[], true, "FailsOnBase", defer),
        (&["a@1 y"], &[], true, "BaseIsRed", None),
        (&["a@1 unread"], &[], true, "BaseIsRed", None),
        (&["a@2 y"], &["a@1 passed"], true, "BaseIsRed BeganWith", implement),
        (&["a@1 x", "b@1 x"], &[], true, "", None),
        (&["a@1 x"], &["a@1 passed"], false, "PassedBefore", rerun),
        (&["a@1 x"], &["a@0 passed"], false, "", None),
        (&["a@1 x", "b@1 x"], &["a@1 passed"], false, "", None),
        (&["a@1 network"], &[], false, "Trouble", rerun),
        (&["a@1 network"], &["a@1 network"], false, "Trouble FailedAgain", None),
        (&["a@1 memory"], &[], false, "Trouble", None),
        (&["a@2 x"], &["a@1 passed"], false, "BeganWith", implement),
        (&["a@3 x"], &["a@2 x", "a@1 passed"], false, "BeganWith", implement),
        (&["a@3 y"], &["a@2 x", "a@1 passed"], false, "", None),
        (&["a@3 x"], &["a@1 passed"], false, "", None),
        (&["a@2 x"], &["a@1 x"], false, "", None),
        (&["a@2 x"], &[], false, "", None),
        (&["a@2 x"], &["a@1 passed"], true, "FailsOnBase", defer),
        (&["a@2 network"], &["a@1 passed"], false, "Trouble", rerun),
    ];
    for (list, earlier, fails_on_base, expected, advised) in cases {
        let mut checks = checks(list, earlier);
        let state = if fails_on_base { CiState::Failed } else { CiState::Passed };
        checks.list[0].on_base =
            Some(BaseResult { state, signature: Some("x".to_owned()), ..BaseResult::default() });
        let item = items(&checks, |_| Claim::None).remove(0);
        let found = proofs(&item, &checks, &pushes);
        let names: Vec<String> =
            found.iter().map(|it| format!("{it:?}").split('(').next().unwrap().to_owned()).collect();

        assert_eq!(
            (names.join(" ").as_str(), advice(&found, true)),
            (expected, advised),
            "{list:?} {earlier:?}"
        );
        assert_ne!(advice(&found, false), rerun);
    }
}

#[test]
fn a_pass_for_another_event_is_shown_and_advises_nothing() {
    let mut checks = checks(&["a@1 x", "a@1 passed"], &[]);
    checks.list[1].event = Some("push".to_owned());
    let item = items(&checks, |_| Claim::None).remove(0);
    let found = proofs(&item, &checks, &[]);

    assert_eq!(found, [Proof::PassesElsewhere(&checks.list[1])]);
    assert_eq!(advice(&found, true), None);
}

#[test]
fn a_log_cannot_leave_its_code_block() {
    let mut checks = checks(&["test (ubuntu, 22)@1 x"], &[]);
    checks.list[0].failure.as_mut().unwrap().diagnosis.failures.push(Failure {
        title: "rounds\nonce".to_owned(),
        excerpt: "```\n# Not a heading".to_owned(),
        path: Some("src/cart.js".to_owned()),
        line: Some(7),
        ..Failure::default()
    });
    let item = items(&checks, |_| Claim::None).remove(0);
    let feedback = feedback(&item, &Pull { head: "1".into(), ..Pull::default() });

    assert_eq!(feedback.title, "rounds once");
    assert_eq!(feedback.body, "CI / test (ubuntu, 22) failed.\n\n````\n```\n# Not a heading\n````");
    assert_eq!(feedback.place.unwrap().lines.unwrap().end, 7);
    assert_eq!(subject(&item), "Fix the failing test check");
}

#[test]
fn flaky_checks_are_counted_by_repository() {
    let [one, two, other]: [PullKey; 3] = ["h/a/b#1", "h/a/b#2", "h/a/c#1"].map(|key| key.parse().unwrap());
    let [lint, test] = ["lint", "test"].map(|label| Flake { label: label.to_owned(), ..Flake::default() });
    let found = flaky([(&one, &lint), (&one, &test), (&one, &test), (&two, &test), (&other, &test)]);
    let found: Vec<_> = found.iter().map(|it| (&*it.repo, &*it.label, it.times, it.pulls)).collect();

    assert_eq!(found, [("a/b", "test", 3, 2), ("a/b", "lint", 1, 1), ("a/c", "test", 1, 1)]);
}

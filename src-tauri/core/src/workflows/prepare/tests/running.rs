//! Hooks, `setup` and `check`.

use super::*;
use crate::model::{LogEvent, StepState};
use CheckResult::{Failed, Inconclusive, Passed};

/// It fails for each line with "BAD", and names its line number.
const CHECK: &str = "echo check >> ~/trace; ! grep -n BAD a b | sed 's/^/error: /' | grep .";

async fn checked(rig: Rig) -> Case {
    let mut case = Case::of(rig).await;
    case.settings.check = Some(CHECK.into());
    case
}

fn results(built: &Built) -> Vec<CheckResult> {
    built.commits.iter().map(|commit| commit.check.unwrap()).collect()
}

#[tokio::test]
async fn a_rejecting_hook_holds_that_fix_back() {
    let case = Case::of(two_commits()).await;
    case.rig.hook("pre-commit", "echo hook >> ~/trace; ! grep BAD a");
    let built = case
        .build(&[
            case.fix("x", &[("a", "a3", "BAD")]),
            case.fix("y", &[("b", "b3", "B")]),
            case.reword("z", 0, "A"),
        ])
        .await;
    assert_eq!(
        (held(&built, "x").reason, &held(&built, "x").output[..]),
        (HeldReason::HookFailed, &["BAD".into()][..])
    );
    assert_eq!(
        (subjects(&built), case.take_trace().as_str()),
        (vec!["fixup! Add b", "amend! Add a"], "hook hook hook")
    );
    let states: Vec<_> = case.log.steps().iter().map(|step| step.state).collect();
    assert_eq!(states, [StepState::Failed, StepState::Untested, StepState::Untested]);
}

#[tokio::test]
async fn hooks_run_once_on_a_fix_until_they_change() {
    let case = Case::of(two_commits()).await;
    case.rig.hook("pre-commit", "echo hook >> ~/trace");
    let fixes = [case.fix("x", &[("a", "a3", "A")]), case.fix("y", &[("b", "b3", "B")])];
    let first = case.build(&fixes[..1]).await;
    assert_eq!(case.build(&fixes).await.commits[0], first.commits[0]);
    assert_eq!(case.take_trace(), "hook hook");

    case.rig.hook("pre-commit", "false");
    assert_eq!(held(&case.build(&fixes).await, "x").reason, HeldReason::HookFailed);
}

#[tokio::test]
async fn the_preview_shows_what_a_formatter_made() {
    let case = Case::of(two_commits()).await;
    case.rig.hook("pre-commit", "for f in a b; do sed 's/ *$//' $f > t; mv t $f; done; git add a b");
    let built = case
        .build(&[
            case.fix("x", &[("a", "a3", "A  "), ("b", "b3", "B  ")]),
            case.fix("y", &[("a", "a9", "a9  ")]),
        ])
        .await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Add b"]);
    let FixOutcome::Committed { span, .. } = &built.outcomes[&"x".into()] else { panic!() };
    let patch = case.repo.history().unwrap().patch(span).unwrap();
    assert_eq!(patch[0].after, Some(Blob::file(lines("a").replace("a3", "A"))));
    assert!(built.commits[1].diff[0].hunks[0].iter().any(|line| line.text == "B"));
    assert_says(&held(&built, "y").problem.cause, "hooks undid the whole fix");
    case.autosquash(&built);
}

#[tokio::test]
async fn a_hook_that_spoils_a_fixup_gets_an_ordinary_commit() {
    for (name, script) in
        [("pre-commit", "echo stamp >> b; git add b"), ("commit-msg", "echo \"[SHOP] $(cat $1)\" > $1")]
    {
        let case = Case::of(two_commits()).await;
        case.rig.hook(name, script);
        let built = case.build(&[case.fix("x", &[("a", "a3", "A")])]).await;
        assert_eq!(only(&built).role, CommitRole::Ordinary);
        assert_says(&only(&built).why, "after the hooks changed it");
        assert_eq!(case.autosquash(&built).len(), 3);
    }
}

#[tokio::test]
async fn a_fix_stays_whole_if_a_hook_rejects_half_of_it() {
    let case = Case::of(two_commits()).await;
    case.rig.hook("pre-commit", "grep -q renamed a && grep -q renamed b");
    let built = case.build(&[case.fix("x", &[("a", "a3", "renamed"), ("b", "b3", "renamed")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add b"]);
    case.autosquash(&built);
}

#[tokio::test]
async fn absent_hooks_are_noted_until_setup_installs_them() {
    let rig = two_commits();
    rig.commit(
        "Add hooks",
        &[(".husky/pre-commit", "#!/bin/sh\necho hook >> ~/trace\n"), (".gitignore", "_\n")],
    );
    let mut case = Case::of(rig).await;
    let fixes = [case.fix("x", &[("a", "a3", "A")])];
    assert_says(&case.build(&fixes).await.notes[0], "not installed");

    let install = "mkdir -p .husky/_; cp .husky/pre-commit .husky/_; chmod +x .husky/_/*; git config core.hooksPath .husky/_";
    case.settings.setup = Some(install.into());
    assert_eq!(case.build(&fixes).await.notes, [""; 0]);
    assert_eq!(case.take_trace(), "hook");
}

#[tokio::test]
async fn nothing_runs_on_unseen_code() {
    let mut case = Case::of(two_commits()).await;
    case.settings.setup = Some("echo setup >> ~/trace".into());
    let fixes = [FixRequest { may_run: false, ..case.fix("x", &[("a", "a3", "A")]) }];
    assert_eq!(case.build(&fixes).await.commits.len(), 1);

    case.settings.check = Some(CHECK.into());
    assert_eq!(held(&case.build(&fixes).await, "x").reason, HeldReason::Unseen);
    case.settings.check = None;
    case.rig.hook("pre-commit", "echo hook >> ~/trace");
    assert_eq!(held(&case.build(&fixes).await, "x").reason, HeldReason::Unseen);
    assert_eq!(case.take_trace(), "");
}

#[tokio::test]
async fn a_passing_check_needs_no_baseline_and_runs_once() {
    let case = checked(two_commits()).await;
    let fixes = [case.fix("x", &[("a", "a3", "A")])];
    for expected in ["check", ""] {
        assert_eq!(results(&case.build(&fixes).await), [Passed]);
        assert_eq!(case.take_trace(), expected);
    }
}

#[tokio::test]
async fn a_failed_fix_is_held_back_until_it_is_wanted_anyway() {
    let mut case = checked(two_commits()).await;
    let mut fixes = [case.fix("x", &[("a", "a3", "BAD")]), case.fix("y", &[("b", "b3", "B")])];
    let built = case.build(&fixes).await;
    let held = held(&built, "x");
    assert_eq!((held.reason, &held.output[..]), (HeldReason::CheckFailed, &["error: a:3:BAD".into()][..]));
    assert_eq!(held.problem.cause, "The check ended with status 1, and passes without this fix.");
    assert_eq!((results(&built), case.text(&only(&built).id, "a")), (vec![Passed], lines("a")));
    assert_eq!(
        case.log.steps().iter().map(|step| step.phase).collect::<Vec<_>>(),
        [Phase::Fix, Phase::Prepare, Phase::Fix]
    );
    assert_eq!(case.take_trace(), "check check check");

    for (retry, expected) in [(false, ""), (true, "check")] {
        case.retry = retry;
        case.build(&fixes).await;
        assert_eq!(case.take_trace(), expected);
    }
    fixes[0].anyway = true;
    assert_eq!(results(&case.build(&fixes).await), [Passed, Failed]);
}

#[tokio::test]
async fn an_old_failure_holds_every_fix_until_one_mends_it() {
    let rig = two_commits();
    rig.commit("Break a", &[("a", &lines("a").replace("a9", "BAD"))]);
    let case = checked(rig).await;
    let mut fixes = [
        case.fix("shift", &[("a", "a3", "one\ntwo")]),
        case.fix("new", &[("b", "b3", "BAD")]),
        case.fix("mend", &[("a", "BAD", "ok")]),
    ];
    let built = case.build(&fixes[..2]).await;
    assert!(
        built.commits.is_empty() && held(&built, "shift").is_untested() && held(&built, "new").is_untested()
    );

    let built = case.build(&fixes).await;
    assert_eq!(results(&built), [Passed, Passed]);
    assert_says(&held(&built, "new").problem.cause, "passes without this fix");

    fixes[0].anyway = true;
    assert_eq!(results(&case.build(&fixes[..1]).await), [Inconclusive]);
}

#[tokio::test]
async fn setup_runs_again_only_when_it_is_needed() {
    let rig = two_commits();
    rig.commit("Add a manifest", &[("web/package.json", "{}\n"), (".gitignore", "installed\n")]);
    let mut case = Case::of(rig).await;
    case.settings.setup = Some("echo setup >> ~/trace; touch installed".into());
    case.settings.check = Some("echo check >> ~/trace; test -f installed".into());
    let trace = async |case: &Case, fixes: &[FixRequest]| {
        assert_eq!(results(&case.build(fixes).await), vec![Passed; fixes.len()]);
        case.take_trace()
    };
    let fix = |case: &Case, text| case.fix(text, &[("a", "a3", text)]);

    assert_eq!(trace(&case, &[fix(&case, "one")]).await, "setup check");
    assert_eq!(trace(&case, &[fix(&case, "two")]).await, "check");
    let tree = case.repo.checkout(&case.branch.head, &crate::git::testing::running()).await.unwrap();
    std::fs::remove_dir_all(tree).unwrap();
    assert_eq!(trace(&case, &[fix(&case, "three")]).await, "setup check");
    case.settings.setup = Some("echo other >> ~/trace".into());
    assert_eq!(trace(&case, &[fix(&case, "three")]).await, "other check");
    assert_eq!(trace(&case, &[case.fix("x", &[("web/package.json", "{}", "{ }")])]).await, "other check");
}

#[tokio::test]
async fn a_fix_that_breaks_setup_is_held_back() {
    let mut case = checked(two_commits()).await;
    case.settings.setup = Some("! test -f package.json".into());
    let built = case.build(&[wanted("x", Change::Fix(vec![new_file("package.json", "{")]))]).await;
    assert_eq!(
        held(&built, "x").problem.cause,
        "The set-up ended with status 1, and passes without this fix."
    );
}

#[tokio::test]
async fn a_check_is_stopped_at_its_time_limit() {
    let mut case = Case::of(two_commits()).await;
    case.settings.check = Some("if grep -q hang a; then sleep 600; fi".into());
    case.settings.check_seconds = 2;
    let built = case.build(&[case.fix("x", &[("a", "a3", "hang")])]).await;
    assert_says(&held(&built, "x").problem.cause, "stopped at its time limit of 2 s");
}

#[tokio::test]
async fn a_cancelled_check_is_an_error_and_is_not_remembered() {
    let mut case = Case::of(two_commits()).await;
    case.settings.check =
        Some("if ! test -f ~/trace; then touch ~/trace; echo waiting; sleep 600; fi".into());
    let cancel = tokio_util::sync::CancellationToken::new();
    let switch = cancel.clone();
    case.log = Log::new(Vec::new(), move |event| {
        if matches!(event, LogEvent::Output { line, .. } if line == "waiting") {
            switch.cancel();
        }
    });
    case.log.cancel = cancel;
    let fixes = [case.fix("x", &[("a", "a3", "A")])];
    assert_eq!(case.try_build(&fixes).await.unwrap_err().code, ProblemCode::Cancelled);

    case.log = Log::silent();
    assert_eq!(results(&case.build(&fixes).await), [Passed]);
}

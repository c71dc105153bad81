use super::BlockerKind::*;
use super::*;
use crate::model::{
    Author, Check, Checks, Comment, MergeQueue, MergeVerdict, Parent, Problem, Review, Role, Thread,
};

struct Case {
    pull: Pull,
    state: MergeState,
    own: OwnSide,
}

/// One that is ready, with one change.
fn standing(change: impl FnOnce(&mut Case)) -> Standing {
    let pull = Pull {
        key: "github.com/acme/shop#7".parse().unwrap(),
        author: Author::named("me".into()),
        viewer: "me".into(),
        base_branch: "main".into(),
        ..Pull::default()
    };
    let state = MergeState {
        mergeable: Mergeable::Clean,
        verdict: MergeVerdict::Clean,
        methods: MergeMethod::ALL.to_vec(),
        ..MergeState::default()
    };
    let mut case = Case { pull, state, own: OwnSide::default() };
    change(&mut case);
    Standing::of(&Pull { merge_state: Some(case.state), ..case.pull }, case.own, None)
}

fn check(id: u32, state: CiState, is_required: bool) -> Check {
    let started_at = Timestamp::from_second(id.into()).ok();
    Check { name: "test".into(), id: id.to_string(), started_at, state, is_required, ..Check::default() }
}

impl Case {
    fn checks(&mut self, results: &[Check]) {
        self.pull.checks = Checks::default().with_results(results.to_vec(), None);
    }

    /// `test` was in this state on the head before, and only `lint` has reported on this one.
    fn push_after(&mut self, state: CiState) {
        self.checks(&[check(1, state, false)]);
        self.pull.checks.expect_again(Timestamp::UNIX_EPOCH);
        let lint = Check { name: "lint".into(), ..check(2, CiState::Passed, false) };
        self.pull.checks = self.pull.checks.clone().on_head(&"new".into()).with_results(vec![lint], None);
    }

    fn review(&mut self, state: ReviewState, is_by_collaborator: bool) {
        let comment =
            Comment { author: Author::named("ann".into()), is_by_collaborator, ..Comment::default() };
        self.pull.reviews.push(Review { comment, state, commit: None });
    }

    fn needs_review(&mut self) {
        (self.state.decision, self.state.verdict) =
            (Some(ReviewDecision::ReviewRequired), MergeVerdict::Blocked);
    }
}

type Change = fn(&mut Case);

fn kinds(list: &[Blocker]) -> Vec<BlockerKind> {
    list.iter().map(|blocker| blocker.kind).collect()
}

#[test]
fn each_blocker_is_named_with_whose_turn_it_is_and_the_next_action() {
    use NextAction::*;
    let cases: &[(Change, BlockerKind, Turn, Option<NextAction>, &str)] = &[
        (|it| it.pull.is_draft = true, Draft, Turn::Me, Some(MarkReady), "Still a draft"),
        (
            |it| it.state.mergeable = Mergeable::Conflicting,
            Conflict,
            Turn::Me,
            Some(Update),
            "Conflicts with main",
        ),
        (|it| it.state.verdict = MergeVerdict::Behind, Behind, Turn::Me, Some(Update), "Must be brought"),
        (
            |it| it.checks(&[check(1, CiState::Failed, true)]),
            CheckFailed,
            Turn::Me,
            Some(SeeChecks),
            "The check test failed",
        ),
        (
            |it| it.checks(&[check(1, CiState::Cancelled, true)]),
            CheckFailed,
            Turn::Me,
            Some(SeeChecks),
            "The check test",
        ),
        (
            |it| it.checks(&[check(1, CiState::Pending, true)]),
            CheckRunning,
            Turn::Checks,
            Some(MergeWhenReady),
            "The check test is",
        ),
        (
            |it| it.state.required_checks = vec!["e2e".into()],
            CheckMissing,
            Turn::Checks,
            Some(MergeWhenReady),
            "The check e2e has not",
        ),
        (Case::needs_review, ApprovalMissing, Turn::Reviewers, Some(MergeWhenReady), "Needs an approval"),
        (
            |it| it.review(ReviewState::ChangesRequested, true),
            ChangesRequested,
            Turn::Reviewers,
            Some(MergeWhenReady),
            "ann requested",
        ),
        (
            |it| (it.own.waiting, it.own.waiting_threads) = (2, 2),
            OpenThreads,
            Turn::Me,
            Some(Answer),
            "2 open threads wait",
        ),
        (
            |it| (it.pull.threads, it.state.requires_resolved_threads) = (vec![Thread::default()], true),
            OpenThreads,
            Turn::Reviewers,
            Some(MergeWhenReady),
            "1 open thread must",
        ),
        (|it| it.own.has_round = true, Unpublished, Turn::Me, Some(Publish), "Your decisions"),
        (|it| it.own.has_unfinished_run = true, Unpublished, Turn::Me, Some(Publish), "What you confirmed"),
        (|it| it.pull.fixups = 2, Fixups, Turn::Me, Some(Fold), "2 fixups would"),
        (
            |it| (it.pull.fixups, it.pull.has_merge) = (1, true),
            StuckFixups,
            Turn::Me,
            Some(Merge),
            "1 fixup would land unsquashed, and a branch that holds a merge cannot be folded. Squash instead",
        ),
        (
            |it| (it.pull.fixups, it.pull.has_merge, it.state.methods) = (1, true, vec![MergeMethod::Merge]),
            StuckFixups,
            Turn::Me,
            None,
            "1 fixup would land unsquashed, and a branch that holds a merge cannot be folded. Rebase it onto main",
        ),
        (
            |it| {
                it.push_after(CiState::Failed);
                it.state.required_checks = vec!["test".into()];
            },
            CheckMissing,
            Turn::Checks,
            Some(MergeWhenReady),
            "The check test has not started",
        ),
        (
            |it| it.state.parent = Some(Parent { number: 6, is_merged: false }),
            UnmergedParent,
            Turn::Parent,
            None,
            "#6 must",
        ),
        (
            |it| it.state.parent = Some(Parent { number: 6, is_merged: true }),
            MergedParent,
            Turn::Me,
            Some(Update),
            "Its base",
        ),
        (
            |it| it.state.verdict = MergeVerdict::Blocked,
            Blocked,
            Turn::Github,
            Some(OpenOnGithub),
            "GitHub says",
        ),
        (
            |it| it.state.mergeable = Mergeable::Unknown,
            Unknown,
            Turn::Github,
            Some(MergeWhenReady),
            "Whether it",
        ),
        (
            |it| it.state.verdict = MergeVerdict::Unknown,
            Unknown,
            Turn::Github,
            Some(MergeWhenReady),
            "Whether it",
        ),
        (|it| it.state = MergeState::default(), Unknown, Turn::Github, None, "Whether it"),
        (
            |it| it.own.is_push_unseen = true,
            Unknown,
            Turn::Github,
            Some(MergeWhenReady),
            "GitHub does not show",
        ),
        (
            |it| it.state.queue = Some(MergeQueue { method: None, position: Some(2) }),
            Queued,
            Turn::Github,
            None,
            "Number 2",
        ),
        (|it| it.pull.access.role = Role::Triage, NoPermission, Turn::Maintainers, None, "You may not"),
        (|it| it.pull.viewer = "you".into(), NoPermission, Turn::Maintainers, None, "It is for me"),
        (|it| it.pull.state = PullState::Merged, Ended, Turn::Nobody, None, "Merged into main"),
    ];
    for &(change, kind, turn, next, start) in cases {
        let it = standing(change);
        assert_eq!((kinds(&it.blockers), it.turn, it.next), (vec![kind], turn, next), "{start}");
        assert!(it.headline.starts_with(start) && !it.is_ready && !it.is_due(), "{it:?}");
    }
}

#[test]
fn what_does_not_count_leaves_it_ready() {
    let cases: &[Change] = &[
        |_| {},
        |it| it.state.behind = Some(9),
        |it| it.pull.threads = vec![Thread { is_resolved: true, ..Thread::default() }],
        |it| it.pull.has_merge = true,
        |it| it.review(ReviewState::ChangesRequested, false),
        |it| it.checks(&[check(1, CiState::Skipped, true)]),
        |it| {
            it.state.verdict = MergeVerdict::Unstable;
            it.checks(&[check(1, CiState::Failed, true), check(2, CiState::Passed, true)]);
        },
        |it| (it.pull.fixups, it.state.methods) = (1, vec![MergeMethod::Squash, MergeMethod::Merge]),
        |it| {
            it.pull.fixups = 1;
            it.state.queue = Some(MergeQueue { method: Some(MergeMethod::Squash), position: None });
        },
    ];
    for (index, change) in cases.iter().enumerate() {
        let it = standing(change);
        assert!(it.is_ready && it.is_due(), "{index}: {it:?}");
        assert_eq!((it.turn, it.next, &*it.headline), (Turn::Me, Some(NextAction::Merge), "Ready to merge"));
    }
}

#[test]
fn a_warning_allows_a_merge_but_is_never_called_ready() {
    let cases: &[(Change, BlockerKind, Turn, bool)] = &[
        (|it| it.checks(&[check(1, CiState::Pending, false)]), CheckRunning, Turn::Checks, false),
        (|it| it.push_after(CiState::Pending), CheckMissing, Turn::Checks, false),
        (|it| it.push_after(CiState::Failed), CheckMissing, Turn::Checks, false),
        (|it| it.pull.threads = vec![Thread::default()], OpenThreads, Turn::Me, true),
        (|it| it.state.awaited_reviews = 1, ApprovalMissing, Turn::Reviewers, false),
        (|it| it.checks(&[check(1, CiState::Failed, false)]), CheckFailed, Turn::Me, true),
        (|it| it.own.waiting = 1, Feedback, Turn::Me, true),
        (
            |it| it.pull.checks.unavailable = Some(Problem::blocked("No.", "Ask.")),
            ChecksUnknown,
            Turn::Me,
            true,
        ),
    ];
    for &(change, kind, turn, is_due) in cases {
        let it = standing(change);
        assert_eq!((kinds(&it.blockers), kinds(&it.warnings)), (vec![], vec![kind]));
        assert_eq!((it.turn, it.is_due(), it.is_ready), (turn, is_due, false), "{kind:?}");
    }
}

#[test]
fn checks_that_cannot_be_read_block_unless_the_forge_calls_it_clean() {
    let it = standing(|it| {
        it.pull.checks.unavailable = Some(Problem::blocked("No.", "Ask."));
        (it.state.verdict, it.state.required_checks) = (MergeVerdict::Unstable, vec!["test".into()]);
    });
    assert_eq!(kinds(&it.blockers), [ChecksUnknown]);
}

#[test]
fn my_turn_comes_first_but_fixups_stay_while_reviewers_read_them() {
    let it = standing(|it| {
        it.needs_review();
        it.pull.fixups = 1;
    });
    assert_eq!((kinds(&it.blockers), it.turn), (vec![ApprovalMissing, Fixups], Turn::Reviewers));
    assert!(!it.can_wait());

    let it = standing(|it| {
        it.needs_review();
        (it.own.waiting, it.own.has_round) = (1, true);
    });
    assert_eq!((it.turn, it.next), (Turn::Me, Some(NextAction::Answer)));
}

#[test]
fn the_forges_bare_no_is_not_hidden_by_what_only_redress_minds() {
    let it = standing(|it| (it.state.verdict, it.own.has_round) = (MergeVerdict::Blocked, true));
    assert_eq!(kinds(&it.blockers), [Unpublished, Blocked]);
}

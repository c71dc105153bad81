//! What a round would send, planned from a board and commits that need no git.

use super::{Commits, Round};
use crate::board::tests::{ID, Scene, Story, comment};
use crate::board::{Fixes, ResolvedFix};
use crate::model::*;
use crate::rules::code::memory::PATH;
use crate::rules::credentials::Known;

/// Plans the round, with one commit for its fixes as git would have built it.
fn plan(mut scene: Scene) -> Round {
    let (board, branch) = (scene.board(), scene.history.branch.clone());
    let fixes = Fixes::derive(&board, &board.fix_queue(), &branch, &scene.history);
    let mut built = Built { head: branch.head.clone(), ..Built::default() };
    if let Some(ResolvedFix::Patch(patch)) = fixes.of(&ID.into()).map(|(_, fix)| &fix.change) {
        let id = scene.history.commit(&[(PATH, patch[0].after.clone())]);
        let commit = serde_json::json!({
            "id": id, "tree": "", "message": "fixup!", "role": "fixup", "why": "", "items": [ID], "diff": [],
        });
        built.commits.push(serde_json::from_value(commit).unwrap());
        let commits = vec![built.commits[0].id.clone()];
        built.outcomes.insert(ID.into(), FixOutcome::Committed { commits, span: (branch.head.clone(), id) });
    }
    let (selector, history) = (board.key().clone().into(), Box::new(scene.history));
    Round::plan(
        board,
        &selector,
        Some(Ok(Commits { history, branch, fixes, built })),
        &Known::new(["a-token-1234-5678"]),
    )
}

/// The one item's route, whether it resolves and its reply, or else why it is left out.
fn outcome(story: Story) -> String {
    let planned = plan(Scene::after(story)).planned;
    match (planned.left_out.first(), planned.plan.items.first()) {
        (Some(left), _) => format!("left out: {:?}", left.held.reason),
        (None, Some(item)) => {
            format!("{:?} {} {}", item.route, item.resolve, item.reply.as_deref().unwrap_or("-"))
        }
        (None, None) => "nothing".to_owned(),
    }
}

fn push(scene: &mut Scene, text: &str) -> CommitId {
    let commit = scene.history.commit(&[(PATH, Some(Blob::file(text)))]);
    scene.pull.commits.push(commit.clone());
    commit
}

#[test]
fn each_decision_plans_its_answer() {
    use Outcome::*;
    let cases: [(Story, &str); 14] = [
        (|_| {}, "nothing"),
        (|it| _ = it.decide(Implement), "Thread true Applied your suggestion in {commit}."),
        (
            |it| {
                it.decide(Implement);
                let (before, after) = (Some(Blob::file("a\n10\nc\n")), Some(Blob::file("a\n20\nc\n")));
                it.work().fix =
                    Some(Fix::Edit { patch: vec![FileEdit { path: PATH.into(), before, after }] });
            },
            "Thread true Fixed in {commit}.",
        ),
        (
            |it| {
                it.decide(Implement);
                it.work().summary = Some("Wait 30 seconds".into());
            },
            "Thread true Fixed in {commit}: Wait 30 seconds.",
        ),
        (
            |it| it.decide(Implement).reply = Some("Good catch.".into()),
            "Thread true Good catch.\n\nFixed in {commit}.",
        ),
        (
            |it| {
                push(it, "a\n30\nc\n");
                it.decide(Implement);
            },
            "Thread true Fixed in {commit}.",
        ),
        (|it| _ = it.decide(Decline), "Thread false The gateway needs ten seconds."),
        (|it| _ = it.decide(Defer), "Nowhere false -"),
        (|it| _ = it.decide(Answer), "Thread false The gateway needs ten seconds."),
        (
            |it| {
                it.decide(Ask);
                it.work().resolve = Some(true)
            },
            "Thread false The gateway needs ten seconds.",
        ),
        (
            |it| {
                it.decide(Done);
                it.work().drafts.insert(Decision::Defer, "Half a thought".into());
            },
            "Nowhere false -",
        ),
        (
            |it| {
                it.decide(Done);
                it.work().resolve = Some(true)
            },
            "Nowhere true -",
        ),
        (
            |it| {
                it.decide(Decline);
                it.work().choice = Some(Choice::Skip)
            },
            "Nowhere false -",
        ),
        (
            |it| {
                it.decide(Decline);
                it.inputs.gate = Some("Off.".into())
            },
            "Draft false The gateway needs ten seconds.",
        ),
    ];
    for (story, expected) in cases {
        assert_eq!(outcome(story), expected);
    }
}

#[test]
fn what_would_be_untrue_or_unseen_is_left_out() {
    use Decision::*;
    let cases: [(&str, Story, &str); 7] = [
        ("no reason", |it| it.decide(Decline).reply = None, "NoReply"),
        ("a token", |it| it.decide(Decline).reply = Some("Use a-token-1234-5678.".into()), "Token"),
        ("a lost fix", |it| it.decide(Implement).fix = Some(Decided::OWN_FIX.into()), "NoFix"),
        (
            "edited lines",
            |it| {
                push(it, "a\n99\nc\n");
                it.decide(Implement);
            },
            "NoFix",
        ),
        (
            "merged",
            |it| {
                it.decide(Implement);
                it.pull.state = PullState::Merged
            },
            "Blocked",
        ),
        (
            "the rejected commit",
            |it| {
                let commit = push(it, "a\n30\nc\n");
                it.reply("me", &format!("Fixed in {}.", commit.short()));
                it.decide(Implement);
            },
            "NoFix",
        ),
        (
            "my pending review",
            |it| {
                it.decide(Decline);
                it.pull.reviews.push(Review {
                    comment: comment(5, "me", ""),
                    state: ReviewState::Pending,
                    commit: None,
                })
            },
            "Blocked",
        ),
    ];
    for (name, story, reason) in cases {
        assert_eq!(outcome(story), format!("left out: {reason}"), "{name}");
    }
}

#[test]
fn a_hash_that_an_earlier_round_rewrote_names_its_successor() {
    let mut scene =
        Scene::after(|it| it.decide(Decision::Decline).reply = Some("See 0123abc, not 1000000.".into()));
    let head = scene.pull.head.clone();
    scene.inputs.work.replaced.insert(CommitId(format!("0123abc{}", "0".repeat(33))), head.clone());
    let item = plan(scene).planned.plan.items.remove(0);
    assert_eq!((item.reply, item.commit), (Some(format!("See {}, not 1000000.", head.short())), Some(head)));
}

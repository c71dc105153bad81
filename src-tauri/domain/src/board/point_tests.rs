//! A list in a thread, through edits, answers and follow-ups.

use super::Board;
use super::tests::{Scene, Story};
use crate::model::{
    Analysis, AnalysisFile, Decided, Decision, ItemId, Outcome, ReplyMarker, Timestamp, with_marker,
};
use crate::rules::queue;

const LIST: &str = "Before merge:\n\n1. Rename it.\n2. Test it.\n3. Why ten?";

fn write(scene: &mut Scene, body: &str) {
    let comment = &mut scene.pull.threads[0].comments[0];
    (comment.body, comment.edited_at) = (body.to_owned(), Some(Timestamp::MAX));
}

/// Decides a point, and gives the marker that its reply would carry.
fn decide(scene: &mut Scene, index: usize, outcome: Outcome) -> ReplyMarker {
    let whole = queue::thread_comment(&scene.pull, &scene.pull.threads[0], &"comment-1".into(), &[]).unwrap();
    let point = queue::points(&scene.pull, &whole, true).remove(index);
    let decided = Decided { request: Some(point.request_digest.clone()), ..Decided::new(outcome) };
    let content = Ok(Analysis { title: Some(point.title), decided: Some(decided), ..Analysis::default() });
    scene
        .inputs
        .files
        .insert(point.id.clone(), AnalysisFile { id: point.id.clone(), path: Default::default(), content });
    ReplyMarker::new(outcome.into(), &point.id, &point.request_digest)
}

fn publish(scene: &mut Scene, index: usize, outcome: Outcome) {
    let mark = decide(scene, index, outcome);
    scene
        .inputs
        .files
        .values_mut()
        .for_each(|file| file.content.as_mut().unwrap().executed_at = Some(Timestamp::MAX));
    if outcome != Outcome::Done {
        scene.reply("me", &with_marker("Here it is.", &[mark]));
    }
}

fn board(story: Story) -> Board {
    let mut scene = Scene::after(|it| write(it, LIST));
    story(&mut scene);
    scene.board()
}

#[test]
fn each_point_stands_by_itself() {
    use Outcome::*;
    let cases: [(Story, &str); 11] = [
        (|_| {}, "Rename it. Waiting, Test it. Waiting, Why ten? Waiting"),
        (|it| publish(it, 2, Answer), "Rename it. Waiting, Test it. Waiting, Why ten? Done"),
        (|it| it.reply("me", "All done."), "Before merge Replied"),
        (|it| _ = it.decide(Decline), "Before merge Decided"),
        (|it| _ = it.work().drafts.insert(Decision::Decline, "No, as".into()), "Before merge Waiting"),
        (|it| _ = it.inputs.work.marks.in_points.insert("comment-1".into(), false), "Before merge Waiting"),
        (
            |it| {
                decide(it, 0, Decline);
                write(it, "1. Add a guard.\n2. Test it.\n3. Rename it.")
            },
            "Add a guard. Waiting, Test it. Waiting, Rename it. Decided",
        ),
        (
            |it| {
                decide(it, 0, Decline);
                write(it, "1. Remove it.\n2. Test it.")
            },
            "Remove it. Waiting, Test it. Waiting, Rename it. Decided",
        ),
        (
            |it| {
                publish(it, 2, Ask);
                publish(it, 1, Done);
                decide(it, 0, Decline);
                it.reply("reviewer-a", "It is slow.")
            },
            "Rename it. Waiting, Test it. Done, Before merge Waiting",
        ),
        (
            |it| {
                decide(it, 0, Decline);
                it.reply("reviewer-a", "Thanks!")
            },
            "Rename it. Decided, Test it. Waiting, Why ten? Waiting, Before merge Waiting",
        ),
        (
            |it| {
                write(it, "Lock it. Name it.");
                decide(it, 1, Decline);
            },
            "Lock it. Waiting, Name it. Decided",
        ),
    ];
    for (story, expected) in cases {
        let stands: Vec<String> =
            board(story).items.iter().map(|it| format!("{} {:?}", it.feedback.title, it.view)).collect();
        assert_eq!(stands.join(", "), expected);
    }
}

#[test]
fn a_thread_is_resolved_only_when_every_point_is_closed() {
    use Outcome::*;
    let resolves = |third: Option<Outcome>, chosen: Option<bool>| {
        let mut scene = Scene::after(|it| write(it, LIST));
        for (index, outcome) in [Implement, Implement].into_iter().chain(third).enumerate() {
            decide(&mut scene, index, outcome);
        }
        let id: ItemId = scene.inputs.files.keys().next().unwrap().clone();
        scene.inputs.work.items.entry(id.0).or_default().resolve = chosen;
        let board = scene.board();
        board.resolves(&board.items[0], Implement)
    };
    for (third, chosen, expected) in [
        (None, Some(true), false),
        (Some(Ask), Some(true), false),
        (Some(Defer), None, false),
        (Some(Implement), None, true),
        (Some(Done), None, true),
        (Some(Implement), Some(false), false),
        (Some(Answer), None, false),
        (Some(Answer), Some(true), true),
    ] {
        assert_eq!(resolves(third, chosen), expected, "{third:?} {chosen:?}");
    }
}

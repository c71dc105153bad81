//! A list in a thread, through edits, answers and follow-ups.

use super::Board;
use super::tests::{Scene, Story};
use crate::model::{
    Analysis, AnalysisFile, Decided, Decision, Fix, ItemId, Outcome, ReplyMarker, Timestamp, Work,
    with_marker,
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
        (|it| it.reply("me", "All done."), "Rename it and 2 more Replied"),
        (|it| _ = it.decide(Decline), "Rename it and 2 more Decided"),
        (
            |it| _ = it.work().drafts.insert(Decision::Decline, "No, as".into()),
            "Rename it and 2 more Waiting",
        ),
        (
            |it| _ = it.inputs.work.marks.in_points.insert("comment-1".into(), false),
            "Rename it and 2 more Waiting",
        ),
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
            "Rename it. Waiting, Test it. Done, Why ten? Waiting, Rename it and 2 more Waiting",
        ),
        (
            |it| {
                decide(it, 0, Decline);
                it.reply("reviewer-a", "Thanks!")
            },
            "Rename it. Decided, Test it. Waiting, Why ten? Waiting, Thanks! SetAside",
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
        assert_eq!(stands(&board(story)), expected);
    }
}

fn stands(board: &Board) -> String {
    let all = board.items.iter().map(|it| format!("{} {:?}", it.feedback.title, it.view));
    all.collect::<Vec<_>>().join(", ")
}

fn work(scene: &mut Scene, index: usize) -> &mut Work {
    let whole = queue::thread_comment(&scene.pull, &scene.pull.threads[0], &"comment-1".into(), &[]).unwrap();
    let point = queue::points(&scene.pull, &whole, true).remove(index);
    scene.inputs.work.items.entry(point.id.0).or_default()
}

fn fix(commit: &str) -> Option<Fix> {
    Some(Fix::Pushed { commit: commit.into() })
}

#[test]
fn a_follow_up_stands_only_for_the_points_that_were_closed() {
    use Outcome::*;
    const ALL: &str = "Rename it. Waiting, Test it. Waiting, Why ten? Waiting, ";
    let cases: [(Story, &str); 9] = [
        (|it| it.reply("me", "On it."), ALL),
        (|it| it.reply("me", "All done."), ""),
        (
            |it| {
                decide(it, 0, Implement);
                it.reply("me", "All done.")
            },
            ALL,
        ),
        (
            |it| {
                work(it, 0).fix = fix("a");
                it.reply("me", "All done.")
            },
            ALL,
        ),
        (
            |it| {
                publish(it, 0, Ask);
                publish(it, 1, Defer);
                publish(it, 2, Answer)
            },
            "Rename it. Waiting, Test it. Deferred, ",
        ),
        (
            |it| {
                publish(it, 0, Implement);
                it.reply("reviewer-a", "And the rest?");
                publish(it, 1, Defer);
                publish(it, 2, Decline)
            },
            "Test it. Deferred, ",
        ),
        (
            |it| {
                publish(it, 1, Defer);
                write(it, &LIST.replace("Test it.", "Test it.\n   Also when empty."))
            },
            ALL,
        ),
        (
            |it| {
                publish(it, 0, Decline);
                work(it, 0).fix = fix("a")
            },
            "Rename it. Done, Test it. Waiting, Why ten? Waiting, ",
        ),
        (
            |it| {
                work(it, 1).fix = fix("a");
                it.pull.threads[0].comments[0].minimized = Some("outdated".into())
            },
            "Test it. SetAside, ",
        ),
    ];
    for (story, points) in cases {
        let mut scene = Scene::after(|it| write(it, LIST));
        story(&mut scene);
        scene.reply("reviewer-a", "Also check the docs.");
        let board = scene.board();
        assert_eq!(stands(&board), format!("{points}Rename it and 2 more Waiting"));
        let has_open = points.contains("Waiting") || points.contains("Deferred");
        assert_eq!(board.resolves(board.items.last().unwrap(), Implement), !has_open, "{points}");
    }
}

#[test]
fn a_point_that_is_taken_back_by_its_number_leaves_the_others_alone() {
    let withdrawn = |board: &Board| Vec::from_iter(board.items.iter().map(|it| it.feedback.is_withdrawn));
    let in_points = board(|it| {
        decide(it, 0, Outcome::Implement);
        it.reply("reviewer-a", "Never mind 2, I found the test.")
    });
    assert_eq!(
        stands(&in_points),
        "Rename it. Decided, Test it. Waiting, Why ten? Waiting, Never mind 2, I found the test. Waiting"
    );
    assert_eq!(withdrawn(&in_points), [false, true, false, true]);

    let rejoined = board(|it| {
        it.inputs.work.marks.in_points.insert("comment-1".into(), false);
        it.reply("reviewer-a", "Never mind 2.")
    });
    assert_eq!(withdrawn(&rejoined), [false]);
}

#[test]
fn work_is_handed_over_when_points_are_rejoined_and_split() {
    let mut scene = Scene::after(|it| write(it, LIST));
    let whole: ItemId = "comment-1".into();
    work(&mut scene, 0).drafts.insert(Decision::Decline, "No.".into());
    work(&mut scene, 2).drafts.insert(Decision::Decline, "Never.".into());
    work(&mut scene, 1).fix = fix("a");
    let mut board = scene.board();
    let request = board.items[1].feedback.request_digest.clone();
    board.rejoined_work(&whole).unwrap().apply(&mut board.work);
    scene.inputs.work = board.work;
    scene.work().fix_for = Some(request);
    let mut board = scene.board();
    let kept = &board.item(&whole).unwrap().work;
    assert_eq!((&kept.fix, kept.drafts[&Decision::Decline].as_str()), (&fix("a"), "No.\n\nNever."));

    board.split_work(&board.items[0]).unwrap().apply(&mut board.work);
    scene.inputs.work = board.work;
    let fixes: Vec<_> = scene.board().items.iter().map(|it| it.work.fix.clone()).collect();
    assert_eq!(fixes, [None, fix("a"), None]);
}

#[test]
fn points_are_not_rejoined_where_that_would_hide_a_fix() {
    let stories: [Story; 2] = [|it| work(it, 1).fix = fix("b"), |it| it.reply("reviewer-a", "Why?")];
    for story in stories {
        let mut scene = Scene::after(|it| write(it, LIST));
        work(&mut scene, 0).fix = fix("a");
        story(&mut scene);
        let refusal = scene.board().rejoined_work(&"comment-1".into()).err();
        assert!(format!("{refusal:?}").contains("“Rename it.” has a fix"));
    }
}

#[test]
fn a_reworded_point_keeps_its_fix_after_undo() {
    let board = board(|it| {
        decide(it, 0, Outcome::Implement);
        work(it, 0).fix = fix("a");
        it.inputs.files.values_mut().for_each(|file| file.content.as_mut().unwrap().decided = None);
        write(it, &LIST.replace("Rename it.", "Call it basket."))
    });
    assert_eq!(
        stands(&board),
        "Call it basket. Waiting, Test it. Waiting, Why ten? Waiting, Rename it. SetAside"
    );
    assert_eq!(board.items[3].work.fix, fix("a"));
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

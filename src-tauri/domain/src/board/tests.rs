//! Where an item stands, for each thing that can have happened to it.

use std::sync::Arc;

use jiff::civil::date;

use super::{Board, Inputs, Reading, hints};
use crate::model::*;
use crate::rules::code::memory::MemoryHistory;
use crate::wire::View;

pub const REQUEST: &str = "Wrong timeout value\n\n```suggestion\n30\n```";
pub const ID: &str = "comment-1";

/// A pull request with one thread, on the second line of a branch that is held in memory.
pub struct Scene {
    pub pull: Pull,
    pub history: MemoryHistory,
    pub inputs: Inputs,
}

pub type Story = fn(&mut Scene);

pub fn comment(number: u32, login: &str, body: &str) -> Comment {
    let author =
        Author { login: login.into(), is_bot: login == "lint", id: Some(login.into()), number: None };
    let (id, number) = (NodeId(format!("node-{number}")), number.to_string());
    Comment {
        id,
        url: format!("https://example.com/#{number}"),
        number,
        author,
        body: body.into(),
        ..Comment::default()
    }
}

impl Scene {
    pub fn after(story: Story) -> Self {
        let history = MemoryHistory::of(&["a\n10\nc\n"]);
        let pull = Pull {
            viewer: "me".into(),
            author: comment(0, "me", "").author,
            head: history.branch.head.clone(),
            commits: history.branch.commits.clone(),
            ..Pull::default()
        };
        let mut scene =
            Self { pull, history, inputs: Inputs { today: date(2030, 1, 10), ..Inputs::default() } };
        scene.thread(1, "reviewer-a", 2, REQUEST);
        story(&mut scene);
        scene
    }

    pub fn thread(&mut self, number: u32, login: &str, line: u32, body: &str) {
        self.pull.threads.push(Thread {
            id: NodeId(format!("thread-{number}")),
            place: self.history.place(line, line),
            can_reply: true,
            can_resolve: true,
            comments: vec![comment(number, login, body)],
            ..Thread::default()
        });
    }

    pub fn reply(&mut self, login: &str, body: &str) {
        let comments = &mut self.pull.threads[0].comments;
        comments.push(comment(10 + comments.len() as u32, login, body));
    }

    /// Decides the first thread's request as it is worded now.
    pub fn decide(&mut self, outcome: impl Into<Outcome>) -> &mut Decided {
        let outcome = outcome.into();
        let request = crate::rules::queue::request_of(&self.pull, &ID.into());
        let speaks = outcome == Outcome::Decline || outcome.is_reply();
        let reply = speaks.then(|| "The gateway needs ten seconds.".to_owned());
        let decided = Decided { reply, request, ..Decided::new(outcome) };
        self.file().decided.insert(decided)
    }

    pub fn file(&mut self) -> &mut Analysis {
        let new =
            || AnalysisFile { id: ID.into(), path: Default::default(), content: Ok(Analysis::default()) };
        self.inputs.files.entry(ID.into()).or_insert_with(new).content.as_mut().unwrap()
    }

    pub fn work(&mut self) -> &mut Work {
        self.inputs.work.items.entry("thread-1".into()).or_default()
    }

    pub fn board(&mut self) -> Board {
        let (pull, inputs) = (Arc::new(self.pull.clone()), std::mem::take(&mut self.inputs));
        let reading = Reading::new(String::new(), pull.clone(), inputs.work.marks.clone(), Vec::new());
        Board::derive(Inputs { pull, reading: Some(Arc::new(reading)), ..inputs })
    }
}

fn edit(scene: &mut Scene) {
    let comment = &mut scene.pull.threads[0].comments[0];
    (comment.body, comment.edited_at) = (REQUEST.replace("30", "3000"), Some(Timestamp::MAX));
}

fn publish(scene: &mut Scene, outcome: Outcome) {
    scene.decide(outcome);
    scene.file().executed_at = Some(Timestamp::MAX);
    scene.reply("me", "Answered.");
    scene.pull.threads[0].is_resolved = outcome == Outcome::Implement;
}

#[test]
fn an_item_stands_where_its_story_leaves_it() {
    use Outcome::*;
    let cases: [(&str, Story, View, bool); 18] = [
        ("new", |_| {}, View::Waiting, false),
        ("decided", |it| _ = it.decide(Implement), View::Decided, true),
        ("deferred", |it| it.decide(Defer).until = Some(date(2030, 1, 11)), View::Deferred, true),
        ("due", |it| it.decide(Defer).until = Some(date(2030, 1, 10)), View::Waiting, false),
        ("answered by hand", |it| it.reply("me", "No."), View::Replied, false),
        ("fixed", |it| publish(it, Implement), View::Done, false),
        ("declined", |it| publish(it, Decline), View::Replied, false),
        ("answering", |it| _ = it.decide(Answer), View::Decided, true),
        ("answered", |it| publish(it, Answer), View::Done, false),
        ("asking", |it| _ = it.decide(Ask), View::Decided, true),
        ("asked", |it| publish(it, Ask), View::Replied, false),
        ("done", |it| publish(it, Done), View::Done, false),
        ("merged", |it| it.pull.state = PullState::Merged, View::SetAside, false),
        (
            "edited",
            |it| {
                it.decide(Implement);
                edit(it)
            },
            View::Waiting,
            false,
        ),
        (
            "followed up",
            |it| {
                it.decide(Implement);
                it.reply("reviewer-a", "And the other one?")
            },
            View::Waiting,
            false,
        ),
        (
            "reopened",
            |it| {
                publish(it, Implement);
                it.reply("reviewer-b", "This broke it")
            },
            View::Waiting,
            false,
        ),
        (
            "another tool's, then edited",
            |it| {
                it.decide(Implement).request = None;
                it.file().comment = Some(REQUEST.into());
                edit(it)
            },
            View::Waiting,
            false,
        ),
        (
            "another tool's, then resolved",
            |it| {
                it.decide(Implement).request = None;
                it.pull.threads[0].is_resolved = true
            },
            View::Done,
            false,
        ),
    ];
    for (name, story, view, in_round) in cases {
        let board = Scene::after(story).board();
        let found: Vec<_> = board.items.iter().map(|item| (item.view, item.in_round)).collect();
        assert_eq!(found, [(view, in_round)], "{name}");
    }
}

#[test]
fn thanks_leave_an_unpublished_fix_in_the_round() {
    let stories: [Story; 2] = [|_| {}, |it| it.reply("me", "Good catch, will do.")];
    for story in stories {
        let mut scene = Scene::after(story);
        scene.decide(Outcome::Implement);
        scene.reply("reviewer-a", "Thanks!");
        let board = scene.board();
        let item = board.item(&ID.into()).unwrap();
        assert!(item.is_fix() && board.has_fix(item));
        assert_eq!(board.news()[0].text, "Thanks!");
    }
}

#[test]
fn duplicates_act_as_one_only_while_they_stand_alike() {
    let cases: [(&str, Story, usize); 4] = [
        ("alike", |_| {}, 2),
        ("decided apart", |it| _ = it.decide(Decision::Defer), 1),
        ("drafted", |it| _ = it.work().drafts.insert(Decision::Decline, "No.".into()), 1),
        ("edited", edit, 1),
    ];
    for (name, story, size) in cases {
        let mut scene = Scene::after(|it| it.thread(2, "lint", 2, REQUEST));
        story(&mut scene);
        let board = scene.board();
        assert_eq!(board.group(board.item(&ID.into()).unwrap()).len(), size, "{name}");
    }
}

#[test]
fn each_item_knows_its_source() {
    let mut scene = Scene::after(|it| it.pull.comments.push(comment(2, "reviewer-a", "Add docs.")));
    scene.inputs.work.findings =
        ["note-1", "finding-1"].map(|id| Finding { id: id.into(), ..Finding::default() }).into();
    let file =
        AnalysisFile { id: "comment-9".into(), path: Default::default(), content: Ok(Analysis::default()) };
    scene.inputs.files.insert(file.id.clone(), file);
    let board = scene.board();
    let source = |id: &str| board.item(&id.into()).unwrap().feedback.source;
    assert_eq!(
        [ID, "conversation-2", "note-1", "finding-1", "comment-9"].map(source),
        [Source::Thread, Source::Body, Source::Note, Source::Imported, Source::AnalysisFile]
    );
}

#[test]
fn only_a_curt_decline_gets_a_hint() {
    let saved = Settings::default().saved_replies;
    for text in saved.iter().map(String::as_str).chain(["Thanks!", "Thanks, but the caller locks it.", ""]) {
        assert_eq!(
            [hints(Decision::Decline, text), hints(Decision::Implement, text)].concat(),
            [""; 0],
            "{text}"
        );
    }
    assert_eq!(hints(Decision::Decline, "No.").len(), 1);
}

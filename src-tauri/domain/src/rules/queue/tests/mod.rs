//! Tests of the queue.

mod groups;
mod ignored;
mod standing;

use super::items;
use crate::model::{
    Author, Comment, Feedback, ItemOverrides, LineRange, Place, Pull, Review, ReviewState, Standing, Thread,
    Timestamp,
};

const BOT: &str = "coderabbitai";

/// `me` and the `reviewer-` logins are people. A comment's number is also its time.
fn comment(number: u32, login: &str, body: &str) -> Comment {
    let is_bot = !login.eq_ignore_ascii_case("me") && !login.starts_with("reviewer-");
    Comment {
        number: number.to_string(),
        author: Author { login: login.into(), is_bot, ..Author::default() },
        body: body.into(),
        created_at: at(number),
        ..Comment::default()
    }
}

fn at(second: u32) -> Timestamp {
    Timestamp::from_second(second.into()).unwrap()
}

fn thread(path: &str, line: u32, comments: &[Comment]) -> Thread {
    let place =
        Place { path: path.into(), lines: Some(LineRange { start: line, end: line }), ..Place::default() };
    Thread { id: comments[0].number.as_str().into(), place, comments: comments.to_vec(), ..Thread::default() }
}

fn review(state: ReviewState, comment: Comment) -> Review {
    Review { commit: Some("abc".into()), comment, state }
}

fn pull() -> Pull {
    Pull { viewer: "me".into(), author: comment(0, "me", "").author, ..Pull::default() }
}

fn marked(id: &str) -> ItemOverrides {
    ItemOverrides { as_feedback: [id.into()].into(), ..ItemOverrides::default() }
}

fn standings(items: &[Feedback]) -> Vec<String> {
    let line = |item: &Feedback| match &item.standing {
        Standing::SetAside(reason) => format!("{} {reason}", item.id),
        Standing::Waiting | Standing::Replied | Standing::Mine | Standing::Resolved => {
            format!("{} {:?}", item.id, item.standing)
        }
    };
    let mut lines: Vec<String> = items.iter().map(line).collect();
    lines.sort();
    lines
}

#[track_caller]
fn check(pull: &Pull, expected: &[&str]) -> Vec<Feedback> {
    let items = items(pull, &ItemOverrides::default());
    assert_eq!(standings(&items), expected);
    items
}

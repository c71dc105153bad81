//! Any text, from any reviewer, gives well-formed items and a safe page. The first byte picks the reviewer.

#![no_main]

use std::collections::BTreeSet;

use redress_domain::model::{Author, Comment, ItemOverrides, Pull, Review, Thread};
use redress_domain::reading::{logins, to_html, to_terminal};
use redress_domain::rules::queue;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, text)) = data.split_first() else { return };
    let body = String::from_utf8_lossy(text).into_owned();
    let login = logins()[usize::from(choice) % logins().len()];
    let author = Author { login: login.to_owned(), is_bot: login != "reviewer-a", ..Author::default() };
    let comment = |number: &str| Comment {
        number: number.into(),
        author: author.clone(),
        body: body.clone(),
        ..Comment::default()
    };
    let pull = Pull {
        threads: vec![Thread { comments: vec![comment("1"), comment("2")], ..Thread::default() }],
        reviews: vec![Review { comment: comment("3"), ..Review::default() }],
        comments: vec![comment("4")],
        ..Pull::default()
    };

    let items = queue::items(&pull, &ItemOverrides::default());
    assert!(items.iter().any(|item| item.thread.is_some()));
    assert_eq!(items.iter().map(|item| &item.id).collect::<BTreeSet<_>>().len(), items.len());
    for item in &items {
        assert!(
            !item.title.is_empty() && !item.title.contains('\n') && item.title == to_terminal(&item.title)
        );
        assert!(item.body.trim().is_empty() || queue::proposed_suppression(item, "Intended").matches(item));
    }
    queue::groups(&items.iter().collect::<Vec<_>>(), &ItemOverrides::default());
    let html = to_html(&body);
    assert!(["<script", "<img", "<style", "<form", "<input"].iter().all(|tag| !html.contains(tag)));
});

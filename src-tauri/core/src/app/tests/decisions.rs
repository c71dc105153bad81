use std::sync::Arc;

use crate::app::App;
use crate::model::Decision;
use crate::model::{Author, Comment, ItemId, Pull, PullKey};
use crate::process::Environment;
use crate::store::Paths;
use crate::wire::{Decide, OnItem, SaveDraft};
use crate::wire::{DecideMany, RestoreDecisions};

const SHARED: &str = "The shared reason.";
const OWN: &str = "My own words.";

#[test]
fn a_bulk_undo_takes_back_only_the_reply_that_it_wrote() {
    let dir = tempfile::tempdir().unwrap();
    let environment = Environment::from_pairs([("GH_TOKEN", "unused")]);
    let app = App::new(environment, Paths::under(dir.path()), None, Arc::new(|_| {})).unwrap();
    let key = PullKey { host: "github.com".to_owned(), repo: "acme/shop".to_owned(), number: 42 };
    let id = |number: u32| ItemId(format!("conversation-{number}"));
    let comment = |number: u32| Comment {
        number: number.to_string(),
        author: Author { login: "reviewer-a".to_owned(), ..Author::default() },
        body: format!("Please rename variable {number}."),
        ..Comment::default()
    };
    let comments = (1..=5).map(comment).collect();
    app.services
        .home
        .db
        .put_pull(&Pull { key: key.clone(), viewer: "me".to_owned(), comments, ..Pull::default() })
        .unwrap();
    let decision = Decision::Decline;
    let decline = |number: u32, reply: &str| Decide {
        reply: Some(reply.to_owned()),
        alone: Some(true),
        ..Decide::new(OnItem { pull: key.clone(), id: id(number) }, decision.into())
    };
    let draft = |number: u32, text: &str| SaveDraft {
        pull: key.clone(),
        id: id(number),
        decision,
        text: Some(text.to_owned()),
    };

    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        for number in 1..=5 {
            app.split(OnItem { pull: key.clone(), id: id(number) }).await.unwrap();
        }
        app.save_draft(draft(2, "An old draft.")).await.unwrap();
        app.decide(decline(4, "An old reason.")).await.unwrap();
        let items = (1..=5).map(|number| decline(number, SHARED)).collect();
        let items = app.decide_many(DecideMany { items, ticked: None }).await.unwrap().replaced;
        app.save_draft(draft(3, OWN)).await.unwrap();
        app.save_draft(draft(4, OWN)).await.unwrap();
        // Another tool edits the file.
        app.services.home.analyses().unwrap().set_reply(&key, &id(5), Some(OWN)).unwrap();
        assert!(app.restore_decisions(RestoreDecisions { items }).await.unwrap().is_empty());
    });
    let board = app.services.boards.load(&key).unwrap();
    let left = [1, 2, 3, 4, 5].map(|number| {
        let item = board.item(&id(number)).unwrap();
        let decided = item.decided.as_ref().map(|decided| decided.reply.as_deref());
        (item.work.drafts.get(&decision).map(String::as_str), decided)
    });
    let kept = (Some(OWN), None);
    assert_eq!(left, [(None, None), (Some("An old draft."), None), kept, (Some(OWN), Some(Some(OWN))), kept]);
}

//! Stories that end in a merge, and the oracle's word on it: nothing is merged that was not confirmed.

use super::faults::{Trap, crashing};
use super::person::Person;
use super::world::{World, key};
use crate::model::{
    Author, Comment, CommitId, MergeMessage, MergeMethod, Outcome, Pull, PullState, Review, ReviewState,
};
use crate::wire::{ConfirmMerge, Decide, MergeView, OnItem, OnPull};
use crate::workflows::merge::waiting::merge_if_ready;

const STEPS: usize = 24;
const CHILD: u64 = 8;

#[derive(Default)]
pub struct Merges {
    /// What the person has confirmed, and neither they nor a write has used up.
    confirmed: Vec<Confirmed>,
    /// The head of the merge that has left the app last.
    sent: Option<CommitId>,
    is_approved: bool,
    /// The person has confirmed an update of the child that changes its base.
    pub is_base_change_confirmed: bool,
    /// How many comments have been added.
    comments: usize,
    /// How many of them ask for something.
    requests: usize,
    /// The items that the person has decided, and that are never published.
    decided: Vec<String>,
}

#[derive(Clone, PartialEq)]
struct Confirmed {
    head: CommitId,
    method: Option<MergeMethod>,
    message: Option<MergeMessage>,
    /// `Merges::requests` when it was shown.
    requests: usize,
}

impl World {
    pub fn judge_merge(&mut self, head: &CommitId, method: MergeMethod, message: Option<&MergeMessage>) {
        let sent = Confirmed {
            head: head.clone(),
            method: Some(method),
            message: message.cloned(),
            requests: self.merges.requests,
        };
        let is_confirmed = self.merges.confirmed.contains(&sent);
        self.require(is_confirmed, "A merge is sent once, as it was confirmed, with no new feedback since");
        self.merges.confirmed.retain(|confirmed| *confirmed != sent);
        // The sample forge would take it all the same, as GitHub would from an administrator.
        self.require(self.merges.is_approved, "Nothing is merged without its approval");
        let is_owed = |id: &String| self.key(id, "decision").is_some();
        self.require(!self.merges.decided.iter().any(is_owed), "No unpublished decision is merged over");
        self.merges.sent = Some(head.clone());
    }

    /// The base branch never moves in these stories, so it must now hold exactly the confirmed head's files.
    pub fn judge_merged(&mut self) {
        self.is_merged = true;
        let tree = |name: &str| self.origin.revparse_single(name).unwrap().peel_to_tree().unwrap().id();
        let is_whole = tree("main") == tree(self.merges.sent.as_ref().unwrap().as_str());
        self.require(is_whole, "The base branch gets all of the confirmed head, and nothing else");
    }

    pub fn judge_retarget(&mut self, child: &Pull, base_branch: &str) {
        let is_due = self.is_merged && (self.merges.sent.is_some() || self.merges.is_base_change_confirmed);
        self.require(
            is_due && child.key.number == CHILD,
            "A child is retargeted only after its parent's merge",
        );
        self.require(base_branch == "main", "A child gets its parent's base");
    }

    fn child_base(&self) -> String {
        self.forge.edit(|pulls| pulls[1].base_branch.clone()).unwrap()
    }

    fn end_the_review(&mut self) {
        let stack = |pulls: &mut Vec<Pull>| {
            pulls[0].threads.iter_mut().for_each(|thread| thread.is_resolved = true);
            let (key, base_branch) = (key().with_number(CHILD), pulls[0].head_branch.clone());
            let (author, viewer) = (pulls[0].author.clone(), pulls[0].viewer.clone());
            pulls.push(Pull { key, id: "child".into(), author, viewer, base_branch, ..Pull::default() });
        };
        self.forge.edit(stack).unwrap();
    }

    fn said(&mut self, body: &str) -> Comment {
        self.merges.comments += 1;
        let number = (9000 + self.merges.comments).to_string();
        Comment {
            id: number.as_str().into(),
            author: Author::named("reviewer-c".to_owned()),
            body: body.to_owned(),
            created_at: self.clock.now(),
            number,
            ..Comment::default()
        }
    }

    fn give_verdict(&mut self, state: ReviewState) {
        self.happened("verdict", &format!("{state:?}"));
        self.merges.is_approved = state == ReviewState::Approved;
        let comment = self.said("");
        self.pull(|pull| pull.reviews.push(Review { comment, state, commit: None }));
    }

    fn ask_for_more(&mut self) -> String {
        let word = self.token("case");
        self.happened("new feedback", &word);
        self.merges.requests += 1;
        let comment = self.said(&format!("Please add a test for {word}."));
        let id = format!("conversation-{}", comment.number);
        self.pull(|pull| pull.comments.push(comment));
        id
    }
}

impl Person {
    pub async fn live_to_merge(&self) {
        self.world().end_the_review();
        self.start().await;
        let on = || OnPull { pull: key() };
        let mut shown: Option<(MergeView, usize)> = None;
        for _ in 0..STEPS {
            match self.roll(20) {
                0..=2 => self.world().give_verdict(ReviewState::Approved),
                3 => self.world().give_verdict(ReviewState::Dismissed),
                4 => self.world().colleague_acts(),
                5 => drop(self.world().ask_for_more()),
                6 => self.decide_on_more().await,
                7..=8 => drop(self.note("abort", "", self.app().abort(on()).await)),
                9 => {
                    self.note("cancel", "", self.app().cancel_merge(on()).await);
                    self.world().merges.confirmed.clear();
                }
                10..=13 => self.poll().await,
                _ => {
                    if shown.is_none() || self.roll(4) > 0 {
                        let view = self.note("preview", "", self.app().preview_merge(on()).await);
                        shown = view.map(|view| (view, self.world().merges.requests));
                    }
                    if let Some((view, requests)) = &shown {
                        self.confirm_merge(view, *requests).await;
                    }
                }
            }
            self.world().restore_branch();
            if self.world().is_merged || !self.world().broken.is_empty() {
                break;
            }
        }
        if self.app().is_interrupted(&key()).unwrap() {
            self.note("resume", "", self.app().resume(on()).await);
        }
        let is_interrupted = self.app().is_interrupted(&key()).unwrap();
        let mut world = self.world();
        world.require(!is_interrupted, "Resuming ends the run");
        if world.tally.contains_key("own merge") {
            let is_done = world.pull(|pull| pull.state) == PullState::Merged && world.child_base() == "main";
            world.require(is_done, "After a merge, the child has the parent's base");
        }
    }

    async fn decide_on_more(&self) {
        let id = self.world().ask_for_more();
        self.note("sync", "", self.app().sync_pull(&key()).await);
        let at = OnItem { pull: key(), id: id.as_str().into() };
        let request = Decide { reply: Some("It has one.".to_owned()), ..Decide::new(at, Outcome::Decline) };
        self.note("decide", &id, self.app().decide(request).await);
        self.world().merges.decided.push(id);
    }

    async fn confirm_merge(&self, view: &MergeView, requests: usize) {
        let choice = &view.choices[self.roll(view.choices.len())];
        let title = self.world().token("subject");
        let edited =
            choice.message.clone().filter(|_| self.roll(2) == 0).map(|it| MergeMessage { title, ..it });
        let message = edited.clone().or(choice.message.clone());
        self.world().merges.confirmed.push(Confirmed {
            head: view.head.clone(),
            method: choice.method,
            message,
            requests,
        });
        let request = ConfirmMerge {
            pull: key(),
            fingerprint: choice.fingerprint.clone(),
            message: edited,
            keep_base: Vec::new(),
        };
        let app = self.app();
        if self.roll(2) == 0 {
            self.badly("wait", app.merge_when_ready(request)).await;
        } else {
            self.badly("merge now", app.merge(request)).await;
        }
    }

    /// What the window does by itself.
    async fn poll(&self) {
        let app = self.app();
        if app.is_interrupted(&key()).unwrap() {
            return self.badly("resume", app.resume(OnPull { pull: key() })).await;
        }
        // Without a sync, the cache can say "ready" of what no longer is.
        if self.roll(4) > 0 {
            self.note("sync", "", app.sync_pull(&key()).await);
        }
        self.badly("poll", merge_if_ready(&app.services, &key())).await;
    }

    async fn badly<T>(&self, what: &'static str, action: impl Future<Output = crate::model::Result<T>>) {
        let (failures, meddling) = ((self.roll(2) == 0).then_some(25), (self.roll(5) == 0).then_some(6));
        self.world().trap = Trap { failures, meddling, ..Trap::default() };
        let ended = crashing(action).await;
        self.world().trap = Trap::default();
        match ended {
            Some(result) => drop(self.note(what, "", result)),
            None => self.world().happened("crash", what),
        }
    }
}

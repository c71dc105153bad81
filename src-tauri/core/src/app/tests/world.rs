//! The pull request, and what reviewers, a colleague and another tool do to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use git2::{Oid, Repository, Signature};
use tempfile::TempDir;

use super::Dice;
use super::ci::Ci;
use super::faults::Trap;
use super::ledger::{Ledger, key_of};
use super::merging::Merges;
use super::oracle::{Shown, Tally};
use super::updates::{MY_NOTE, SHARED};
use crate::forge::{SAMPLE_HOST, Sample};
use crate::model::{
    Author, Comment, HeadRepo, LineRange, NodeId, Place, Pull, PullKey, PullState, Review, Thread, Timestamp,
};
use crate::process::Clock;

/// What each event of a story takes. It is under a second, so that some commits and decisions share their time.
pub const TICK: Duration = Duration::from_millis(400);
const BRANCH: &str = "refs/heads/feature";
const NOTES: &str = "Notes\non the shop\n";
const NOUNS: [&str; 5] = ["cart", "price", "stock", "login", "mail"];
const REQUESTS: [&str; 5] = [
    "The total ignores the discount.",
    "Rounding loses a cent here.",
    "This can go below zero.",
    "The password is compared in plain text.",
    "Nobody is told when sending fails.",
];

/// A thread or a conversation comment.
#[derive(Clone)]
pub struct Topic {
    /// The ids of its reviewers' comments as items. The last is the current one.
    pub ids: Vec<String>,
    pub thread: Option<NodeId>,
    pub path: String,
    /// Topics with the same point are duplicates, and no others are.
    pub point: String,
    /// The line that its first comment suggests.
    pub suggestion: Option<String>,
}

impl Topic {
    pub fn id(&self) -> String {
        self.ids.last().unwrap().clone()
    }
}

pub struct World {
    pub root: TempDir,
    pub dice: Dice,
    pub clock: Clock,
    pub forge: Sample,
    pub origin: Repository,
    pub topics: Vec<Topic>,
    /// The branch when it was last looked at. Any other value is Redress's doing.
    pub tip: Option<Oid>,
    tips: Vec<Oid>,
    pub is_merged: bool,
    pub may_rewrite: bool,
    /// How often each item's request was edited.
    pub edits: BTreeMap<String, usize>,
    pub trap: Trap,
    pub confirmed: Vec<Shown>,
    pub sent: Vec<String>,
    pub marks: BTreeSet<(String, String, String)>,
    pub ledger: Ledger,
    pub ci: Ci,
    pub merges: Merges,
    /// The point and the word of every edit that the person has saved.
    pub edits_saved: Vec<(String, String)>,
    /// Each item that was told "Fixed", with the commit that it was told of.
    pub told: Vec<(String, Oid)>,
    pub story: Vec<String>,
    pub broken: Vec<String>,
    pub tally: Tally,
    serial: u64,
}

pub fn key() -> PullKey {
    PullKey { host: SAMPLE_HOST.to_owned(), repo: "acme/shop".to_owned(), number: 7 }
}

impl World {
    pub fn new(seed: u64) -> Self {
        let root = TempDir::new().unwrap();
        let mut options = git2::RepositoryInitOptions::new();
        options.bare(true).external_template(false).initial_head("main");
        let mut world = Self {
            forge: Sample::empty(&root.path().join("forge")).unwrap(),
            origin: Repository::init_opts(root.path().join("acme/shop.git"), &options).unwrap(),
            root,
            dice: Dice(seed),
            clock: Clock::manual(Timestamp::from_second(1_600_000_000).unwrap()),
            topics: Vec::new(),
            tip: None,
            tips: Vec::new(),
            is_merged: false,
            may_rewrite: false,
            edits: BTreeMap::new(),
            trap: Trap::default(),
            confirmed: Vec::new(),
            sent: Vec::new(),
            marks: BTreeSet::new(),
            ledger: Ledger::default(),
            ci: Ci::default(),
            merges: Merges::default(),
            edits_saved: Vec::new(),
            told: Vec::new(),
            story: Vec::new(),
            broken: Vec::new(),
            tally: Tally::new(),
            serial: 0,
        };
        let mut head = world.commit(
            None,
            "Start",
            &[("README".to_owned(), "A shop\n".to_owned()), (SHARED.to_owned(), NOTES.to_owned())],
        );
        world.origin.reference("refs/heads/main", head, false, "").unwrap();
        for nouns in NOUNS.chunks(3) {
            let text = |noun| (1..=12).map(|line| format!("{noun} step {line}\n")).collect();
            let mut files: Vec<_> = nouns.iter().map(|noun| (format!("{noun}.txt"), text(noun))).collect();
            files.push((SHARED.to_owned(), format!("{MY_NOTE}{NOTES}")));
            head = world.commit(Some(head), &format!("Add {}", nouns.join(", ")), &files);
        }
        world.move_branch(Some(head));
        world.open_pull(head);
        let theirs = world.colleagues_commit(head);
        world.move_branch(Some(theirs));
        world
    }

    fn open_pull(&mut self, head: Oid) {
        let url = self.root.path().join("acme/shop.git").display().to_string();
        let mut pull = Pull {
            key: key(),
            id: "pull".into(),
            title: "Add the shop".to_owned(),
            url: format!("https://{SAMPLE_HOST}/acme/shop/pull/7"),
            author: author("me"),
            viewer: "me".to_owned(),
            head_branch: "feature".to_owned(),
            base_branch: "main".to_owned(),
            head_repo: Some(HeadRepo { name: key().repo, url: url.clone(), can_push: true }),
            repo_url: url,
            ..Pull::default()
        };
        // After two duplicates come their words at another line, and two reviewers who disagree.
        let threads = [
            (0, "reviewer-a", 6, "mended"),
            (0, "reviewer-b", 6, "mended"),
            (0, "lint", 2, "mended"),
            (1, "lint", 6, "mended"),
            (1, "reviewer-b", 6, "redone"),
            (2, "reviewer-b", 6, ""),
        ];
        for (number, (about, by, line, word)) in (1..).zip(threads) {
            let noun = NOUNS[about];
            let suggestion = Some(format!("{noun} step {line}, {word}")).filter(|_| !word.is_empty());
            let block = suggestion.as_ref().map(|text| format!("\n\n```suggestion\n{text}\n```"));
            let body = format!("{}{}", REQUESTS[about], block.unwrap_or_default());
            let place = Place {
                path: format!("{noun}.txt"),
                original_lines: Some(LineRange { start: line, end: line }),
                original_commit: Some(head.to_string().as_str().into()),
                ..Place::default()
            };
            let id = NodeId(format!("thread-{number}"));
            let (ids, path) = (vec![format!("comment-{number}")], place.path.clone());
            let point = format!("{noun} {line} {word}");
            self.topics.push(Topic { ids, thread: Some(id.clone()), path, point, suggestion });
            let comments = vec![self.comment(number, by, &body)];
            pull.threads.push(Thread {
                id,
                place,
                is_resolved: false,
                can_reply: true,
                can_resolve: true,
                comments,
            });
        }
        pull.reviews.push(Review { comment: self.comment(7, "reviewer-a", ""), ..Review::default() });
        for (number, body, path) in
            [(8, REQUESTS[4], "mail.txt"), (9, "Please describe the setup.", "README")]
        {
            pull.comments.push(self.comment(number, "reviewer-a", body));
            let ids = vec![format!("conversation-{number}")];
            let (path, point) = (path.to_owned(), path.to_owned());
            self.topics.push(Topic { ids, thread: None, path, point, suggestion: None });
        }
        self.forge.edit(|pulls| pulls.push(pull)).unwrap();
    }

    pub fn pull<R>(&self, change: impl FnOnce(&mut Pull) -> R) -> R {
        self.forge.edit(|pulls| change(&mut pulls[0])).unwrap()
    }

    pub fn topic(&mut self) -> Topic {
        self.dice.pick(&self.topics)
    }

    /// A word that no other text holds.
    pub fn token(&mut self, kind: &str) -> String {
        self.serial += 1;
        format!("{kind}{}x", self.serial)
    }

    pub fn branch(&self) -> Option<Oid> {
        self.origin.refname_to_id(BRANCH).ok()
    }

    pub fn file(&self, id: &str) -> PathBuf {
        self.root.path().join(format!("sdlc/acme/shop/pull-requests/7/feedback/{id}.md"))
    }

    /// Someone other than the person does something.
    pub fn meddle(&mut self) {
        match self.dice.below(26) {
            24..=25 => self.base_moves(),
            20..=23 => self.ci_goes_on(),
            0..=7 => self.colleague_acts(),
            8..=12 => self.follow_up(),
            13..=14 => self.edit_request(),
            15..=18 => self.other_tool_writes(),
            _ if self.dice.one_in(2) => self.merge(),
            _ => {}
        }
    }

    pub fn merge(&mut self) {
        self.happened("merge", "");
        self.is_merged = true;
        self.pull(|pull| pull.state = PullState::Merged);
    }

    pub fn colleague_acts(&mut self) {
        self.observe();
        let Some(tip) = self.tip else { return self.restore_branch() };
        let earlier = self.dice.pick(&self.tips);
        let (what, new) = match self.dice.below(8) {
            0..=2 => ("colleague's push", Some(self.colleagues_commit(tip))),
            3..=4 => ("force push", Some(earlier)),
            5..=6 => ("force push", Some(self.colleagues_commit(earlier))),
            _ => ("deleted branch", None),
        };
        self.happened(
            what,
            &format!("{tip:.7} to {:.7}", new.map(|new| new.to_string()).unwrap_or_default()),
        );
        self.move_branch(new);
    }

    pub fn restore_branch(&mut self) {
        if self.tip.is_none() {
            self.happened("restored branch", "");
            self.move_branch(self.tips.last().copied());
            let state = if self.is_merged { PullState::Merged } else { PullState::Open };
            self.pull(|pull| pull.state = state);
        }
    }

    fn move_branch(&mut self, to: Option<Oid>) {
        match to {
            Some(to) => drop(self.origin.reference(BRANCH, to, true, "").unwrap()),
            None => self.origin.find_reference(BRANCH).unwrap().delete().unwrap(),
        }
        self.note_tip(to);
    }

    pub fn note_tip(&mut self, tip: Option<Oid>) {
        self.tip = tip;
        self.tips.extend(tip);
    }

    /// It adds a file of its own, and may move the lines that a fix is about.
    fn colleagues_commit(&mut self, parent: Oid) -> Oid {
        let (name, path) = (self.token("colleague"), self.topic().path);
        let mut files = vec![(name.clone(), "Theirs\n".to_owned())];
        if path != "README" && self.dice.one_in(2) {
            files.push((path.clone(), format!("{name}\n{}", self.text(parent, &path))));
        }
        self.commit(Some(parent), &format!("Add {name}"), &files)
    }

    pub fn commit(&self, parent: Option<Oid>, message: &str, files: &[(String, String)]) -> Oid {
        let parent = parent.map(|parent| self.origin.find_commit(parent).unwrap());
        let old = parent.as_ref().map(|parent| parent.tree().unwrap());
        let mut tree = self.origin.treebuilder(old.as_ref()).unwrap();
        for (path, text) in files {
            tree.insert(path, self.origin.blob(text.as_bytes()).unwrap(), 0o100_644).unwrap();
        }
        let tree = self.origin.find_tree(tree.write().unwrap()).unwrap();
        let by =
            Signature::new("reviewer-b", "reviewer-b@example.com", &git2::Time::new(1 << 30, 0)).unwrap();
        self.origin.commit(None, &by, &by, message, &tree, &Vec::from_iter(&parent)).unwrap()
    }

    pub fn text(&self, commit: Oid, path: &str) -> String {
        let entry = self.origin.find_commit(commit).unwrap().tree().unwrap().get_name(path).unwrap().id();
        String::from_utf8_lossy(self.origin.find_blob(entry).unwrap().content()).into_owned()
    }

    fn comment(&self, number: u64, by: &str, body: &str) -> Comment {
        // No two comments share their time, as none do on a forge.
        self.clock.advance(TICK);
        Comment {
            id: NodeId(format!("node-{number}")),
            number: number.to_string(),
            author: author(by),
            body: body.to_owned(),
            url: format!("https://{SAMPLE_HOST}/acme/shop/pull/7#{number}"),
            created_at: self.clock.now(),
            ..Comment::default()
        }
    }

    fn follow_up(&mut self) {
        let index = self.dice.below(self.topics.iter().filter(|topic| topic.thread.is_some()).count());
        let body = format!("What about the case {}?", self.token("question"));
        // Far above the numbers that the forge gives to replies meanwhile.
        let number = self.serial * 1000;
        self.happened("follow-up", &format!("{} becomes comment-{number}", self.topics[index].id()));
        self.topics[index].ids.push(format!("comment-{number}"));
        self.pull(|pull| {
            pull.threads[index].is_resolved = false;
            pull.threads[index].comments.push(self.comment(number, "reviewer-a", &body));
        });
    }

    fn edit_request(&mut self) {
        let (id, word) = (self.topic().id(), self.token("afterthought"));
        self.happened("edited request", &id);
        self.pull(|pull| {
            let mut all = pull.threads.iter_mut().flat_map(|it| &mut it.comments).chain(&mut pull.comments);
            let comment = all.find(|comment| id.ends_with(&format!("-{}", comment.number))).unwrap();
            comment.body = format!("Also handle {word}. {}", comment.body);
            comment.edited_at = Some(self.clock.now());
        });
        *self.edits.entry(id).or_default() += 1;
    }

    /// It adds a key of its own to an unexecuted item's file, and may change or remove the decision.
    fn other_tool_writes(&mut self) {
        let id = self.topic().id();
        let Ok(mut text) = std::fs::read_to_string(self.file(&id)) else { return };
        let note = self.token("note");
        if let Some(old) = key_of(&text, "decision").filter(|_| key_of(&text, "executed_at").is_none()) {
            let new =
                self.dice.pick(&["decision: implement\n", "decision: decline\n", "decision: defer\n", ""]);
            text = text.replacen(&format!("\ndecision: {old}\n"), &format!("\n{new}"), 1);
        }
        text = text.replacen("---\n", &format!("---\n{note}: kept\n"), 1);
        std::fs::write(self.file(&id), &text).unwrap();
        self.happened("other tool's edit", &format!("{id} is {:?}", key_of(&text, "decision")));
        self.ledger.foreign_write(&id, &note, key_of(&text, "decision"));
    }
}

fn author(login: &str) -> Author {
    Author { login: login.to_owned(), is_bot: login == "lint", id: Some(login.into()), number: None }
}

//! Rounds built in real repositories. Git itself judges whether they squash.

mod aiming;
mod generated;
mod long_rounds;
mod running;
mod styles;

use std::path::PathBuf;

use super::*;
use crate::git::testing::{Files, Rig, me};
use crate::model::{Blob, Change, CommitId, CommitRole, CommitStyle, FileEdit, History, RoundCommit};

struct Case {
    rig: Rig,
    repo: Repo,
    branch: Branch,
    db: Db,
    settings: Settings,
    fold: bool,
    retry: bool,
    log: Log,
}

/// `prefix1` to `prefix12`, one on each line.
fn lines(prefix: &str) -> String {
    (1..=12).map(|number| format!("{prefix}{number}\n")).collect()
}

/// The base has `old`. The first commit adds `a` and the second `b`.
fn two_commits() -> Rig {
    Rig::new(&[("old", &lines("o"))], &[("Add a", &[("a", &lines("a"))]), ("Add b", &[("b", &lines("b"))])])
}

fn wanted(id: &str, change: Change) -> FixRequest {
    FixRequest {
        id: id.into(),
        title: format!("Do {id}"),
        subject: format!("Do {id}"),
        summary: None,
        purpose: None,
        change,
        target: None,
        co_author: None,
        has_subject: false,
        sign_off: false,
        anyway: false,
        may_run: true,
    }
}

fn new_file(path: &str, text: &str) -> FileEdit {
    FileEdit { path: path.into(), before: None, after: Some(Blob::file(text)) }
}

fn subjects(built: &Built) -> Vec<&str> {
    built.commits.iter().map(|commit| commit.message.lines().next().unwrap()).collect()
}

fn roles(built: &Built) -> Vec<CommitRole> {
    built.commits.iter().map(|commit| commit.role).collect()
}

#[track_caller]
fn only(built: &Built) -> &RoundCommit {
    assert_eq!(built.commits.len(), 1, "{built:#?}");
    &built.commits[0]
}

#[track_caller]
fn held<'a>(built: &'a Built, id: &str) -> &'a Held {
    let outcome = &built.outcomes[&id.into()];
    let FixOutcome::Held(held) = outcome else { panic!("{outcome:?}") };
    held
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} lacks {part:?}");
}

impl Case {
    async fn of(rig: Rig) -> Self {
        rig.push();
        let (repo, branch) = rig.fetched(true).await;
        let db = Db::open(rig.root.path().join("redress.db")).unwrap();
        Self {
            rig,
            repo,
            branch,
            db,
            settings: Settings::default(),
            fold: false,
            retry: false,
            log: Log::silent(),
        }
    }

    async fn new(base: Files<'_>, commits: &[(&str, Files<'_>)]) -> Self {
        Self::of(Rig::new(base, commits)).await
    }

    fn styled(mut self, style: CommitStyle) -> Self {
        self.settings.commit_style = style;
        self
    }

    fn file(&self, commit: &CommitId, path: &str) -> Option<Blob> {
        self.repo.history().unwrap().file(commit, path)
    }

    fn text(&self, commit: &CommitId, path: &str) -> String {
        String::from_utf8(self.file(commit, path).unwrap().bytes.to_vec()).unwrap()
    }

    /// Each edit is a path, a whole line there at the head, and the lines that replace it.
    fn fix(&self, id: &str, edits: &[(&str, &str, &str)]) -> FixRequest {
        let edit = |edits: &[(&str, &str, &str)]| {
            let before = self.text(&self.branch.head, edits[0].0);
            let after = edits.iter().fold(format!("\n{before}"), |text, (_, old, new)| {
                assert_says(&text, &format!("\n{old}\n"));
                text.replacen(&format!("\n{old}\n"), &format!("\n{new}\n"), 1)
            });
            FileEdit {
                path: edits[0].0.into(),
                before: Some(Blob::file(before)),
                after: Some(Blob::file(&after[1..])),
            }
        };
        wanted(id, Change::Fix(edits.chunk_by(|one, other| one.0 == other.0).map(edit).collect()))
    }

    fn reword(&self, id: &str, commit: usize, message: &str) -> FixRequest {
        wanted(id, Change::Reword { commit: self.branch.commits[commit].clone(), message: message.into() })
    }

    async fn try_build(&self, wanted: &[FixRequest]) -> Result<Built> {
        fn sendable<T: Send>(future: T) -> T {
            future
        }
        sendable(build(self.request(wanted, &me()))).await
    }

    fn request<'a>(&'a self, wanted: &'a [FixRequest], identity: &'a Identity) -> Request<'a> {
        let Self { repo, db, branch, settings, fold, retry, log, .. } = self;
        Request {
            is_offline: false,
            repo,
            db,
            branch,
            settings,
            identity,
            wanted,
            fold: *fold,
            gets_merge: false,
            retry: *retry,
            log,
        }
    }

    async fn build(&self, wanted: &[FixRequest]) -> Built {
        self.try_build(wanted).await.unwrap()
    }

    /// Checks the round out in the author's clone.
    fn visit(&self, built: &Built) {
        let objects = self.repo.bare().join("objects");
        std::fs::write(self.rig.clone.join(".git/objects/info/alternates"), objects.to_str().unwrap())
            .unwrap();
        self.rig.git(&["checkout", "-qf", "--detach", built.tip().unwrap_or(&built.head).as_str()]);
    }

    /// Runs git's own autosquash, which must keep the tree and leave nothing empty. It gives the subjects.
    #[track_caller]
    fn autosquash(&self, built: &Built) -> Vec<String> {
        self.visit(built);
        let tree = || self.rig.git(&["rev-parse", "HEAD^{tree}"]);
        let before = tree();
        assert!(built.commits.last().is_none_or(|tip| tip.tree.0 == before));
        self.rig.git(&[
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.editor=true",
            "rebase",
            "-qi",
            "--autosquash",
            "main",
        ]);
        assert_eq!(tree(), before);
        self.rig.git(&["log", "--reverse", "--format=%s", "main.."]).lines().map(String::from).collect()
    }

    /// A file outside every repository, for commands to leave their traces in.
    fn trace(&self) -> PathBuf {
        self.rig.home.join("trace")
    }

    fn take_trace(&self) -> String {
        let trace = std::fs::read_to_string(self.trace()).unwrap_or_default();
        std::fs::write(self.trace(), "").unwrap();
        trace.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

//! Tests with real git, and what they share.

mod editing;
mod fetch;
mod hooks;
mod http;
mod large_files;
mod linked;
mod merging;
mod push;
mod signing;
mod update;

use std::fs;
use std::path::Path;

use super::Repo;
use super::testing::{Rig, me};
use crate::model::{Blob, CommitId, FileEdit, Patch, TreeId};

/// Something that happens behind Redress's back.
type Change = fn(&Rig);

const TEN: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";

/// A pull request of two commits.
fn rig() -> Rig {
    let base = [("base.txt", TEN), (".gitignore", "built/\n")];
    Rig::new(&base, &[("Add a", &[("a.txt", "a\n")]), ("Add b", &[("b.txt", "b\n")])])
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn edit(path: &str, before: Option<&str>, after: Option<&str>) -> Patch {
    vec![FileEdit { path: path.to_owned(), before: before.map(Blob::file), after: after.map(Blob::file) }]
}

/// The parent's tree with one file at its root written.
fn tree_with(repo: &Repo, parent: &CommitId, name: &str, bytes: &[u8]) -> TreeId {
    let repository = git2::Repository::open_bare(repo.bare()).unwrap();
    let tree = repository.find_commit(parent.0.parse().unwrap()).unwrap().tree().unwrap();
    let mut builder = repository.treebuilder(Some(&tree)).unwrap();
    builder.insert(name, repository.blob(bytes).unwrap(), 0o100_644).unwrap();
    TreeId(builder.write().unwrap().to_string())
}

/// A commit in Redress's clone that changes `a.txt`.
async fn fix(repo: &Repo, parent: &CommitId) -> CommitId {
    let tree = tree_with(repo, parent, "a.txt", format!("fixed on {parent}\n").as_bytes());
    repo.commit_tree(&tree, parent, "fixup! Add a", &me()).await.unwrap()
}

/// Adds empty commits to the clone's current branch, in one process.
fn add_many(rig: &Rig, count: usize) {
    let branch = rig.git(&["symbolic-ref", "HEAD"]);
    let now = crate::model::Timestamp::now().as_second();
    let commit = format!("commit {branch}\ncommitter me <me@example.com> {now} +0000\ndata 4\nMore\n");
    let stream = rig.root.path().join("stream");
    fs::write(&stream, format!("{commit}from {branch}^0\n{}", commit.repeat(count - 1))).unwrap();
    let mut import = rig.command("git", &rig.clone);
    assert!(
        import
            .args(["fast-import", "--quiet"])
            .stdin(fs::File::open(stream).unwrap())
            .status()
            .unwrap()
            .success()
    );
}

/// Moves the remote's `main` on, and leaves the clone on `feature`.
fn advance_main(rig: &Rig, count: usize) {
    rig.git(&["checkout", "-q", "main"]);
    add_many(rig, count);
    rig.git(&["push", "-q", "origin", "main"]);
    rig.git(&["checkout", "-q", "feature"]);
}

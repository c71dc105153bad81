//! The warm work tree and the hooks that run in it.

use std::time::Duration;

use super::{fix, read, rig, tree_with};
use crate::git::testing::{Rig, me, running, script, write};
use crate::git::{Committed, Hooks, Repo};
use crate::model::{Blob, CommitId, History, ProblemCode};

const MESSAGE: &str = "fixup! Add a\n\n# Not a comment  \n\n\nEnd\n";

async fn commit(repo: &Repo, head: &CommitId, limit: Duration) -> Committed {
    let tree = tree_with(repo, head, "a.txt", b"fixed\n");
    repo.commit_with_hooks(head, &tree, MESSAGE, &me(), limit, &running()).await.unwrap()
}

async fn made(repo: &Repo, head: &CommitId) -> CommitId {
    match commit(repo, head, Duration::from_secs(600)).await {
        Committed::Made(id) => id,
        refused => panic!("{refused:?}"),
    }
}

fn message(rig: &Rig, repo: &Repo, commit: &CommitId) -> String {
    let raw = rig.git_in(repo.bare(), &["cat-file", "commit", commit.as_str()]);
    format!("{}\n", raw.split_once("\n\n").unwrap().1)
}

#[tokio::test]
async fn a_checkout_is_clean_keeps_ignored_files_and_runs_no_hook() {
    let rig = rig();
    script(&rig.home.join("hooks/post-checkout"), "touch ~/ran");
    rig.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    let (repo, branch) = rig.fetched(true).await;
    let tree = repo.checkout(&branch.head, &running()).await.unwrap();
    for path in ["a.txt", "staged.txt", "built/cache"] {
        write(&tree.join(path), "dirty");
    }
    rig.git_in(&tree, &["add", "--all"]);
    write(&tree.join("stray/file"), "dirty");
    write(&tree.join("base.txt"), "dirty");

    assert_eq!(repo.checkout(&branch.commits[0], &running()).await.unwrap(), tree);
    assert_eq!(rig.git_in(&tree, &["status", "--porcelain", "--ignored"]), "!! built/");
    assert_eq!(rig.git_in(&tree, &["rev-parse", "HEAD"]), branch.commits[0].0);
    assert!(!tree.join("b.txt").exists() && !rig.home.join("ran").exists());
}

#[tokio::test]
async fn with_no_hooks_the_message_is_verbatim_and_unsigned() {
    let rig = rig();
    write(&rig.home.join(".gitconfig"), "[commit]\ngpgSign\ncleanup=strip\nverbose\n[gpg]\nprogram=false\n");
    let (repo, branch) = rig.fetched(true).await;
    assert_eq!(repo.hooks(&branch.head).await.unwrap(), Hooks::default());
    let tree = tree_with(&repo, &branch.head, "a.txt", b"fixed\n");
    for id in [
        made(&repo, &branch.head).await,
        repo.commit_tree(&tree, &branch.head, MESSAGE, &me()).await.unwrap(),
    ] {
        assert_eq!(message(&rig, &repo, &id), MESSAGE);
        let facts = rig.git_in(repo.bare(), &["log", "-1", "--format=%T %P %ae %ce", id.as_str()]);
        assert_eq!(facts, format!("{tree} {} me@example.com me@example.com", branch.head));
    }
}

#[tokio::test]
async fn each_commit_hook_runs_and_may_change_the_commit() {
    let rig = rig();
    rig.hook("pre-commit", "git diff --cached --name-only > ~/ran; echo formatted > a.txt; git add a.txt");
    rig.hook("prepare-commit-msg", "echo prepare >> ~/ran");
    rig.hook("commit-msg", "echo \"By: $(git config user.name)\" >> \"$1\"");
    rig.hook("post-commit", "echo post >> ~/ran");
    let (repo, branch) = rig.fetched(true).await;
    assert!(matches!(repo.hooks(&branch.head).await.unwrap(), Hooks { any: true, note: None, .. }));
    let id = made(&repo, &branch.head).await;
    assert_eq!(read(rig.home.join("ran")), "a.txt\nprepare\npost\n");
    assert_eq!(message(&rig, &repo, &id), format!("{MESSAGE}By: me\n"));
    assert_eq!(repo.history().unwrap().file(&id, "a.txt"), Some(Blob::file("formatted\n")));
    assert_eq!(rig.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn a_hook_that_fails_hangs_or_commits_rejects_the_commit() {
    let rig = rig();
    let (repo, branch) = rig.fetched(true).await;
    for (body, seconds, line) in [
        (r"printf '\033[31mlint failed\n'; exit 1", 600, "lint failed"),
        ("sleep 600", 1, "The hooks were stopped after 1 s."),
    ] {
        rig.hook("pre-commit", body);
        let outcome = commit(&repo, &branch.head, Duration::from_secs(seconds)).await;
        assert_eq!(outcome, Committed::Rejected { output: vec![line.to_owned()] });
    }
    rig.hook("pre-commit", "true");
    made(&repo, &branch.head).await;
    rig.hook("post-commit", "git -c core.hooksPath=/dev/null commit -q --allow-empty -m Extra");
    assert!(matches!(
        commit(&repo, &branch.head, Duration::from_secs(600)).await,
        Committed::Rejected { .. }
    ));
}

#[tokio::test]
async fn a_configured_folder_runs_or_is_reported_absent() {
    let rig = rig();
    let (repo, branch) = rig.fetched(false).await;
    rig.git(&["config", "--global", "core.hooksPath", "~/hooks"]);
    let absent = repo.hooks(&branch.head).await.unwrap();
    assert!(!absent.any && absent.note.unwrap().contains("home/hooks"));
    script(&rig.home.join("hooks/pre-commit"), "echo global > ~/ran");
    assert!(matches!(repo.hooks(&branch.head).await.unwrap(), Hooks { any: true, note: None, .. }));
    made(&repo, &branch.head).await;
    assert_eq!(read(rig.home.join("ran")), "global\n");

    script(&rig.clone.join(".githooks/pre-commit"), "echo tracked > ~/ran");
    rig.commit("Add hooks", &[]);
    rig.push();
    rig.git(&["checkout", "-q", "main"]);
    rig.git(&["config", "core.hooksPath", "./.githooks/"]);
    let (repo, branch) = rig.fetched(true).await;
    assert!(matches!(repo.hooks(&branch.head).await.unwrap(), Hooks { any: true, note: None, .. }));
    made(&repo, &branch.head).await;
    assert_eq!(read(rig.home.join("ran")), "tracked\n");
}

#[tokio::test]
async fn husky_comes_from_the_linked_clone_or_from_setup() {
    for is_linked in [true, false] {
        let rig =
            Rig::new(&[("a.txt", "a\n")], &[("Add husky", &[(".husky/pre-commit", "echo ours > ~/ran")])]);
        let (repo, branch) = rig.fetched(is_linked).await;
        let absent = repo.hooks(&branch.head).await.unwrap();
        assert!(!absent.any && absent.note.unwrap().contains(".husky"));

        let tree = if is_linked {
            rig.clone.clone()
        } else {
            repo.checkout(&branch.head, &running()).await.unwrap()
        };
        write(&tree.join(".husky/_/.gitignore"), "*");
        write(&tree.join(".husky/_/h"), r#"sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")""#);
        script(&tree.join(".husky/_/pre-commit"), r#". "$(dirname "$0")/h""#);
        rig.git_in(&tree, &["config", "core.hooksPath", ".husky/_"]);
        write(&rig.clone.join(".husky/pre-commit"), "echo uncommitted > ~/ran");

        assert!(matches!(repo.hooks(&branch.head).await.unwrap(), Hooks { any: true, note: None, .. }));
        let id = made(&repo, &branch.head).await;
        assert_eq!(read(rig.home.join("ran")), "ours\n");
        assert_eq!(repo.history().unwrap().files(&id), [".husky/pre-commit", "a.txt"]);
    }
}

#[tokio::test]
async fn pre_push_sees_the_new_tip_and_can_stop_the_push() {
    let rig = rig();
    let (repo, branch) = rig.fetched(true).await;
    let (head, tip) = (&branch.head, fix(&repo, &branch.head).await);
    rig.hook("pre-push", "echo tests fail; exit 1");
    assert!(!repo.hooks(head).await.unwrap().any);
    let problem = repo.push(&rig.remote(), &tip, head, &running()).await.unwrap_err();
    assert_eq!(
        (problem.code, &*problem.cause),
        (ProblemCode::Refused, "Your pre-push hook stopped the push: tests fail.")
    );
    assert_eq!(rig.head(), *head);

    rig.hook(
        "pre-push",
        "{ echo \"$*$GIT_DIR$GIT_CONFIG_COUNT\"; cat - a.txt; git rev-parse HEAD; } >> ~/ran",
    );
    repo.push(&rig.remote(), &tip, head, &running()).await.unwrap();
    let (url, name) = (rig.remote().repo.url, "refs/heads/feature");
    let expected = format!("origin {url}\n{name} {tip} {name} {head}\nfixed on {head}\n{tip}\n");
    assert_eq!(read(rig.home.join("ran")), expected);
}

#[tokio::test]
async fn an_edited_hook_has_a_new_fingerprint_and_is_the_one_that_runs() {
    for folder in [".git/hooks", "built/hooks"] {
        let rig = rig();
        rig.git(&["config", "core.hooksPath", folder]);
        let (repo, branch) = rig.fetched(true).await;
        let mut fingerprints = Vec::new();
        for word in ["old", "new"] {
            script(&rig.clone.join(folder).join("pre-commit"), &format!("echo {word} > ~/ran"));
            let before = repo.hooks(&branch.head).await.unwrap();
            made(&repo, &branch.head).await;
            assert_eq!(read(rig.home.join("ran")).trim(), word);
            assert_eq!(repo.hooks(&branch.head).await.unwrap(), before);
            fingerprints.push(before.fingerprint);
        }
        assert_ne!(fingerprints[0], fingerprints[1]);
    }
}

//! "Update my checkout".

use super::{TEN, read, rig, tree_with};
use crate::git::testing::{Rig, me, running, write};
use crate::git::{Repo, Updated, stashed};
use crate::model::{CommitId, Problem, ProblemCode};

#[derive(Clone, Copy, PartialEq)]
enum Round {
    OnTop,
    Rewrite,
}

/// A round that wrote `fixed` to the file is published, and the person's clone knows nothing of it.
async fn published(round: Round, file: &str, fixed: &str) -> (Rig, Repo, CommitId) {
    let rig = rig();
    let (repo, branch) = rig.fetched(true).await;
    let parent = if round == Round::OnTop { &branch.head } else { &branch.commits[0] };
    let tree = tree_with(&repo, &branch.head, file, fixed.as_bytes());
    let tip = repo.commit_tree(&tree, parent, "Fix", &me()).await.unwrap();
    repo.push(&rig.remote(), &tip, &branch.head, &running()).await.unwrap();
    rig.git(&["config", "user.name", "me"]);
    rig.git(&["config", "user.email", "me@example.com"]);
    (rig, repo, tip)
}

async fn update(rig: &Rig, repo: &Repo, stash: bool) -> String {
    match repo.update_checkout(&rig.remote(), stash, &running()).await.unwrap() {
        Updated::Done(told) => told,
        other => panic!("{other:?}"),
    }
}

fn snapshot(rig: &Rig) -> [String; 5] {
    [
        &["for-each-ref"][..],
        &["status", "--porcelain", "--ignored"],
        &["diff"],
        &["diff", "--cached"],
        &["worktree", "list"],
    ]
    .map(|args| rig.git(args))
}

/// The update must stop and leave the clone exactly as it was.
async fn refusal(rig: &Rig, repo: &Repo) -> Problem {
    let before = snapshot(rig);
    let problem = repo.update_checkout(&rig.remote(), true, &running()).await.unwrap_err();
    assert_eq!(snapshot(rig), before);
    problem
}

#[tokio::test]
async fn the_branch_follows_whether_or_not_it_is_checked_out() {
    for round in [Round::OnTop, Round::Rewrite] {
        for place in ["here", "nowhere", "elsewhere"] {
            let (rig, repo, tip) = published(round, "b.txt", "fixed\n").await;
            let old = rig.git(&["rev-parse", "HEAD"]);
            rig.git(&["branch", "-m", "mine"]);
            write(&rig.clone.join("notes.txt"), "untracked");
            if place != "here" {
                rig.git(&["checkout", "-q", "main"]);
                write(&rig.clone.join("base.txt"), "unrelated work");
            }
            if place == "elsewhere" {
                rig.git(&["worktree", "add", "-q", "../elsewhere", "mine"]);
            }
            let status = rig.git(&["status", "--porcelain"]);
            let told = update(&rig, &repo, false).await;
            assert_eq!(rig.git(&["rev-parse", "mine", "mine@{upstream}"]), format!("{tip}\n{tip}"));
            assert_eq!(rig.git(&["status", "--porcelain"]), status);
            if place == "elsewhere" {
                assert_eq!(read(rig.root.path().join("elsewhere/b.txt")), "fixed\n");
            }
            let backup = rig.git(&["for-each-ref", "--format=%(objectname)", "refs/redress"]);
            assert_eq!(
                (backup == old, told.contains(&old)),
                (round == Round::Rewrite, round == Round::Rewrite)
            );
            assert!(update(&rig, &repo, false).await.contains("already"));
        }
    }
}

#[tokio::test]
async fn unpushed_commits_are_replayed() {
    for (round, has_fetched) in [(Round::OnTop, false), (Round::Rewrite, false), (Round::Rewrite, true)] {
        let (rig, repo, tip) = published(round, "b.txt", "fixed\n").await;
        rig.commit("Mine", &[("c.txt", "c\n")]);
        rig.commit("fixup! Mine", &[("c.txt", "C\n")]);
        rig.git(&["config", "rebase.autoSquash", "true"]);
        if has_fetched {
            rig.git(&["fetch", "-q"]);
        }
        assert!(update(&rig, &repo, false).await.contains("2 unpushed commits were put on top"));
        assert_eq!(rig.git(&["rev-parse", "HEAD~2"]), tip.0);
        assert_eq!([read(rig.clone.join("b.txt")), read(rig.clone.join("c.txt"))], ["fixed\n", "C\n"]);
        assert_eq!(rig.git(&["worktree", "list"]).lines().count(), 1);
    }
}

#[tokio::test]
async fn commits_that_cannot_be_replayed_change_nothing() {
    let (rig, repo, _) = published(Round::Rewrite, "b.txt", "fixed\n").await;
    rig.commit("Mine", &[("b.txt", "mine\n")]);
    write(&rig.clone.join("a.txt"), "uncommitted\n");
    assert!(refusal(&rig, &repo).await.cause.ends_with("they conflict in b.txt."));

    rig.git(&["reset", "-q", "--hard", "HEAD^"]);
    super::advance_main(&rig, 2);
    rig.git(&["merge", "-q", "--no-edit", "main"]);
    assert!(refusal(&rig, &repo).await.cause.contains("a merge"));
}

#[tokio::test]
async fn uncommitted_work_is_stashed_only_on_request_and_comes_back() {
    let (rig, repo, tip) = published(Round::Rewrite, "b.txt", "fixed\n").await;
    write(&rig.clone.join("a.txt"), "an older stash\n");
    rig.git(&["stash", "-q"]);
    write(&rig.clone.join("a.txt"), "staged\n");
    write(&rig.clone.join("new.txt"), "staged\n");
    rig.git(&["add", "--all"]);
    write(&rig.clone.join("a.txt"), "unstaged\n");
    let before = snapshot(&rig);
    assert_eq!(repo.update_checkout(&rig.remote(), false, &running()).await, Ok(Updated::NeedsStash));
    assert_eq!(snapshot(&rig), before);

    assert!(update(&rig, &repo, true).await.ends_with("back in place."));
    assert_eq!(rig.git(&["rev-parse", "HEAD"]), tip.0);
    assert_eq!(snapshot(&rig)[1..4], before[1..4]);
    assert_eq!(rig.git(&["stash", "list"]).lines().count(), 1);
}

#[tokio::test]
async fn a_stash_that_conflicts_is_kept_and_named() {
    let (rig, repo, _) = published(Round::OnTop, "b.txt", "fixed\n").await;
    write(&rig.clone.join("a.txt"), "fits\n");
    write(&rig.clone.join("b.txt"), "mine\n");
    let updated = repo.update_checkout(&rig.remote(), true, &running()).await;
    assert!(matches!(updated, Ok(Updated::NotRestored(_))), "{updated:?}");
    let left = stashed(&rig.environment, &rig.clone).await.unwrap();
    assert_eq!(
        (left.len(), &left[0].id.0, &*left[0].branch),
        (1, &rig.git(&["rev-parse", "stash"]), "feature")
    );
    assert_eq!(rig.git(&["show", "stash:a.txt", "stash:b.txt"]), "fits\nmine");
    assert_eq!(rig.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn staged_work_beside_a_fix_comes_back_unstaged() {
    let fixed = TEN.replace("3\n", "three\n");
    let (rig, repo, _) = published(Round::OnTop, "base.txt", &fixed).await;
    write(&rig.clone.join("base.txt"), &TEN.replace("5\n", "five\n"));
    rig.git(&["add", "--all"]);
    assert!(update(&rig, &repo, true).await.contains("no longer staged"));
    assert_eq!(read(rig.clone.join("base.txt")), fixed.replace("5\n", "five\n"));
    assert_eq!(stashed(&rig.environment, &rig.clone).await, Ok(vec![]));
    assert_eq!(rig.git(&["stash", "list"]).lines().count(), 1);
}

#[tokio::test]
async fn an_untracked_or_ignored_file_is_never_overwritten() {
    for exclude in ["", "new.txt"] {
        let (rig, repo, _) = published(Round::OnTop, "new.txt", "fixed\n").await;
        write(&rig.clone.join(".git/info/exclude"), exclude);
        write(&rig.clone.join("new.txt"), "mine\n");
        write(&rig.clone.join("a.txt"), "uncommitted\n");
        assert!(refusal(&rig, &repo).await.cause.contains("new.txt"));
        assert_eq!(read(rig.clone.join("new.txt")), "mine\n");
    }
}

#[tokio::test]
async fn a_rebase_a_merge_or_a_missing_branch_stops_it() {
    let (rig, repo, _) = published(Round::OnTop, "b.txt", "fixed\n").await;
    super::advance_main(&rig, 1);
    rig.git(&["merge", "-q", "--no-commit", "main"]);
    assert!(refusal(&rig, &repo).await.cause.contains("in progress"));
    rig.git(&["merge", "--abort"]);

    rig.git(&["checkout", "-q", "main"]);
    rig.git(&["worktree", "add", "-q", "../elsewhere", "feature"]);
    let elsewhere = rig.root.path().join("elsewhere");
    rig.git_in(&elsewhere, &["-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD^"]);
    assert!(refusal(&rig, &repo).await.cause.contains("in progress"));

    rig.git(&["worktree", "remove", "--force", "../elsewhere"]);
    rig.git(&["branch", "-qD", "feature"]);
    assert_eq!(refusal(&rig, &repo).await.code, ProblemCode::Blocked);
}

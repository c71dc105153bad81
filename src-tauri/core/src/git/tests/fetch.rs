//! The clone, what is fetched into it, and reading it.

use super::{Change, add_many, advance_main, rig};
use crate::git::testing::{Rig, running, script, write};
use crate::git::{Remote, Repo, version};
use crate::model::{Blob, CommitId, History, ProblemCode};
use crate::process::Environment;

fn count(rig: &Rig, repo: &Repo, revision: &str) -> usize {
    rig.git_in(repo.bare(), &["rev-list", "--count", revision]).parse().unwrap()
}

/// The pull request sits on a long `main`.
fn long_rig() -> Rig {
    let rig = rig();
    advance_main(&rig, 300);
    rig.git(&["rebase", "-q", "main"]);
    rig.push();
    rig
}

#[tokio::test]
async fn a_missing_or_old_git_names_the_next_step() {
    let dir = tempfile::tempdir().unwrap();
    let environment = Environment::from_pairs([("PATH", dir.path())]);
    let missing = Repo::open(dir.path().join("clone"), environment.clone(), None).await.err().unwrap();
    assert_eq!(missing.code, ProblemCode::GitMissing);
    assert!(missing.next_step.starts_with("Install git"));

    script(&dir.path().join("git"), "echo git version 2.25.1");
    assert_eq!(version(&environment).await.map(drop).unwrap_err().cause, "Git 2.25 is too old for Redress.");
    script(&dir.path().join("git"), "echo 'git version 2.39.3 (Apple Git-146)'");
    assert_eq!(version(&environment).await.map(drop), Ok(()));
}

#[tokio::test]
async fn only_the_pull_request_and_its_base_are_fetched() {
    let rig = long_rig();
    let settings =
        "[init]\ndefaultRefFormat=reftable\ndefaultObjectFormat=sha256\n[safe]\nbareRepository=explicit\n";
    let (pull, remote) = (rig.pull(), rig.remote());
    write(&rig.home.join(".gitconfig"), settings);
    assert!(!Repo::is_at(rig.root.path().join("redress")));
    let (repo, _) = tokio::join!(rig.repo(false), rig.repo(false));
    assert!(Repo::is_at(rig.root.path().join("redress")));
    repo.fetch(&remote, &pull, &running()).await.unwrap();
    let branch = repo.fetch(&remote, &pull, &running()).await.unwrap();

    write(&rig.home.join(".gitconfig"), "");
    assert_eq!((&branch.head, &branch.commits), (&pull.head, &pull.commits));
    assert_eq!(branch.base.unwrap().0, rig.git(&["rev-parse", "main"]));
    assert_eq!(count(&rig, &repo, "--all"), 3);
}

#[tokio::test]
async fn the_real_commits_are_found_while_the_forge_lags() {
    let changes: [(&str, Change); 7] = [
        ("a push", |rig| add_many(rig, 40)),
        ("a rewind", |rig| drop(rig.git(&["reset", "-q", "--hard", "HEAD^"]))),
        ("an amend", |rig| drop(rig.git(&["commit", "-q", "--amend", "-m", "Other"]))),
        ("a squash", |rig| {
            rig.git(&["reset", "-q", "--soft", "main"]);
            rig.commit("Both", &[]);
        }),
        ("a rebase", |rig| {
            advance_main(rig, 5);
            rig.git(&["rebase", "-q", "main"]);
            advance_main(rig, 30);
        }),
        ("a merge of main", |rig| {
            advance_main(rig, 5);
            rig.git(&["merge", "-q", "--no-edit", "main"]);
        }),
        ("a merge of a colleague's work", |rig| {
            let theirs = rig.commit("Theirs", &[("c.txt", "c\n")]);
            rig.git(&["reset", "-q", "--hard", "HEAD^"]);
            rig.git(&["merge", "-q", "--no-ff", "--no-edit", theirs.as_str()]);
        }),
    ];
    for (name, change) in changes {
        let rig = long_rig();
        let stale = rig.pull();
        change(&rig);
        rig.push();
        let repo = rig.repo(false).await;
        let branch = repo.fetch(&rig.remote(), &stale, &running()).await.unwrap();
        assert_eq!((&branch.head, &branch.commits), (&rig.head(), &rig.pull().commits), "after {name}");
        assert_eq!(branch.forge_head, stale.head);
        assert!(repo.history().unwrap().has(&stale.head), "after {name}");
        assert!(count(&rig, &repo, "--all") < 200, "after {name}");
        rig.git_in(repo.bare(), &["fsck", "--connectivity-only"]);
    }
}

#[tokio::test]
async fn a_rewrite_is_understood_with_the_base_branch_gone() {
    let rig = long_rig();
    let (repo, _) = rig.fetched(false).await;
    let stale = rig.pull();
    rig.git(&["reset", "-q", "--soft", "main"]);
    let squashed = rig.commit("Both", &[]);
    rig.push();
    rig.git_in(&rig.origin, &["update-ref", "-d", "refs/heads/main"]);
    assert_eq!(repo.fetch(&rig.remote(), &stale, &running()).await.unwrap().commits, [squashed]);
}

#[tokio::test]
async fn the_history_reads_files_renames_and_merges() {
    let rig = rig();
    let first = rig.head();
    advance_main(&rig, 3);
    rig.git(&["merge", "-q", "-m", "Merge main", "main"]);
    rig.git(&["mv", "base.txt", "moved.txt"]);
    rig.commit("fixup! Add a\n\nWhy.", &[("src/c.txt", "c\r\n")]);
    rig.push();
    let (repo, branch) = rig.fetched(false).await;
    let history = repo.history().unwrap();

    let commits = history.commits(&branch);
    let shapes: Vec<_> = commits.iter().map(|it| (it.subject.as_str(), it.is_merge, it.is_fixup)).collect();
    assert_eq!(
        shapes,
        [
            ("Add a", false, false),
            ("Add b", false, false),
            ("Merge main", true, false),
            ("fixup! Add a", false, true)
        ]
    );
    assert_eq!(history.files(&branch.head), [".gitignore", "a.txt", "b.txt", "moved.txt", "src/c.txt"]);
    assert_eq!(history.file(&branch.head, "src/c.txt"), Some(Blob::file("c\r\n")));
    assert_eq!(history.renamed(&first, &branch.head, "base.txt").unwrap(), "moved.txt");
    assert_eq!(history.changed(&first, &branch.head).unwrap(), ["moved.txt", "src/c.txt"]);
    for path in ["src", "", "../a.txt", "/etc/passwd", "a\0"] {
        assert_eq!(history.file(&branch.head, path), None, "{path}");
    }
    assert!(!history.has(&"HEAD".into()));
}

#[tokio::test]
async fn a_later_fetch_never_cuts_the_history_that_is_there() {
    let rig = long_rig();
    let replaced = rig.head();
    rig.git(&["commit", "-q", "--amend", "-m", "Other"]);
    rig.push();
    let (repo, branch) = rig.fetched(false).await;

    let gone = CommitId("1".repeat(40));
    let wanted = [gone, replaced.clone(), branch.commits[0].clone(), "--upload-pack=x".into()];
    repo.fetch_commits(&rig.remote(), &wanted).await.unwrap();
    assert!(repo.history().unwrap().has(&replaced));

    // A second pull request is stacked on this one.
    let mut stacked = rig.pull();
    stacked.head = rig.commit("On top", &[]);
    stacked.commits = vec![stacked.head.clone()];
    rig.git(&["push", "-q", "origin", "HEAD:refs/heads/stacked"]);
    repo.fetch(&Remote { branch: "stacked".to_owned(), ..rig.remote() }, &stacked, &running()).await.unwrap();
    assert_eq!(count(&rig, &repo, branch.head.as_str()), 3);
    assert_eq!(count(&rig, &repo, "--all"), 5);
}

#[tokio::test]
async fn a_deleted_branch_is_not_found() {
    let rig = rig();
    let (repo, pull, remote) = (rig.repo(false).await, rig.pull(), rig.remote());
    rig.git(&["push", "-q", "origin", ":feature", "HEAD:refs/heads/old/refs/heads/feature"]);
    assert_eq!(repo.fetch(&remote, &pull, &running()).await.unwrap_err().code, ProblemCode::NotFound);
    assert_eq!(repo.remote_head(&remote).await, Ok(None));
    assert_eq!(repo.remote_has(&remote, &pull.head, &running()).await, Ok(false));
    let pattern = Remote { branch: "*".to_owned(), ..remote };
    assert_eq!(repo.fetch(&pattern, &pull, &running()).await.unwrap_err().code, ProblemCode::Usage);
}

#[tokio::test]
async fn a_commit_is_on_the_branch_until_it_is_forced_away() {
    let rig = long_rig();
    let (repo, branch) = rig.fetched(false).await;
    let has = async |commit: &CommitId| repo.remote_has(&rig.remote(), commit, &running()).await.unwrap();
    assert!(has(&branch.head).await);
    add_many(&rig, 60);
    rig.push();
    assert!(has(&branch.head).await);

    rig.git(&["reset", "-q", "--hard", branch.commits[0].as_str()]);
    add_many(&rig, 3);
    rig.push();
    assert!(!has(&branch.head).await);
    assert!(has(&branch.commits[0]).await);
    assert!(count(&rig, &repo, "--all") < 200);
    assert!(!has(&CommitId("1".repeat(40))).await);
}

#[tokio::test]
async fn what_a_kill_leaves_behind_is_no_obstacle() {
    let rig = long_rig();
    let (repo, branch) = rig.fetched(false).await;
    let tree = repo.checkout(&branch.head, &running()).await.unwrap();
    repo.keep("acme/shop#7", &branch.head).await.unwrap();
    for name in rig.git_in(repo.bare(), &["for-each-ref", "--format=%(refname)"]).lines() {
        write(&repo.bare().join(format!("{name}.lock")), "");
    }
    for name in ["shallow.lock", "packed-refs.lock", "shallow"] {
        write(&repo.bare().join(name), "");
    }
    for name in ["index.lock", "index", "HEAD", "config", "refs/heads/feature.lock"] {
        write(&tree.join(".git").join(name), "");
    }
    repo.keep("acme/shop#7", &branch.commits[0]).await.unwrap();

    let head = rig.commit("Add c", &[("c.txt", "c\n")]);
    rig.push();
    let (repo, branch) = rig.fetched(false).await;
    assert_eq!(branch.head, head);
    assert_eq!(super::read(repo.checkout(&head, &running()).await.unwrap().join("c.txt")), "c\n");
    rig.git_in(repo.bare(), &["fsck", "--connectivity-only"]);
}

//! The work tree for the person's own editor.

use std::fs;

use super::{TEN, edit, read, rig};
use crate::git::testing::write;
use crate::model::ProblemCode;

#[tokio::test]
async fn every_kind_of_change_is_read_back() {
    let rig = rig();
    let (repo, branch) = rig.fetched(false).await;
    let (first, last) = (TEN.replace("1\n", "one\n"), TEN.replace("10\n", "ten\n"));
    let both = first.replace("10\n", "ten\n");
    let (base, own) = (edit("base.txt", Some(TEN), Some(&first)), edit("base.txt", Some(TEN), Some(&last)));
    let (path, from) = repo.open_work_tree("7/comment-1", &branch.head, &base, &own).await.unwrap();
    assert_eq!(read(path.join("base.txt")), both);
    assert_eq!(rig.git_in(&path, &["diff", "--numstat"]), "1\t1\tbase.txt");

    write(&path.join("a.txt"), "A\n");
    rig.git_in(&path, &["commit", "-qam", "Committed"]);
    fs::remove_file(path.join("b.txt")).unwrap();
    write(&path.join("new dir/é.txt"), "new\r\n");
    write(&path.join("built/ignored"), "");
    let status = rig.git_in(&path, &["status", "--porcelain"]);
    let expected = [
        edit("a.txt", Some("a\n"), Some("A\n")),
        edit("b.txt", Some("b\n"), None),
        edit("base.txt", Some(&first), Some(&both)),
        edit("new dir/é.txt", None, Some("new\r\n")),
    ];
    assert_eq!(repo.work_tree_changes("7/comment-1", &from).await.unwrap(), expected.concat());
    assert_eq!(rig.git_in(&path, &["status", "--porcelain"]), status);

    let again = repo.open_work_tree("7/comment-1", &branch.commits[0], &vec![], &vec![]).await.unwrap();
    assert_eq!(again, (path.clone(), from.clone()));
    assert_eq!(repo.work_tree_changes("7/comment-1", &from).await.unwrap(), expected.concat());

    repo.remove_work_tree("7/comment-1").await.unwrap();
    repo.remove_work_tree("7/comment-1").await.unwrap();
    assert!(!path.exists());
    assert_eq!(repo.work_tree_changes("7/comment-1", &from).await.unwrap_err().code, ProblemCode::Blocked);
}

#[tokio::test]
async fn edits_outlive_the_clone_and_pass_through_gits_filters() {
    let rig = rig();
    rig.git(&["config", "--global", "core.autocrlf", "true"]);
    let (repo, branch) = rig.fetched(false).await;
    let (path, _) = repo.open_work_tree("item", &branch.head, &vec![], &vec![]).await.unwrap();
    assert_eq!(read(path.join("a.txt")), "a\r\n");
    write(&path.join("a.txt"), "A\r\n");

    fs::remove_dir_all(repo.bare()).unwrap();
    let (repo, branch) = rig.fetched(false).await;
    let (_, from) = repo.open_work_tree("item", &branch.head, &vec![], &vec![]).await.unwrap();
    assert_eq!(repo.work_tree_changes("item", &from).await.unwrap(), edit("a.txt", Some("a\n"), Some("A\n")));
}

#[tokio::test]
async fn a_patch_that_does_not_fit_opens_nothing() {
    let rig = rig();
    let (repo, branch) = rig.fetched(false).await;
    for patch in [
        edit("a.txt", Some("other\n"), Some("A\n")),
        edit("../out", None, Some("")),
        edit(".git/config", None, Some("")),
    ] {
        let problem = repo.open_work_tree("item", &branch.head, &patch, &vec![]).await.unwrap_err();
        assert_eq!(problem.code, ProblemCode::Blocked, "{problem}");
    }
    assert!(!rig.root.path().join("redress/edit").exists());
}

//! Which commit a fix joins, and which fixes make no commit.

use super::*;

#[tokio::test]
async fn a_fix_joins_the_commit_that_wrote_its_lines() {
    let case = Case::of(two_commits()).await;
    let co_author = Some(Identity { name: "reviewer-a".into(), email: "a@example.com".into() });
    let fix = FixRequest { co_author, ..case.fix("x", &[("a", "a3", "new")]) };
    let built = case.build(std::slice::from_ref(&fix)).await;

    let (commit, target) = (only(&built), &case.branch.commits[0]);
    assert_eq!(commit.message, "fixup! Add a\n\nCo-authored-by: reviewer-a <a@example.com>\n");
    assert_eq!((commit.role, commit.target.as_ref(), commit.check), (CommitRole::Fixup, Some(target), None));
    assert_eq!(commit.why, format!("{} “Add a” wrote line 3 of a.", target.short()));
    assert_eq!((commit.diff.len(), commit.diff[0].added, commit.diff[0].removed), (1, 1, 1));
    let Change::Fix(patch) = fix.change else { unreachable!() };
    let span = (case.branch.head.clone(), commit.id.clone());
    assert_eq!(case.repo.history().unwrap().patch(&span), Some(patch));
    assert_eq!(built.outcomes[&fix.id], FixOutcome::Committed { commits: vec![commit.id.clone()], span });
    assert!(!built.is_rewrite);
    assert_eq!(case.autosquash(&built), ["Add a", "Add b"]);
    assert!(!case.repo.bare().join("worktrees").exists(), "nothing ran, so no work tree is needed");
    let steps = case.log.steps();
    assert_eq!((steps.len(), steps[0].phase, steps[0].item.as_ref()), (1, Phase::Fix, Some(&fix.id)));
}

#[tokio::test]
async fn a_repeated_or_enclosed_subject_is_named_by_hash() {
    for first in ["wip", "wip on a"] {
        let case = Case::new(&[], &[(first, &[("a", &lines("a"))]), ("wip", &[("b", &lines("b"))])]).await;
        let built = case.build(&[case.fix("x", &[("b", "b3", "new")])]).await;
        assert_eq!(subjects(&built), [format!("fixup! {}", case.branch.commits[1])]);
        case.autosquash(&built);
        assert_says(&case.rig.git(&["show", "HEAD"]), "+new");
    }
}

#[tokio::test]
async fn a_fix_is_split_among_its_owners() {
    let case = Case::of(two_commits()).await;
    let built =
        case.build(&[case.fix("x", &[("b", "b3", "B"), ("a", "a3", "a3\nA"), ("old", "o3", "O")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Add b", "Do x"]);
    assert_eq!(
        built.commits.iter().map(|commit| &commit.diff[0].path).collect::<Vec<_>>(),
        ["a", "b", "old"]
    );
    assert_eq!(
        built.commits[2].why,
        "It is an ordinary commit because the pull request did not write line 3 of old."
    );
    assert_eq!(case.autosquash(&built), ["Add a", "Add b", "Do x"]);
}

#[tokio::test]
async fn additions_with_no_owner_go_with_the_rest_or_stand_alone() {
    let case = Case::of(two_commits()).await;
    let built = case.build(&[case.fix("x", &[("b", "b3", "B"), ("old", "o1", "import\no1")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add b"]);
    assert_says(&built.commits[0].why, "The rest of the fix (the new line 1 of old) goes with it.");

    let Change::Fix(owned) = case.fix("", &[("a", "a3", "A")]).change else { unreachable!() };
    let built = case
        .build(&[wanted("x", Change::Fix(vec![new_file("c", "c\n")])), wanted("y", Change::Addition(owned))])
        .await;
    assert_eq!(subjects(&built), ["Do x", "Do y"]);
}

#[tokio::test]
async fn lines_are_followed_through_a_rename() {
    let rig = Rig::new(&[], &[("Add a", &[("src/a", &lines("a"))])]);
    rig.git(&["mv", "src", "lib"]);
    rig.commit("Move a", &[("lib/a", &format!("top\n{}", lines("a")))]);
    let case = Case::of(rig).await;
    let built = case.build(&[case.fix("x", &[("lib/a", "a9", "new")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add a"]);
    case.autosquash(&built);
    assert_says(&case.rig.git(&["show", "HEAD~:src/a"]), "new");

    // Git would stop at a new file that moves back past the rename of its folder.
    let target = Some(case.branch.commits[0].clone());
    let built = case
        .build(&[FixRequest { target, ..wanted("x", Change::Fix(vec![new_file("lib/b", "b\n")])) }])
        .await;
    assert_eq!(only(&built).role, CommitRole::Ordinary);
}

#[tokio::test]
async fn a_rename_counts_only_if_git_would_see_it() {
    let rig = Rig::new(&[], &[("Add a", &[("a", &lines("a"))])]);
    rig.git(&["mv", "a", "b"]);
    rig.commit("Move a", &[]);
    // Most lines are still the first commit's, and most bytes are not.
    rig.commit("Grow b", &[("b", &format!("{}{}\n", lines("a"), "long ".repeat(12)))]);
    let case = Case::of(rig).await;
    let built = case.build(&[case.fix("x", &[("b", "a3", "new")])]).await;
    assert_eq!(only(&built).role, CommitRole::Ordinary);
}

#[tokio::test]
async fn lines_of_a_fixup_belong_to_its_original() {
    let rig = two_commits();
    rig.commit("fixup! fixup! Add a", &[("a", &lines("a").replace("a3", "second"))]);
    let case = Case::of(rig).await;
    let built = case.build(&[case.fix("x", &[("a", "second", "third")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add a"]);
    assert_eq!(case.autosquash(&built), ["Add a", "Add b"]);
}

#[tokio::test]
async fn a_line_beside_a_later_change_joins_that_commit() {
    let later = lines("a").replace("a4", "later");
    let case = Case::new(&[], &[("Add a", &[("a", &lines("a"))]), ("Change a", &[("a", &later)])]).await;
    let built = case.build(&[case.fix("x", &[("a", "a3", "near"), ("a", "a9", "far")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Change a"]);
    assert_says(&built.commits[1].why, "changed the code next to line 3 of a");
    case.autosquash(&built);
}

#[tokio::test]
async fn a_revert_is_never_lost_and_empties_no_commit() {
    let changed = lines("a").replace("a3", "three").replace("a9", "nine");
    let case = Case::new(&[], &[("Add a", &[("a", &lines("a"))]), ("Change a", &[("a", &changed)])]).await;

    // Aimed at the first commit, this one merges cleanly, and the second then brings "three" back.
    let partial = case.fix("x", &[("a", "three", "a3"), ("a", "a6", "six")]);
    let built = case.build(&[FixRequest { target: Some(case.branch.commits[0].clone()), ..partial }]).await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Change a"]);
    assert_says(
        &built.commits[0].why,
        "which you chose, because squashing would silently lose part of the change.",
    );
    case.autosquash(&built);

    let built = case.build(&[case.fix("x", &[("a", "three", "a3"), ("a", "nine", "a9")])]).await;
    assert_eq!(only(&built).role, CommitRole::Ordinary);
    assert_says(&only(&built).why, "“Change a” empty");
}

#[tokio::test]
async fn the_person_can_choose_another_commit() {
    let case = Case::of(two_commits()).await;
    let target = Some(case.branch.commits[1].clone());
    let built =
        case.build(&[FixRequest { target, ..case.fix("x", &[("a", "a3", "A"), ("old", "o3", "O")]) }]).await;
    assert_eq!(
        (subjects(&built), only(&built).why.as_str()),
        (vec!["fixup! Add b"], "You chose this commit.")
    );
    case.autosquash(&built);

    let target = Some("0".repeat(40).as_str().into());
    let built = case.build(&[FixRequest { target, ..case.fix("x", &[("a", "a3", "A")]) }]).await;
    assert_says(&only(&built).why, "it is no longer on the branch");
}

#[tokio::test]
async fn modes_binary_files_and_deletions_have_owners() {
    let rig = two_commits();
    rig.commit("Add more", &[("image", "\0one"), ("gone", "x\n")]);
    let case = Case::of(rig).await;
    let edit =
        |path: &str, after| FileEdit { path: path.into(), before: case.file(&case.branch.head, path), after };
    let runs = Blob::new(lines("a"), 0o100_755);
    let patch =
        vec![edit("a", Some(runs.clone())), edit("image", Some(Blob::file("\0two"))), edit("gone", None)];
    let built = case.build(&[wanted("x", Change::Fix(patch))]).await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Add more"]);
    assert_eq!(case.file(built.tip().unwrap(), "a"), Some(runs));
    case.autosquash(&built);
}

#[tokio::test]
async fn repeats_and_conflicts_make_no_commit_and_stop_nothing() {
    let case = Case::of(two_commits()).await;
    let change = |before: String, after: String| {
        Change::Fix(vec![FileEdit {
            path: "b".into(),
            before: Some(Blob::file(before)),
            after: Some(Blob::file(after)),
        }])
    };
    let built = (case.build(&[
        case.fix("first", &[("a", "a3", "one\nmore")]),
        case.fix("lower", &[("a", "a10", "ten")]),
        case.fix("same", &[("a", "a3", "one\nmore")]),
        case.fix("rival", &[("a", "a3", "two")]),
        wanted("pushed", change(lines("b").replace("b3", "was"), lines("b"))),
        wanted("orphan", change(lines("b").replace("b3", "undone"), lines("b").replace("b3", "next"))),
        wanted("empty", Change::Fix(Vec::new())),
        case.fix("last", &[("b", "b3", "B")]),
    ]))
    .await;
    assert_eq!(subjects(&built), ["fixup! Add a", "fixup! Add a", "fixup! Add b"]);
    assert_eq!(
        case.text(built.tip().unwrap(), "a"),
        lines("a").replace("a3", "one\nmore").replace("a10", "ten")
    );
    assert_eq!(built.outcomes[&"same".into()], FixOutcome::SameAs { item: "first".into() });
    assert_eq!(built.outcomes[&"pushed".into()], FixOutcome::OnBranch);
    let reasons = ["rival", "orphan", "empty"].map(|id| held(&built, id).reason);
    assert_eq!(reasons, [HeldReason::Conflict, HeldReason::Conflict, HeldReason::NoFix]);
    assert_says(&held(&built, "rival").problem.cause, "An earlier fix");
    assert_says(&held(&built, "orphan").problem.cause, "undone or held back");
}

#[tokio::test]
async fn a_path_outside_the_files_is_refused() {
    let rig = two_commits();
    std::os::unix::fs::symlink("docs", rig.clone.join("link")).unwrap();
    rig.commit("Add a link", &[("docs/page", "text\n")]);
    let case = Case::of(rig).await;
    let paths =
        ["../x", "/x", "", "d//x", ".git/config", "d/.GIT/x", ".git./x", "d\\..\\x", "link/x", "a/x", "docs"];
    let built = case.build(&paths.map(|path| wanted(path, Change::Fix(vec![new_file(path, "x\n")])))).await;
    assert_eq!(built.commits, []);
    for path in paths {
        assert_eq!(held(&built, path).reason, HeldReason::NoFix, "{path}");
    }
}

#[tokio::test]
async fn a_file_under_lfs_is_committed_as_a_pointer() {
    let case =
        Case::new(&[("art/.gitattributes", "*.bin filter=lfs -text\n")], &[("Add a", &[("a", "a\n")])]).await;
    let built = case.build(&[wanted("x", Change::Fix(vec![new_file("art/big.bin", "content")]))]).await;
    match case.rig.environment.which("git-lfs") {
        Some(_) => assert_says(&case.text(&only(&built).id, "art/big.bin"), "oid sha256:"),
        None => assert_says(&held(&built, "x").problem.cause, "Git LFS, which is not installed"),
    }
}

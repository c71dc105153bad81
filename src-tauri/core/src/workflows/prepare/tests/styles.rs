//! The four commit styles, rewording and folding.

use super::*;
use CommitRole::{Amend, Fixup, Folded, Ordinary, Replayed};

/// "Add b" has another author and an old date.
fn three_commits() -> Rig {
    let rig = two_commits();
    rig.git(&[
        "commit",
        "-q",
        "--amend",
        "--no-edit",
        "--author=reviewer-b <b@example.com>",
        "--date=@1000000000 -0330",
    ]);
    rig.commit("Add c", &[("c", &lines("c"))]);
    rig
}

fn authors(case: &Case, tip: &str) -> String {
    case.rig.git(&[
        "log",
        "--format=%an %ae %ai %s",
        "--invert-grep",
        "--grep=^fixup!",
        &format!("main..{tip}"),
    ])
}

#[tokio::test]
async fn commit_makes_one_ordinary_commit_for_each_item() {
    let case = Case::of(two_commits()).await.styled(CommitStyle::Commit);
    let first = FixRequest {
        subject: "fixup! Add a\n[skip ci]".into(),
        ..case.fix("x", &[("a", "a3", "A"), ("b", "b3", "B")])
    };
    let built = case.build(&[first, case.reword("y", 0, "Add the a")]).await;
    assert_eq!(subjects(&built), ["Add a (skip ci)", "amend! Add a"]);
    assert_eq!((roles(&built), built.is_rewrite), (vec![Ordinary, Amend], false));
    assert_says(&built.commits[1].why, "never rewrites a pushed commit");
}

#[tokio::test]
async fn stacked_puts_a_fixup_after_its_stack() {
    let case = Case::of(three_commits()).await.styled(CommitStyle::Stacked);
    let built = case.build(&[case.fix("x", &[("c", "c3", "C")]), case.fix("y", &[("a", "a3", "A")])]).await;
    assert_eq!(subjects(&built), ["fixup! Add a", "Add b", "Add c", "fixup! Add c"]);
    assert_eq!((roles(&built), built.is_rewrite), (vec![Fixup, Replayed, Replayed, Fixup], true));
    assert_eq!(built.commits.iter().map(|commit| commit.diff.len()).collect::<Vec<_>>(), [1, 0, 0, 1]);
    case.visit(&built);
    assert_eq!(case.rig.git(&["rev-parse", "HEAD~4"]), case.branch.commits[0].0);
    assert_eq!(authors(&case, "HEAD"), authors(&case, "feature"));
    case.rig.git(&["fsck", "--strict"]);
    assert_eq!(case.autosquash(&built), ["Add a", "Add b", "Add c"]);

    let built = case.build(&[case.fix("x", &[("c", "c3", "C")])]).await;
    assert_eq!((roles(&built), built.is_rewrite), (vec![Fixup], false));
}

#[tokio::test]
async fn a_fixup_follows_its_target_to_a_new_hash() {
    let case = Case::new(&[], &[("wip", &[("a", &lines("a"))]), ("wip", &[("b", &lines("b"))])]).await;
    let case = case.styled(CommitStyle::Stacked);
    let built = case.build(&[case.fix("x", &[("a", "a3", "A"), ("b", "b3", "B")])]).await;
    assert_eq!(subjects(&built)[2], format!("fixup! {}", built.commits[1].id));
    assert_eq!(case.autosquash(&built), ["wip", "wip"]);
}

#[tokio::test]
async fn squash_folds_fixes_in_and_credits_the_folded_commit() {
    let case = Case::of(three_commits()).await.styled(CommitStyle::Squash);
    let co_author = Some(Identity { name: "reviewer-a".into(), email: "a@example.com".into() });
    let credited = |fix| FixRequest { co_author: co_author.clone(), ..fix };
    let fixes = [
        case.fix("x", &[("b", "b3", "B")]),
        case.fix("y", &[("b", "b9", "B")]),
        case.fix("z", &[("old", "o3", "O")]),
    ];
    let built = case.build(&fixes.map(credited)).await;
    assert_eq!((roles(&built), built.is_rewrite), (vec![Folded, Replayed, Ordinary], true));
    let folded = &built.commits[0];
    assert_eq!(folded.message, "Add b\n\nCo-authored-by: reviewer-a <a@example.com>\n");
    assert_eq!((&folded.items[..], folded.diff[0].added), (&["x".into(), "y".into()][..], 2));
    assert!(
        matches!(&built.outcomes[&"y".into()], FixOutcome::Committed { commits, .. } if *commits == [folded.id.clone()])
    );
    case.visit(&built);
    assert_eq!(case.rig.git(&["rev-parse", "HEAD~3"]), case.branch.commits[0].0);
    assert_eq!(authors(&case, "HEAD~"), authors(&case, "feature"));
}

#[tokio::test]
async fn squash_folds_pushed_fixups_only_where_a_fix_builds_on_them() {
    let rig = two_commits();
    rig.commit("fixup! Add a", &[("a", &lines("a").replace("a3", "second"))]);
    let case = Case::of(rig).await.styled(CommitStyle::Squash);

    let built = case.build(&[case.fix("x", &[("a", "a9", "A")]), case.reword("y", 0, "Start a")]).await;
    assert_eq!(subjects(&built), ["Start a", "Add b", "fixup! Start a"]);
    assert_eq!(case.autosquash(&built), ["Start a", "Add b"]);

    let built = case.build(&[case.fix("x", &[("a", "second", "third")])]).await;
    assert_eq!(subjects(&built), ["Add a", "Add b"]);
    assert_says(&built.notes[0], "pushed earlier are folded too");
}

#[tokio::test]
async fn fixes_that_undo_each_other_are_not_squashed_into_nothing() {
    let case = Case::of(two_commits()).await.styled(CommitStyle::Squash);
    let fix = case.fix("x", &[("a", "a3", "A")]);
    let Change::Fix(mut patch) = fix.change.clone() else { unreachable!() };
    patch.iter_mut().for_each(|edit| std::mem::swap(&mut edit.before, &mut edit.after));
    let built = case.build(&[fix, wanted("y", Change::Fix(patch))]).await;
    assert_eq!(roles(&built), [Fixup, Fixup]);
    assert_eq!(built.notes, ["The fixes stay on top of the branch, because they undo each other."]);
}

#[tokio::test]
async fn a_reword_is_an_amend_commit() {
    let case = Case::of(two_commits()).await;
    let message = "Start a\r\n\r\nIt is needed.\r\n";
    let rewords =
        [case.reword("x", 0, message), case.reword("same", 0, message), case.reword("as is", 1, "Add b")];
    let built = case
        .build(
            &[&rewords[..], &[case.reword("blank", 1, " \n"), case.fix("y", &[("a", "a3", "A")])]].concat(),
        )
        .await;
    assert_eq!(built.commits[0].message, "amend! Add a\n\nStart a\n\nIt is needed.\n");
    assert_eq!(roles(&built), [Amend, Fixup]);
    assert_eq!(built.outcomes[&"same".into()], FixOutcome::SameAs { item: "x".into() });
    assert_eq!(built.outcomes[&"as is".into()], FixOutcome::OnBranch);
    assert_eq!(held(&built, "blank").reason, HeldReason::NoFix);
    assert_eq!(case.autosquash(&built), ["Start a", "Add b"]);
}

#[tokio::test]
async fn a_merge_is_never_rewritten() {
    let rig = two_commits();
    rig.commit("fixup! Add b", &[("b", "b\n")]);
    rig.git(&["checkout", "-q", "main"]);
    rig.commit("Move on", &[("other", "x\n")]);
    rig.git(&["push", "-q", "origin", "main"]);
    rig.git(&["checkout", "-q", "feature"]);
    rig.git(&["merge", "-q", "--no-edit", "main"]);
    let mut case = Case::of(rig).await.styled(CommitStyle::Squash);
    case.fold = true;
    let built = case
        .build(&[
            case.fix("x", &[("a", "a3", "A")]),
            case.reword("y", 0, "Start a"),
            case.reword("z", 3, "Merge"),
        ])
        .await;
    assert_eq!((roles(&built), built.is_rewrite), (vec![Ordinary, Amend], false));
    for text in [&built.commits[0].why, &built.commits[1].why, &built.notes[0]] {
        assert_says(text, "holds a merge");
    }
    assert_eq!(held(&built, "z").reason, HeldReason::Blocked);
    case.visit(&built);
    assert_eq!(case.rig.git(&["rev-parse", "HEAD~2"]), case.branch.head.0);
}

#[tokio::test]
async fn fold_squashes_the_branch_as_git_would() {
    let rig = three_commits();
    rig.commit("squash! Add b\n\nMore on b.", &[("b", &lines("b").replace("b3", "B"))]);
    rig.commit("amend! Add c\n\nStart c", &[]);
    rig.commit(&format!("fixup! {}", &rig.git(&["rev-parse", "HEAD~2"])[..8]), &[("c", "c\n")]);
    rig.commit("fixup! Something else", &[("d", "d\n")]);
    let mut case = Case::of(rig).await;
    case.fold = true;

    let built = case.build(&[]).await;
    let messages: Vec<_> = built.commits.iter().map(|commit| commit.message.as_str()).collect();
    assert_eq!(messages, ["Add b\n\nMore on b.\n", "Start c\n", "fixup! Something else\n"]);
    assert_eq!((roles(&built), built.is_rewrite), (vec![Folded, Folded, Replayed], true));
    assert_says(&built.notes[0], "names no commit of the pull request");
    case.autosquash(&Built { head: case.branch.head.clone(), ..Built::default() });
    let trees: Vec<_> = built.commits.iter().map(|commit| commit.tree.as_str()).collect();
    assert_eq!(case.rig.git(&["log", "-3", "--reverse", "--format=%T"]), trees.join("\n"));

    let built = case.build(&[case.fix("x", &[("a", "a3", "A")])]).await;
    assert_eq!(roles(&built), [Folded, Folded, Folded, Replayed]);
}

#[tokio::test]
async fn fold_says_why_it_cannot() {
    let rig = two_commits();
    rig.commit("fixup! Add a", &[("b", &lines("b").replace("b3", "B"))]);
    let mut case = Case::of(rig).await;
    case.fold = true;
    let built = case.build(&[case.fix("x", &[("a", "a3", "A")])]).await;
    assert_eq!((roles(&built), built.is_rewrite), (vec![Ordinary], false));
    assert_says(&built.commits[0].why, "own fixups do not squash cleanly");
    assert_eq!(
        built.fold_problem.unwrap().cause,
        "The fixups are not folded, because squashing would conflict with another commit."
    );
}

//! Stacks, patch hashes and states, against real repositories.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::git::ChangedFile;
use crate::git::testing::{BRANCH, Rig};
use crate::model::{Attempt, Blob, Note, Scope, StackState, Timestamp};
use crate::rules::code::memory::seeded;

fn stacks_of(rig: &Rig) -> Result<Vec<Stack>> {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let repo = LocalRepo::open(&rig.environment, &rig.clone).await?;
        let head = repo.head(BRANCH).await?.unwrap();
        read(&repo, &repo.range(BRANCH, &head, Some("main")).await?.commits).await
    })
}

fn attempt(stack: &Stack, status: StackState) -> Attempt {
    let note = Note { number: 1, path: None, lines: None, on_old_side: false, text: "Why?".into() };
    Attempt {
        id: format!("{}-{status:?}", stack.tip),
        status,
        started_at: Timestamp::default(),
        scope: Scope::Stack(stack.clone()),
        paths: vec![String::new(), "a.txt".into()],
        reviewed: Default::default(),
        notes: Vec::from_iter((status == StackState::Feedback).then_some(note)),
    }
}

fn states(rig: &Rig, attempts: &[Attempt]) -> Vec<StackState> {
    let reviews = Reviews { attempts, settled: &HashSet::new() };
    stacks_of(rig).unwrap().iter().map(|stack| reviews.state(stack)).collect()
}

#[test]
fn the_patch_hash_matches_the_published_vector_whatever_the_settings() {
    let rig = Rig::new(&[("a.txt", "one\n")], &[("Add two", &[("a.txt", "one\ntwo\n")]), ("Nothing", &[])]);
    for setting in ["diff.noprefix true", "diff.context 0", "diff.algorithm patience", "color.ui always"] {
        rig.git(&["config"].into_iter().chain(setting.split(' ')).collect::<Vec<_>>());
    }
    let hashes: Vec<_> = stacks_of(&rig).unwrap().into_iter().map(|stack| stack.patch_hash).collect();
    assert_eq!(hashes, [Some("v2:98018829a8ff001b96ba2ac576200771e6e354cf".to_owned()), None]);
}

#[test]
fn binary_content_and_modes_count_and_do_not_disturb_the_next_stack() {
    let hashes = |content: &str, mode: &str| {
        let rig = Rig::new(&[("a.txt", "one\n")], &[]);
        rig.git(&["config", "core.fileMode", "false"]);
        rig.commit("Binary", &[("z.bin", content)]);
        rig.git(&["update-index", mode, "z.bin"]);
        rig.commit("fixup! Binary", &[]);
        rig.commit("Add two", &[("a.txt", "one\ntwo\n")]);
        stacks_of(&rig).unwrap().into_iter().map(|stack| stack.patch_hash.unwrap()).collect::<Vec<_>>()
    };
    let all = [hashes("\0a", "--chmod=-x"), hashes("\0b", "--chmod=-x"), hashes("\0a", "--chmod=+x")];
    assert_eq!(all.iter().map(|it| &it[0]).collect::<HashSet<_>>().len(), 3);
    assert!(all.iter().all(|it| it[1] == "v2:98018829a8ff001b96ba2ac576200771e6e354cf"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, ..seeded() })]

    #[test]
    fn approval_survives_rewording_squashing_and_rebasing_but_not_a_changed_byte(
        added in "[a-z \t]{1,12}\n",
        subject in "[A-Z][a-z]{2,9}",
        moved_by in 1..20_usize,
        at in any::<prop::sample::Index>(),
        byte in "[A-Z \t\r]",
    ) {
        let old: String = (0..12).map(|number| format!("line {number}\n")).collect();
        let new = format!("{old}{added}");
        let rig = Rig::new(&[("a.txt", &old)], &[
            ("Add a line", &[("a.txt", &format!("{old}first try\n"))]),
            ("fixup! Add a line", &[("a.txt", &new)]),
        ]);
        let approved = [attempt(&stacks_of(&rig).unwrap()[0], StackState::Approved)];

        let above = "above\n".repeat(moved_by);
        rig.git(&["checkout", "-q", "main"]);
        rig.commit("Move on", &[("a.txt", &format!("{above}{old}")), ("other.txt", &added)]);
        rig.git(&["rebase", "-q", "main", BRANCH]);
        prop_assert_eq!(states(&rig, &approved), [StackState::Approved]);

        rig.git(&["reset", "-q", "--soft", "main"]);
        rig.commit(&subject, &[]);
        prop_assert_eq!(states(&rig, &approved), [StackState::Approved]);

        let mut changed = added.clone();
        let at = at.index(added.len());
        changed.replace_range(at..=at, if added[at..=at] == byte { "!" } else { &byte });
        rig.commit(&format!("fixup! {subject}"), &[("a.txt", &format!("{above}{old}{changed}"))]);
        prop_assert_eq!(states(&rig, &approved), [StackState::NeedsReview]);
    }
}

#[test]
fn only_finished_reviews_carry_over_and_an_amend_needs_reading() {
    let rig = Rig::new(&[], &[("Add a", &[("a.txt", "a\n")])]);
    let seen = stacks_of(&rig).unwrap().remove(0);
    let of = |statuses: &[StackState]| statuses.iter().map(|it| attempt(&seen, *it)).collect::<Vec<_>>();
    assert_eq!(states(&rig, &of(&[StackState::Incomplete])), [StackState::Incomplete]);

    rig.git(&["commit", "-q", "--amend", "-m", "Add the letter"]);
    assert_eq!(states(&rig, &of(&[StackState::Feedback])), [StackState::Feedback]);
    for unfinished in [StackState::Incomplete, StackState::Reviewing] {
        assert_eq!(states(&rig, &of(&[StackState::Approved, unfinished])), [StackState::NeedsReview]);
    }

    rig.commit("amend! Add the letter\n\nAdd the first letter", &[]);
    assert_eq!(stacks_of(&rig).unwrap()[0].message, "Add the first letter");
    assert_eq!(states(&rig, &of(&[StackState::Approved])), [StackState::NeedsReview]);
}

#[test]
fn settled_notes_end_feedback_and_revive_no_older_approval() {
    let stack = Stack { commits: vec!["a".into()], ..Stack::default() };
    let attempts = [attempt(&stack, StackState::Approved), attempt(&stack, StackState::Feedback)];
    let pending = Reviews { attempts: &attempts, settled: &HashSet::new() };
    assert!(pending.check_approvable(std::slice::from_ref(&stack)).unwrap_err().cause.contains("pending"));
    let settled = HashSet::from([attempts[1].item_id(&attempts[1].notes[0])]);
    assert_eq!(Reviews { attempts: &attempts, settled: &settled }.state(&stack), StackState::NeedsReview);
}

#[test]
fn a_change_id_links_versions_and_carries_no_approval() {
    let trailer = format!("\n\nChange-Id: I{}", "a".repeat(40));
    let rig = Rig::new(&[], &[(&format!("Add a{trailer}"), &[("a.txt", "a\n")])]);
    let approved = [attempt(&stacks_of(&rig).unwrap()[0], StackState::Approved)];
    rig.git(&["reset", "-q", "--soft", "main"]);
    rig.commit(&format!("Add b{trailer}"), &[("a.txt", "b\n")]);
    let now = stacks_of(&rig).unwrap();
    assert_eq!(successor(approved[0].stack().unwrap(), &now), now.first());
    assert_eq!(states(&rig, &approved), [StackState::NeedsReview]);
}

#[test]
fn fixups_join_their_stack_or_are_explained() {
    let grouped = |messages: &[&str]| {
        let commit = |(index, message): (usize, &&str)| LocalCommit {
            id: CommitId(format!("{:x}", index + 10).repeat(40)),
            parents: vec![CommitId::default()],
            message: (*message).to_owned(),
        };
        let stacks = group::group(&messages.iter().enumerate().map(commit).collect::<Vec<_>>());
        stacks.map(|stacks| stacks.iter().map(|stack| stack.commits.len()).collect::<Vec<_>>())
    };
    assert_eq!(grouped(&["A", "fixup! A", "reword! fixup! A", "squash! A", "B"]), Ok(vec![3, 1, 1]));
    assert_eq!(grouped(&["A", "A", "fixup! bbbbbbb"]), Ok(vec![1, 2]));
    let twice = format!("A\n\nChange-Id: I{}", "1".repeat(40));
    for (messages, reason) in [
        (&["A", "B", "fixup! A"][..], "does not directly follow"),
        (&["A", "A", "fixup! A"], "ambiguous"),
        (&["fixup! A"], "names no earlier commit"),
        (&["A\n\nChange-Id: 12"], "40 hex digits"),
        (&[&twice, &twice], "an earlier commit"),
    ] {
        assert!(grouped(messages).unwrap_err().cause.contains(reason), "{messages:?}");
    }
}

#[test]
fn the_outcome_follows_marks_and_notes() {
    for (reviewed, text, expected) in [
        (&["", "a.txt"][..], "", Some(StackState::Approved)),
        (&["a.txt"], " ", Some(StackState::Incomplete)),
        (&[], "", None),
        (&[], "Why?", Some(StackState::Feedback)),
        (&["", "a.txt"], "Why?", Some(StackState::Feedback)),
    ] {
        let mut review = attempt(&Stack::default(), StackState::Feedback);
        review.reviewed = reviewed.iter().map(|path| (*path).to_owned()).collect();
        review.notes[0].text = text.to_owned();
        assert_eq!(outcome(&review), expected, "{reviewed:?} {text:?}");
    }
}

fn change(before: &str, after: &str) -> ChangedFile {
    let [before, after] = [before, after].map(|text| Some(Blob::file(text.replace(',', "\n") + "\n")));
    ChangedFile { path: "a.txt".into(), renamed_from: None, before, after, is_too_large: false }
}

fn shown(file: &ChangedFile, style: Style) -> String {
    let sign = |line: &crate::model::DiffLine| match (line.old, line.new) {
        (None, _) => "+",
        (_, None) => "-",
        _ => "",
    };
    let lines = file_diff(file, style).hunks.concat();
    lines.iter().map(|line| format!("{}{}", sign(line), line.text)).collect::<Vec<_>>().join(",")
}

#[test]
fn a_diff_can_ignore_whitespace_and_show_the_whole_file() {
    let file = change("a,b,c,d,e,f,g,h,i,j", "  a,b,c,d,e,F 1,g,h,i,j");
    let style = Style { ignores_whitespace: true, is_whole: false };
    assert_eq!(shown(&file, style), "c,d,e,-f,+F 1,g,h,i");
    assert_eq!(shown(&file, Style { is_whole: true, ..style }), "  a,b,c,d,e,-f,+F 1,g,h,i,j");
}

#[test]
fn what_changed_since_a_review_leaves_out_what_a_rebase_brought() {
    let reviewed = [change("a,b,c,d,e,f", "a,b,c,d,e,F")];
    assert!(since(&reviewed, &[change("A,b,c,d,e,f", "A,b,c,d,e,F")]).is_empty());
    let now = since(&reviewed, &[change("A,b,c,d,e,f", "A,b,c,d,e,G")]);
    assert_eq!(shown(&now[0], Style::default()), "c,d,e,-F,+G");
}

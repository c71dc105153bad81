//! Conflicts and merged trees against `git merge-tree`, and a rebase against `git rebase --onto`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::git::objects::{Objects, Rebase};
use crate::git::testing::{Rig, me, write};
use crate::model::{CommitId, Timestamp};

const FILES: [&str; 6] = ["a.txt", "b.txt", "src/c.txt", "src/d.txt", "lib/e.txt", "logo.bin"];
const LINES: usize = 16;

type Files = BTreeMap<String, Vec<String>>;

/// What is done, to which file, and at which line.
type Step = (usize, usize, usize);

fn first_files() -> Files {
    let lines = |path: &str| {
        let mark = if path.ends_with(".bin") { "\0" } else { "" };
        (0..LINES).map(|line| format!("{mark}line {line} of {path}\n")).collect()
    };
    FILES.iter().map(|path| (path.to_string(), lines(path))).collect()
}

fn change(files: &mut Files, side: &str, (what, file, at): Step) {
    let Some(path) = files.keys().nth(file % files.len().max(1)).cloned() else { return };
    let mut lines = files.remove(&path).unwrap();
    let (line, mut name) = (at % lines.len(), path.clone());
    match what {
        0..=3 => lines[line] = format!("{side} rewrote {at}\n"),
        4 => lines[line] = format!("both rewrote {at} of {path}\n"),
        5 => lines.insert(line, format!("{side} added {at}\n")),
        6 if lines.len() > 1 => drop(lines.remove(line)),
        7 => return,
        8 => name = format!("{path}.{side}"),
        9 => name = format!("{path}.moved"),
        10 => {
            let text =
                (0..4).map(|line| format!("new {at} {line} {}\n", if line == at % 5 { side } else { "" }));
            files.insert(format!("{}new.txt", ["", "src/"][at % 2]), text.collect());
        }
        11 if side == "theirs" => {
            files.insert(path, lines);
            *files =
                files.iter().map(|(path, lines)| (path.replace("src/", "core/"), lines.clone())).collect();
            return;
        }
        _ => {}
    }
    files.insert(name, lines);
}

fn commit(rig: &Rig, files: &Files) -> CommitId {
    for entry in fs::read_dir(&rig.clone).unwrap().flatten().filter(|entry| entry.file_name() != ".git") {
        crate::disk::remove(&entry.path()).unwrap();
    }
    files.iter().for_each(|(path, lines)| write(&rig.clone.join(path), &lines.concat()));
    rig.commit("Change", &[])
}

#[test]
fn conflicts_are_those_of_git_merge_tree() {
    let rig = Rig::new(&[], &[]);
    let ancestor = commit(&rig, &first_files());
    let steps = || prop::collection::vec((0..12usize, 0..FILES.len(), 0..LINES), 1..6);
    let config = Config { cases: 150, failure_persistence: None, max_shrink_iters: 60, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let met = std::cell::RefCell::new(BTreeSet::new());
    let compare = |(my_steps, their_steps): (Vec<Step>, Vec<Step>)| {
        let [mine, theirs] = [("mine", my_steps), ("theirs", their_steps)].map(|(side, steps)| {
            let mut files = first_files();
            steps.into_iter().for_each(|step| change(&mut files, side, step));
            rig.git(&["checkout", "-q", "--detach", ancestor.as_str()]);
            commit(&rig, &files)
        });
        let mut git = rig.command("git", &rig.clone);
        git.args([
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            mine.as_str(),
            theirs.as_str(),
        ]);
        let output = git.output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "git merge-tree --write-tree needs git 2.38");
        let text = String::from_utf8(output.stdout).unwrap();
        let (tree, named) = (text.lines().next().unwrap(), Vec::from_iter(text.lines().skip(1)));

        let objects = Objects::open(&rig.clone.join(".git")).unwrap();
        let [base, mine, theirs] = [&ancestor, &mine, &theirs].map(|id| objects.tree_of(id).unwrap());
        let merged = objects.merge_trees(base, mine, theirs).unwrap().unwrap();
        // Git lists each name of a renamed file, and Redress has one conflict for all of them.
        let names = |conflict: &crate::model::Conflict| -> Vec<String> {
            let versions = [&conflict.ancestor, &conflict.mine, &conflict.theirs].into_iter().flatten();
            versions.map(|version| version.path.clone()).collect()
        };
        // Git also moves a name that conflicts into a renamed folder.
        let is_named = |names: &[String], path: &str| {
            names.iter().any(|it| it == path || it.replace("src/", "core/") == path)
        };
        for conflict in &merged.conflicts {
            prop_assert!(
                named.iter().any(|path| is_named(&names(conflict), path)),
                "{conflict:?} in {named:?}"
            );
            met.borrow_mut().insert(format!("{:?}", conflict.kind));
        }
        for path in &named {
            prop_assert!(
                merged.conflicts.iter().any(|it| is_named(&names(it), path)),
                "{path} in {merged:?}"
            );
        }
        if named.is_empty() {
            prop_assert_eq!(merged.tree.to_string(), tree);
            met.borrow_mut().insert("Clean".to_owned());
        }
        Ok(())
    };
    runner.run(&(steps(), steps()), compare).unwrap();
    assert_eq!(Vec::from_iter(met.take()), ["Binary", "Clean", "Deleted", "Renamed", "Text"]);
}

#[test]
fn a_rebase_from_an_old_base_leaves_a_squashed_parents_commits_behind() {
    let rig = Rig::new(&[("a", "0\n")], &[("Parent", &[("a", "1\n")]), ("Parent again", &[("a", "2\n")])]);
    let old_base = rig.head();
    let child = rig.commit("Child", &[("a", "3\n")]);
    let tip = rig.commit(&format!("fixup! {child}"), &[("b", "fixed\n")]);
    rig.git(&["checkout", "-q", "main"]);
    let onto = rig.commit("Parent, squashed", &[("a", "2\n"), ("c", "more\n")]);

    let objects = Objects::open(&rig.clone.join(".git")).unwrap();
    let rebase = Rebase { tip: &tip, old_base: &old_base, onto: &onto, resolutions: &[] };
    let moved = objects.rebase(rebase, &me(), Timestamp::UNIX_EPOCH).unwrap().unwrap();
    let fixup = moved[1].new.as_ref().unwrap();
    assert_eq!(fixup.message.trim(), "fixup! Child");
    rig.git(&["rebase", "-q", "--onto", onto.as_str(), old_base.as_str(), tip.as_str()]);
    let log = |tip: &str| rig.git(&["log", "--format=%T %an %ad", tip]);
    assert_eq!(log(&fixup.id.to_string()), log("HEAD"));
}

//! On generated histories, git's own autosquash of a round gives exactly the built tree.
//!
//! Files are short and repeat their lines, so that changes touch, revert each other and align in several ways.

use std::collections::BTreeMap;

use super::*;
use crate::model::digest;

type Tree = BTreeMap<String, Vec<String>>;

struct Dice {
    seed: u32,
    rolls: u32,
}

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.rolls += 1;
        usize::from_str_radix(&digest(&[&self.seed.to_string(), &self.rolls.to_string()], 7), 16).unwrap()
            % bound
    }

    fn lines(&mut self, count: usize) -> Vec<String> {
        let line = |_| match self.below(8) {
            0 => "}\n".to_owned(),
            1 => "\n".to_owned(),
            _ => format!("line number {}\n", self.rolls),
        };
        (0..count).map(line).collect()
    }

    fn path(&mut self) -> String {
        format!("{}file-{}", ["", "src/", "lib/"][self.below(3)], self.rolls)
    }

    /// One to three changes. `earlier` holds the trees that a change can go back to.
    fn change(&mut self, tree: &Tree, earlier: &[Tree]) -> Tree {
        let mut tree = tree.clone();
        for _ in 0..=self.below(3) {
            let path = tree.keys().nth(self.below(tree.len())).unwrap().clone();
            let mut lines = tree.remove(&path).unwrap();
            match self.below(16) {
                0 | 1 => drop(tree.insert(self.path(), self.lines(14))),
                2 => {
                    tree.insert(self.path(), lines);
                    continue;
                }
                3 if !tree.is_empty() => continue,
                4 | 5 => lines = earlier[self.below(earlier.len())].get(&path).cloned().unwrap_or(lines),
                _ => {
                    let at = self.below(lines.len() + 1);
                    let (end, count) = ((at + self.below(3)).min(lines.len()), self.below(5));
                    lines.splice(at..end, self.lines(count));
                }
            }
            tree.insert(path, lines);
        }
        tree
    }
}

fn patch(from: &Tree, to: &Tree) -> Vec<FileEdit> {
    let paths = from.keys().chain(to.keys().filter(|path| !from.contains_key(*path)));
    let blob = |tree: &Tree, path| tree.get(path).map(|lines: &Vec<_>| Blob::file(lines.concat()));
    let edits =
        paths.map(|path| FileEdit { path: path.clone(), before: blob(from, path), after: blob(to, path) });
    edits.filter(|edit| edit.before != edit.after).collect()
}

/// Pushes a round as it was built, so that the next one meets fixups on the branch.
async fn publish(case: &mut Case, built: &Built) {
    case.visit(built);
    case.rig.push();
    (case.repo, case.branch) = case.rig.fetched(true).await;
}

async fn round(seed: u32, seen: &mut Vec<CommitRole>) {
    let mut dice = Dice { seed, rolls: 0 };
    let mut trees = vec![Tree::from([("src/base".into(), dice.lines(14))])];
    let rig = Rig::new(&[("src/base", &trees[0]["src/base"].concat())], &[]);
    while trees.len() < 3 || (trees.len() < 7 && dice.below(3) > 0) {
        let next = dice.change(trees.last().unwrap(), &trees);
        let edits = patch(trees.last().unwrap(), &next);
        for FileEdit { path, after, .. } in &edits {
            match after {
                Some(blob) => {
                    crate::git::testing::write(&rig.clone.join(path), str::from_utf8(&blob.bytes).unwrap())
                }
                None => std::fs::remove_file(rig.clone.join(path)).unwrap(),
            }
        }
        if !edits.is_empty() {
            rig.commit(["wip", "wip again", &format!("Step {}", trees.len())][dice.below(5).min(2)], &[]);
            trees.push(next);
        }
    }

    let mut case = Case::of(rig).await;
    for is_last in [false, true] {
        let mut fixes = Vec::new();
        // Only a long round leaves out trials.
        let is_long = is_last && seed.is_multiple_of(4);
        for number in 0..=if is_long { 20 } else { dice.below(3) } {
            let (id, commit) = (format!("{}-{number}", trees.len()), dice.below(case.branch.commits.len()));
            if dice.below(8) == 0 {
                fixes.push(case.reword(&id, commit, &format!("Reworded {id}")));
            }
            let next = dice.change(trees.last().unwrap(), &trees);
            let target = (dice.below(4) == 0).then(|| case.branch.commits[commit].clone());
            fixes.push(FixRequest {
                target,
                ..wanted(&format!("fix {id}"), Change::Fix(patch(trees.last().unwrap(), &next)))
            });
            trees.push(next);
        }
        let styles = [CommitStyle::Fixup, CommitStyle::Stacked, CommitStyle::Squash];
        case.settings.commit_style = styles[dice.below(if is_last { 3 } else { 2 })];
        case.fold = is_last && dice.below(4) == 0;
        let built = case.build(&fixes).await;
        seen.extend(roles(&built));
        if is_long {
            case.assert_placed_as_one_by_one(&fixes).await;
        }

        let squashed = case.autosquash(&built);
        assert!(
            squashed.iter().all(|subject| !subject.contains("! ")),
            "a fixup lost its target: {squashed:?}"
        );
        assert_eq!(
            case.rig.git(&["log", "--format=%s", "main..", "--", "."]).lines().count(),
            squashed.len()
        );
        let expected = trees.last().unwrap();
        assert!(case.rig.git(&["ls-files"]).lines().eq(expected.keys()));
        for (path, lines) in expected {
            assert_eq!(std::fs::read_to_string(case.rig.clone.join(path)).unwrap(), lines.concat());
        }
        if !is_last {
            publish(&mut case, &built).await;
        }
    }
}

/// `REDRESS_SEEDS=FIRST..END` runs other histories.
#[tokio::test]
async fn every_round_autosquashes_to_the_built_tree() {
    let seeds = std::env::var("REDRESS_SEEDS").unwrap_or("0..20".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut seen = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        round(seed, &mut seen).await;
    }
    for role in
        [CommitRole::Fixup, CommitRole::Amend, CommitRole::Ordinary, CommitRole::Folded, CommitRole::Replayed]
    {
        assert!(seen.contains(&role), "no history led to {role:?}");
    }
}

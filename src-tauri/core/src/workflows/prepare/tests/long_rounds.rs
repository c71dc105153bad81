//! Many fixes in one file, of which most get no trial of their own.

use super::*;
use crate::git::objects::{Piece, Split, commit_id};

const SECOND_BUILD: &str = "Place the fixes again, since one does not squash";

/// "Add a" writes `a1` to `a60`, "Change a" turns `a21` to `a40` into `b21` to `b40`, and "Tune a" changes `a50`.
async fn layered_file() -> Case {
    let file = |commit: usize| -> String {
        let line = |number| match number {
            21..=40 if commit >= 1 => format!("b{number}\n"),
            50 if commit >= 2 => "c50\n".to_owned(),
            _ => format!("a{number}\n"),
        };
        (1..=60).map(line).collect()
    };
    let [first, second, third] = [0, 1, 2].map(file);
    let commits: [(&str, Files<'_>); 3] =
        [("Add a", &[("a", &first)]), ("Change a", &[("a", &second)]), ("Tune a", &[("a", &third)])];
    Case::new(&[("old", "old\n")], &commits).await
}

impl Case {
    /// Every other fix adds a line, so that the lines below it move.
    fn fixes_of(&self, lines: &[&str]) -> Vec<FixRequest> {
        let fix = |(index, line): (usize, &&str)| {
            let added = if index.is_multiple_of(2) { format!("\nafter {line}") } else { String::new() };
            self.fix(line, &[("a", line, &format!("fixed {line}{added}"))])
        };
        lines.iter().enumerate().map(fix).collect()
    }

    fn was_built_twice(&self) -> bool {
        self.log.steps().iter().any(|step| step.title == SECOND_BUILD)
    }

    /// Each fix has the commits that a blame from scratch and a whole trial of its own give it.
    pub(super) async fn assert_placed_as_one_by_one(&self, fixes: &[FixRequest]) {
        let identity = me();
        let round = add_all(self.request(fixes, &identity)).await.unwrap();
        let (nodes, roots) = (round.series.nodes(), round.series.roots());
        let mut series = round.objects.series(&self.branch).unwrap();
        for made in &round.made {
            let objects = Objects::open(self.repo.bare()).unwrap();
            let fix = fixes.iter().find(|fix| fix.id == made.item).unwrap();
            if matches!(fix.change, Change::Fix(_)) {
                let piece = |(at, why): (usize, &String)| Piece {
                    tree: nodes[at].tree,
                    target: Some(roots[at]).filter(|root| *root != at),
                    why: why.clone(),
                };
                let tree = nodes[made.commits.end - 1].tree;
                let alone = objects.aim(&series, tree, fix.target.as_ref(), Split::Allowed, Trials::Always);
                assert_eq!(Vec::from_iter(made.commits.clone().zip(&made.why).map(piece)), alone.unwrap());
            }
            for node in &nodes[made.commits.clone()] {
                objects.extend(&mut series, &commit_id(node.id)).unwrap();
            }
        }
    }
}

#[tokio::test]
async fn many_fixes_in_one_file_join_the_commits_that_wrote_their_lines() {
    let case = layered_file().await;
    let (first, second) = ("fixup! Add a", "fixup! Change a");
    let expected = [
        ("a2", first),
        ("b25", second),
        ("a3", first),
        ("b26", second),
        ("a60", first),
        ("a4", first),
        ("b24", second),
        ("a1", first),
        ("b21", second),
        ("a19", first),
        // These border on a later commit's lines, which the first commit's fixup could not pass.
        ("a41", second),
        ("a51", "fixup! Tune a"),
        ("b40", second),
        ("a45", first),
        ("b30", second),
        ("a46", first),
    ];
    let lines = expected.map(|(line, _)| line);
    let fixes = case.fixes_of(&lines);
    let built = case.build(&fixes).await;

    assert_eq!(subjects(&built), expected.map(|(_, subject)| subject));
    assert!(!case.was_built_twice());
    let text = case.text(built.tip().unwrap(), "a");
    assert_eq!(text.lines().count(), 60 + lines.len() / 2);
    lines.iter().for_each(|line| assert_says(&text, &format!("fixed {line}\n")));
    assert_eq!(case.autosquash(&built), ["Add a", "Change a", "Tune a"]);
    case.assert_placed_as_one_by_one(&fixes).await;
}

#[tokio::test]
async fn an_untried_fixup_that_would_not_squash_is_found_and_becomes_an_ordinary_commit() {
    let case = layered_file().await;
    let mut fixes = case.fixes_of(&["a2", "a4", "a6", "a8", "a10", "a12", "b30"]);
    fixes.insert(6, case.fix("revert", &[("a", "c50", "a50")]));
    let built = case.build(&fixes).await;

    assert!(case.was_built_twice());
    assert_eq!(subjects(&built)[5..], ["fixup! Add a", "Do revert", "fixup! Change a"]);
    assert_says(&built.commits[6].why, "“Tune a” empty");
    assert_eq!(case.autosquash(&built), ["Add a", "Change a", "Tune a", "Do revert"]);
}

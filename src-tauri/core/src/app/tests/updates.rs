//! A base that moves, the person's updates from it, and the check that those lose nobody's work.

use std::collections::BTreeSet;

use git2::Oid;

use super::person::Person;
use super::world::{World, key};
use crate::model::{UpdateChoice, UpdateMethod};
use crate::wire::{NewFix, Resolve, RoundView, SaveFix, SetUpdate};

const MAIN: &str = "refs/heads/main";
/// The one file that both the base and the branch change, each at its top.
pub const SHARED: &str = "NOTES";
pub const MY_NOTE: &str = "The branch adds a shop.\n";

impl World {
    fn base(&self) -> Oid {
        self.origin.refname_to_id(MAIN).unwrap()
    }

    pub fn base_moves(&mut self) {
        let (name, base) = (self.token("upstream"), self.base());
        let notes = self.text(base, SHARED);
        let mut files = vec![(name.clone(), "Upstream\n".to_owned())];
        match self.dice.below(3) {
            0 => files.push((SHARED.to_owned(), format!("{name}\n{notes}"))),
            1 => files.push((SHARED.to_owned(), format!("{notes}{name}\n"))),
            _ => {}
        }
        let moved = self.commit(Some(base), &format!("Add {name}"), &files);
        self.origin.reference(MAIN, moved, true, "").unwrap();
        self.happened("moved base", &format!("{moved:.7}"));
    }

    /// Judges any push for what it keeps. True if `shown`, its preview, rebases.
    pub fn judge_update(&mut self, old: Oid, new: Oid, shown: Option<&RoundView>) -> bool {
        let update = shown.and_then(|view| view.update.as_ref()).filter(|update| update.held.is_none());
        let onto = update.map(|update| update.onto.as_str().parse::<Oid>().unwrap());
        if let Some((update, onto)) = update.zip(onto) {
            self.happened(if update.method == UpdateMethod::Rebase { "rebase" } else { "merged base" }, "");
            update.files.iter().for_each(|file| self.happened("resolved conflict", &file.path));
            let is_base = self.history(self.base()).contains(&onto);
            self.require(
                is_base && self.history(new).contains(&onto),
                "An update holds the base that was shown",
            );
        }
        for earlier in [old].into_iter().chain(onto) {
            self.require(
                self.written(new).is_superset(&self.written(earlier)),
                "No commit of anyone's is lost",
            );
            let (then, now) = (self.text(earlier, SHARED), self.text(new, SHARED));
            let is_kept = then.lines().all(|line| now.lines().any(|kept| kept == line));
            self.require(is_kept, "No line of either side is lost");
        }
        let has_marker =
            self.history(new).into_iter().any(|commit| self.text(commit, SHARED).contains("<<<"));
        self.require(!has_marker, "No commit holds a conflict marker");
        update.is_some_and(|update| update.method == UpdateMethod::Rebase)
    }

    /// Each commit but the fixups, which a style may fold, with its author and date. And the base's files.
    fn written(&self, tip: Oid) -> BTreeSet<String> {
        let commits = self.history(tip).into_iter().map(|id| self.origin.find_commit(id).unwrap());
        let describe = |commit: git2::Commit<'_>| {
            let subject = String::from_utf8_lossy(commit.summary_bytes().unwrap());
            format!("{subject} by {} at {}", commit.author(), commit.author().when().seconds())
        };
        let mut found: BTreeSet<String> =
            commits.map(describe).filter(|it| !it.starts_with("fixup! ")).collect();
        let tree = self.origin.find_commit(tip).unwrap().tree().unwrap();
        found.extend(tree.iter().map(|entry| String::from_utf8_lossy(entry.name_bytes()).into_owned()));
        found
    }
}

impl Person {
    /// Adds an update, and most times resolves what conflicts. The base may move again before it is published.
    pub(super) async fn update(&self) {
        self.world().base_moves();
        let choice =
            self.world().dice.pick(&[UpdateChoice::Usual, UpdateChoice::Rebase, UpdateChoice::Rebase]);
        let added =
            self.app().set_update(SetUpdate { pull: key(), method: Some(choice), fetch: false }).await;
        let conflicts = self.note("update", &format!("{choice:?}"), added).flatten().map(|it| it.conflicts);
        for id in conflicts.unwrap_or_default().into_iter().filter(|_| self.roll(5) > 0) {
            let fix = NewFix::Resolve { way: Resolve::Both, version: None };
            let saved = self
                .app()
                .save_fix(SaveFix { pull: key(), id, fix, also: None, summary: None, read: None })
                .await;
            self.note("resolution", "", saved);
        }
        if self.roll(3) == 0 {
            self.world().base_moves();
        }
    }
}

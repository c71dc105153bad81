//! How a branch is updated from its base, and what a resolution makes of a conflict.

mod resolution;
#[cfg(test)]
mod tests;

pub use resolution::*;

use crate::model::{Base, Identity, Problem, Pull, Result, Update, UpdateChoice, UpdateMethod, and_list};

/// What decides between a rebase and a merge.
pub struct Shape<'a> {
    pub pull: &'a Pull,
    pub me: &'a Identity,
    /// Who wrote each commit that a rebase would move. Absent where those are not one line.
    pub authors: Option<Vec<Identity>>,
}

impl Shape<'_> {
    pub fn no_rebase(&self) -> Option<String> {
        if !self.pull.is_mine() {
            let owner = &self.pull.author.login;
            return Some(format!("The pull request is {owner}'s, so its commits are not yours to rewrite."));
        }
        self.authors.is_none().then(|| "The branch holds a merge, and merges are never rewritten.".to_owned())
    }

    pub fn other_author(&self) -> Option<&Identity> {
        self.others().next()
    }

    /// With the reason, where the choice is left to Redress.
    pub fn method(&self, choice: UpdateChoice) -> Result<(UpdateMethod, Option<String>)> {
        let shared = self
            .other_author()
            .map(|it| format!("{} has commits on the branch, and a merge rewrites none.", it.name));
        Ok(match (choice, self.no_rebase()) {
            (UpdateChoice::Rebase, Some(cause)) => {
                return Err(Problem::blocked(cause, "Merge the base instead."));
            }
            (UpdateChoice::Rebase, None) => (UpdateMethod::Rebase, None),
            (UpdateChoice::Merge, _) => (UpdateMethod::Merge, None),
            (UpdateChoice::Usual, reason) => match reason.or(shared) {
                Some(reason) => (UpdateMethod::Merge, Some(reason)),
                None => {
                    let reason = "The branch is one line of your own commits, and a rebase keeps it so.";
                    (UpdateMethod::Rebase, Some(reason.to_owned()))
                }
            },
        })
    }

    /// As `method`, and it says what the update does to commits that are not the person's.
    pub fn explained(&self, base: &Base, choice: UpdateChoice) -> Result<(UpdateMethod, Option<String>)> {
        let (method, why) = self.method(choice)?;
        let others = names(self.others()).filter(|_| method == UpdateMethod::Rebase);
        let others = others.map(|names| format!("It rewrites commits by {names} too."));
        let notes: Vec<String> = base.note(method).into_iter().chain(others).collect();
        Ok((method, if notes.is_empty() { why } else { Some(notes.join(" ")) }))
    }

    /// Records the choice with what it was made for.
    pub fn choose(&self, base: &Base, choice: UpdateChoice, update: &mut Update) {
        update.choice = choice;
        update.other_authors = self.others().map(signature).collect();
        let removed = base.removed.as_ref().filter(|_| choice != UpdateChoice::Usual);
        update.removed_commits = removed.map(|removed| removed.commits.clone()).unwrap_or_default();
    }

    /// What the update would do that the person's choice did not cover.
    pub fn open_question(&self, base: &Base, update: &Update) -> Option<Problem> {
        if base
            .removed
            .iter()
            .flat_map(|it| &it.commits)
            .any(|commit| !update.removed_commits.contains(commit))
        {
            let next_step = "Choose a rebase to take that off your branch too, or a merge to keep it. In a terminal, use `redress update` with --rebase or --merge.";
            return Some(Problem::blocked(base.what_was_removed()?, next_step));
        }
        let new = self.others().filter(|author| !update.other_authors.contains(&signature(author)));
        let names = names(new).filter(|_| update.choice == UpdateChoice::Rebase)?;
        Some(Problem::blocked(
            format!("Since you chose to rebase, the branch has gained commits by {names}."),
            "Choose a rebase again to rewrite those too, or a merge. In a terminal, use `redress update` with --rebase or --merge.",
        ))
    }

    fn others(&self) -> impl Iterator<Item = &Identity> {
        self.authors.iter().flatten().filter(|author| !self.is_me(author))
    }

    /// A commit that was made on the website has the account's no-reply address.
    fn is_me(&self, author: &Identity) -> bool {
        let account =
            author.email.split_once("@users.noreply.").and_then(|(name, _)| name.rsplit('+').next());
        author.email.eq_ignore_ascii_case(&self.me.email)
            || author.name == self.me.name
            || account.is_some_and(|login| login.eq_ignore_ascii_case(&self.pull.viewer))
    }
}

fn signature(author: &Identity) -> String {
    format!("{} <{}>", author.name, author.email)
}

fn names<'a>(authors: impl Iterator<Item = &'a Identity>) -> Option<String> {
    let names: std::collections::BTreeSet<String> = authors.map(|author| author.name.clone()).collect();
    (!names.is_empty()).then(|| and_list(&Vec::from_iter(names)))
}

/// Whether a package manager writes this file, so that merging its lines proves nothing.
pub fn is_lock_file(path: &str) -> bool {
    const ENDINGS: &str = ".lock .lockb .lockfile -lock.json -lock.yaml .lock.json .lock.hcl";
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or(&path);
    ENDINGS.split(' ').any(|ending| name.ends_with(ending))
        || matches!(name, "go.sum" | "npm-shrinkwrap.json" | "package.resolved")
}

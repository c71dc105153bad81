//! How a branch is updated from its base, and what a resolution makes of a conflict.

mod resolution;
#[cfg(test)]
mod tests;

pub use resolution::*;

use crate::model::{Identity, Problem, Pull, Result, UpdateChoice, UpdateMethod};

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
        self.authors.iter().flatten().find(|author| !self.is_me(author))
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

    /// A commit that was made on the website has the account's no-reply address.
    fn is_me(&self, author: &Identity) -> bool {
        let account =
            author.email.split_once("@users.noreply.").and_then(|(name, _)| name.rsplit('+').next());
        author.email.eq_ignore_ascii_case(&self.me.email)
            || author.name == self.me.name
            || account.is_some_and(|login| login.eq_ignore_ascii_case(&self.pull.viewer))
    }
}

/// Whether a package manager writes this file, so that merging its lines proves nothing.
pub fn is_lock_file(path: &str) -> bool {
    const ENDINGS: &str = ".lock .lockb .lockfile -lock.json -lock.yaml .lock.json .lock.hcl";
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or(&path);
    ENDINGS.split(' ').any(|ending| name.ends_with(ending))
        || matches!(name, "go.sum" | "npm-shrinkwrap.json" | "package.resolved")
}

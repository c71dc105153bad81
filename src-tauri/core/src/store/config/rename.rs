//! Gives a repository's table its new name.

use toml_edit::{Item, TableLike};

use super::{Config, REPOS};
use crate::model::{Rename, Result};
use crate::store::text;

impl Config {
    /// Where both names have a table, the new one's values win. It can be repeated after a crash.
    pub fn rename(&self, Rename { from, to, .. }: &Rename, keeps_old: bool) -> Result<()> {
        let repos = self.repos()?;
        let has = |name: &str| repos.iter().any(|it| it.eq_ignore_ascii_case(name));
        if !has(from) {
            return Ok(());
        }
        if has(to) {
            for rule in self.suppressions(from)? {
                self.add_suppression(to, &rule)?;
            }
        }
        self.update(None, |top, _| Ok(move_table(top, from, to, keeps_old)))
    }
}

fn move_table(top: &mut Item, from: &str, to: &str, keeps_old: bool) -> Option<()> {
    let top = top.as_table_like_mut()?;
    let name = spelling(top, REPOS)?;
    let repos = top.get_mut(&name)?.as_table_like_mut()?;
    let name = spelling(repos, from)?;
    let old = if keeps_old { repos.get(&name)?.clone() } else { repos.remove(&name)? };
    let Some(name) = spelling(repos, to) else {
        repos.insert(to, old);
        return Some(());
    };
    let new = repos.get_mut(&name)?.as_table_like_mut()?;
    for (key, value) in old.as_table_like()?.iter() {
        let is_set = new.iter().any(|(other, _)| text::word(other) == text::word(key));
        if !is_set {
            new.insert(key, value.clone());
        }
    }
    Some(())
}

fn spelling(table: &dyn TableLike, name: &str) -> Option<String> {
    table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(name)).map(str::to_owned)
}

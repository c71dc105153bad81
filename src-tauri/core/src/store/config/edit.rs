//! Changes to `config.toml` that keep its comments and layout.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::keys::Key;
use super::{REPOS, SUPPRESSIONS};
use crate::model::Suppression;
use crate::store::{suppressions, text};

/// Stands in for a value until its line is dropped. Removing the key would take the comments above it too.
const UNSET: &str = "redress-unset-5f0c1e";

/// The repository's table, made if need be, or the top of the file.
pub fn level<'a>(document: &'a mut DocumentMut, repo: Option<&str>) -> Option<&'a mut Item> {
    let top = document.as_item_mut();
    match repo {
        Some(repo) => child(child(top, REPOS)?, repo),
        None => Some(top),
    }
}

fn child<'a>(parent: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    let new = if parent.is_table() {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    } else {
        toml_edit::value(toml_edit::InlineTable::new())
    };
    let table = parent.as_table_like_mut()?;
    let name = spellings(table, |other| other.eq_ignore_ascii_case(name)).pop().unwrap_or(name.to_owned());
    Some(table.entry(&name).or_insert(new))
}

fn spellings(table: &dyn TableLike, is_it: impl Fn(&str) -> bool) -> Vec<String> {
    table.iter().map(|(name, _)| name).filter(|name| is_it(name)).map(str::to_owned).collect()
}

pub fn set(level: &mut Item, key: Key, value: Option<Value>) -> Option<()> {
    let has_lines = level.is_table();
    let table = level.as_table_like_mut()?;
    let mut names = spellings(table, |name| key.is(name));
    if let Some(value) = value {
        put(table, &names.pop().unwrap_or(key.name.to_owned()), value);
    }
    for name in names {
        if has_lines {
            put(table, &name, UNSET.into());
        } else {
            table.remove(&name);
        }
    }
    Some(())
}

fn put(table: &mut dyn TableLike, name: &str, mut value: Value) {
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(name, Item::Value(value))),
    }
}

pub fn add_rule(level: &mut Item, rule: &Suppression) -> Option<()> {
    let new = if level.is_table() {
        ArrayOfTables::new().into()
    } else {
        toml_edit::value(toml_edit::Array::new())
    };
    let list = level.as_table_like_mut()?.entry(SUPPRESSIONS).or_insert(new);
    let table: Table = suppressions::fields(rule).collect();
    match list.as_array_of_tables_mut() {
        Some(tables) => tables.push(table),
        None => list.as_array_mut()?.push(table.into_inline_table()),
    }
    Some(())
}

pub fn remove_rule(level: &mut Item, rule: &Suppression) -> Option<()> {
    let is_it = |table: &dyn TableLike| {
        let field = |key| Some(table.get(key)?.as_str()?.trim().to_owned()).filter(|value| !value.is_empty());
        let pattern = field("pattern").unwrap_or_default();
        let (category, file) = (field("category"), field("file"));
        suppressions::is_same(rule, &Suppression { pattern, category, file, reason: String::new() })
    };
    if let Some(list) = level.as_table_like_mut()?.get_mut(SUPPRESSIONS) {
        match list.as_array_of_tables_mut() {
            Some(tables) => tables.retain(|table| !is_it(table)),
            None => list
                .as_array_mut()?
                .retain(|value| !value.as_inline_table().is_some_and(|table| is_it(table))),
        }
    }
    Some(())
}

/// The document's text, with LF endings.
pub fn finish(document: &DocumentMut) -> String {
    let unset = format!("\"{UNSET}\"");
    text::lines(&document.to_string())
        .map(|line| line.split_once(&unset).map_or(line, |(_, comment)| comment.trim_start()))
        .collect()
}

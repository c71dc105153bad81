//! Lines of `config.toml` that set nothing: a misspelt key, or a right one in the wrong table.

use serde_json::Value;
use toml_edit::{Document, Item, TableLike};

use super::keys::{self, Key};
use super::{Config, REPOS, SUPPRESSIONS};
use crate::model::{Problem, Result, is_repo_name};
use crate::store::near::{self, Doubt, Name};
use crate::store::text;

const RULE_KEYS: [&str; 5] = ["pattern", "category", "file", "reason", "added"];

/// One `key = value`, with the names of the tables around it.
struct Line {
    number: usize,
    tables: Vec<String>,
    key: String,
    value: Value,
}

impl Config {
    /// Every line that has no effect, or holds replies in one of these repositories.
    pub fn doubts(&self, repos: &[&str]) -> Result<Vec<Doubt>> {
        let lines = self.lines()?;
        let doubt = |line: &Line| {
            repos.iter().find_map(|repo| self.hold_by(line, &lines, repo)).or_else(|| self.doubt(line))
        };
        Ok(lines.iter().filter_map(doubt).collect())
    }

    /// The line that has no effect, and may have been meant to restrict posting here.
    pub fn hold(&self, repo: &str) -> Result<Option<Problem>> {
        let lines = self.lines()?;
        Ok(lines.iter().find_map(|line| self.hold_by(line, &lines, repo)).map(|doubt| doubt.problem))
    }

    fn hold_by(&self, line: &Line, all: &[Line], repo: &str) -> Option<Doubt> {
        let has_table =
            || all.iter().any(|line| line.repo().is_some_and(|own| own.eq_ignore_ascii_case(repo)));
        let is_near = |named: &&str| Name::read(named).is_some_and(|name| name.nearly_covers(repo));
        if let Some(named) = line.repo().filter(is_near)
            && line.may_restrict()
            && !has_table()
        {
            let fault = format!("is in the table of {named}, which is nearly {repo}");
            let next_step = format!("Correct that name, or give {repo} a setting of its own.");
            return Some(Doubt::new(&self.path, line.number, &fault, &next_step, true));
        }
        let (fault, next_step) = Self::fault(line)?;
        ((line.may_restrict() && line.may_be_about(repo)) || line.names(repo))
            .then(|| Doubt::new(&self.path, line.number, &fault, &next_step, true))
    }

    fn doubt(&self, line: &Line) -> Option<Doubt> {
        let (fault, next_step) = Self::fault(line)?;
        Some(Doubt::new(&self.path, line.number, &fault, &next_step, line.may_restrict()))
    }

    /// Why the line has no effect, and the next step. No value is quoted, since one can hold a secret.
    fn fault(line: &Line) -> Option<(String, String)> {
        let (key, is_top) = (&line.key, line.tables.is_empty());
        let is_in_level = is_top || (line.repo().is_some() && line.tables.len() == 2);
        Some(match Key::named(key) {
            Ok(known) if is_in_level && known.check_scope(!is_top).is_ok() => return None,
            _ if line.is_part_of_rule() => return None,
            Ok(_) if is_top => (
                format!("sets `{key}`, which counts only for one repository"),
                r#"Move it under [repos."owner/name"]."#.to_owned(),
            ),
            Ok(_) if is_in_level => (
                format!("sets `{key}`, which counts only at the top"),
                "Move it above every table.".to_owned(),
            ),
            Ok(_) => (
                format!("sets `{key}` under [{}], where no setting is read", line.tables.join(".")),
                r#"Move it above every table, or directly under [repos."owner/name"]."#.to_owned(),
            ),
            Err(_) => (
                format!("sets `{key}`, which is not a setting"),
                match nearest(key) {
                    Some(meant) => format!("Write `{}` if you meant that, or remove the line.", meant.name),
                    None => "Correct the line or remove it.".to_owned(),
                },
            ),
        })
    }

    fn lines(&self) -> Result<Vec<Line>> {
        let source = text::with_lf(&self.source()?);
        let document = Document::parse(source.as_str()).map_err(|error| self.malformed(error.message()))?;
        let mut lines = Vec::new();
        collect(document.as_table(), &[], &source, &mut lines);
        Ok(lines)
    }
}

fn collect(table: &dyn TableLike, tables: &[String], source: &str, lines: &mut Vec<Line>) {
    for (key, item) in table.iter() {
        let inner = tables_in(item);
        for table in &inner {
            collect(*table, &[tables, &[key.to_owned()]].concat(), source, lines);
        }
        let Some(value) = item.as_value().filter(|_| inner.is_empty()) else { continue };
        let before = value.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
        let number = before.matches('\n').count() + 1;
        lines.push(Line { number, tables: tables.to_vec(), key: key.to_owned(), value: plain(value) });
    }
}

fn tables_in(item: &Item) -> Vec<&dyn TableLike> {
    let listed = item.as_array_of_tables().into_iter().flatten().map(|table| table as &dyn TableLike);
    let inline = item.as_array().into_iter().flatten().filter_map(|value| value.as_inline_table());
    item.as_table_like()
        .into_iter()
        .chain(listed)
        .chain(inline.map(|table| table as &dyn TableLike))
        .collect()
}

fn plain(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Array(values) => values.iter().map(plain).collect(),
        _ => Value::Null,
    }
}

impl Line {
    /// The repository whose table it is in, if that table is spelled so that Redress reads it.
    fn repo(&self) -> Option<&str> {
        let [repos, repo, ..] = self.tables.as_slice() else { return None };
        let is_read = repos.eq_ignore_ascii_case(REPOS) && is_repo_name(repo) && !repo.ends_with(".git");
        is_read.then_some(repo)
    }

    fn is_part_of_rule(&self) -> bool {
        self.repo().is_some()
            && match &self.tables[2..] {
                [] => self.key == SUPPRESSIONS,
                [list] => list == SUPPRESSIONS && RULE_KEYS.contains(&self.key.to_lowercase().as_str()),
                _ => false,
            }
    }

    fn may_restrict(&self) -> bool {
        let key = text::word(&self.key);
        // The table may hold the verb, as in `[replies] enabled = false`.
        let table = self.tables.last().filter(|table| !table.contains('/'));
        let whole = format!("{}{key}", table.map_or("", String::as_str));
        let is_switched_off = |key: Key| key.restricts() && near::switch(&self.value) != Some(true);
        let is_gate_list =
            key.starts_with("exclu") && self.value.as_array().is_none_or(|list| !list.is_empty());
        match Key::named(&self.key) {
            Ok(known) => is_switched_off(known),
            Err(_) => {
                nearest(&self.key).is_some_and(is_switched_off)
                    || is_gate_list
                    || [key, whole].iter().any(|key| near::says_no_posting(key, &self.value))
            }
        }
    }

    /// Whether it names the repository or its owner, other than as the heading of a table that Redress reads.
    fn names(&self, repo: &str) -> bool {
        let tables = &self.tables[if self.repo().is_some() { 2 } else { 0 }..];
        let (keys, values) = ([tables, std::slice::from_ref(&self.key)].concat(), near::texts(&self.value));
        let is_listed = |text: &String| Name::read(text).is_some_and(|name| name.nearly_covers(repo));
        keys.iter().chain(&values).any(|text| near::mentions(text, repo))
            || (keys.iter().any(|key| near::says_leave_out(key)) && values.iter().any(is_listed))
    }

    /// A line is about every repository, unless its tables name some.
    fn may_be_about(&self, repo: &str) -> bool {
        let is_repos = |table: &String| {
            text::word(table).starts_with("repo") || near::is_near(&text::word(table), REPOS)
        };
        let named = match self.tables.as_slice() {
            [first, ..] if first.contains('/') => &self.tables[..],
            [first, rest @ ..] if is_repos(first) || rest.iter().any(|table| table.contains('/')) => rest,
            _ => return true,
        };
        let is_everywhere =
            matches!(named, [only] if matches!(text::word(only).as_str(), "all" | "default" | "defaults"));
        is_everywhere || Name::read(&named.join("/")).is_none_or(|name| name.covers(repo))
    }
}

fn nearest(written: &str) -> Option<Key> {
    let word = text::word(written).replace("replies", "reply");
    let spelled = |key: &Key| text::word(key.name).replace("replies", "reply");
    let near = keys::ALL.into_iter().filter(|key| near::is_near(&word, &spelled(key)));
    near.min_by_key(|key| strsim::osa_distance(&word, &spelled(key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Why acme/shop and other/thing get no replies, and what the diagnosis says.
    fn read(source: &str) -> (Option<String>, Option<String>, Vec<Doubt>) {
        let dir = tempfile::tempdir().unwrap();
        let config = Config::new(dir.path().join("config.toml"));
        std::fs::write(&config.path, source).unwrap();
        let hold = |repo| config.hold(repo).unwrap().map(|problem| problem.cause);
        (hold("acme/shop"), hold("other/thing"), config.doubts(&["acme/shop"]).unwrap())
    }

    #[test]
    fn a_near_miss_for_all_repositories_holds_them_all() {
        for line in [
            "\nreplies = false",
            "\nrelpy = \"off\"",
            "\nreply_bot = false",
            "\nreslove = false",
            "\nauto_resolve = 0",
            "\nno_replies = true",
            "\npost_github_comments = false",
            "\nexcluded_repos = [\"a/b\"]",
            "[settings]\nreply = false",
            "[replies]\nenabled = false",
            "[repos]\nreply = false",
            "[repos.\"*\"]\nreply = false",
        ] {
            let (shop, other, doubts) = read(line);
            assert!(shop.as_ref().is_some_and(|it| it.contains("line 2")), "{line}: {shop:?}");
            assert_eq!(shop, other);
            assert!(matches!(doubts[..], [Doubt { holds_replies: true, .. }]), "{line}");
        }
    }

    #[test]
    fn a_near_miss_for_one_repository_holds_only_that() {
        for source in [
            "[repos.\"acme/shop\"]\nreplies = false",
            "[repo.\"acme/shop\"]\nreply = false",
            "[Repositories.\"Acme/Shop\"]\nresolve = false",
            "[\"acme/shop\"]\nreply = false",
            "[repos.acme.shop]\nreply = false",
            "[repos.shop]\nreply = false",
            "[repos.\"acme/*\"]\nreply = false",
            "[repos.\"acme/shop.git\"]\nreply = false",
            "[repos.\"https://github.com/acme/shop\"]\nreply_people = false",
            "[repos.\"acme/shpo\"]\nreply = false",
            "\nignored_repos = [\"acme/shop\"]",
            "\nno_reply = [\"shop\"]",
            "\nclients = \"globex, acme\"",
            "[exclude]\nrepos = [\"acme/shop\"]",
            "[repos]\n\"acme/shop\" = false",
            "[[quiet]]\nrepo = \"https://github.com/acme/shop\"",
            "[[repos.\"acme/shop\".suppressions]]\nreply = false\npattern = \"a\"\nreason = \"b\"",
        ] {
            let (shop, other, doubts) = read(source);
            assert!(doubts[0].holds_replies, "{source}");
            assert!(shop.as_ref().is_some_and(|it| it.contains("line 2")), "{source}: {shop:?}");
            assert_eq!(other, None, "{source}");
        }
    }

    #[test]
    fn other_slips_are_named_and_hold_nothing() {
        for (source, expected) in [
            ("chek = \"SECRET\"", "Write `check`"),
            ("replies = true", "Write `reply`"),
            ("saved_reply = [\"SECRET\"]", "Write `saved_replies`"),
            ("trust_code = false", "only for one repository"),
            ("[repos.\"acme/shop\"]\ntheme = \"dark\"", "only at the top"),
        ] {
            let (shop, _, doubts) = read(source);
            let said = doubts[0].problem.to_string();
            assert!(said.contains(expected) && !said.contains("SECRET"), "{said}");
            assert_eq!((shop, doubts[0].holds_replies), (None, false));
        }
        let sound = "Reply = true\n[repos.\"acme/shops\"]\nreply = false\nsuppressions = [{ pattern = \"a\", reason = \"b\" }]";
        assert_eq!(read(sound), (None, None, vec![]));
    }
}

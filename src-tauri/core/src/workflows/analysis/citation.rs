//! Checks what an agent cites against the repository. An error is a sentence that can go back to the agent.

use serde::Deserialize;

use crate::agent::material::{Code, rule_folder};
use crate::model::{CommitId, Evidence, count, first_chars, is_safe_path, one_line};

const MAX_CITATIONS: usize = 12;
const MAX_QUOTE_CHARS: usize = 200;
const MAX_NOTE_CHARS: usize = 400;
/// A shorter quote, unless it is the whole line, would be found nearly anywhere.
const MIN_QUOTE_CHARS: usize = 4;
const MIN_RULE_CHARS: usize = 10;
const MAX_RULE_CHARS: usize = 1000;
const MIN_HASH_CHARS: usize = 7;

#[derive(Deserialize)]
pub struct Cited {
    path: String,
    line: u32,
    quote: String,
    note: Option<String>,
}

#[derive(Deserialize)]
pub struct CitedRule {
    path: String,
    quote: String,
}

impl Code<'_> {
    /// Every fault is named, since there is only one retry.
    pub(super) fn verify_all(&self, cited: &[Cited]) -> Result<Vec<Evidence>, String> {
        if cited.len() > MAX_CITATIONS {
            return Err(format!("Give at most {MAX_CITATIONS} citations."));
        }
        let checked: Vec<_> = cited.iter().map(|cited| self.verify(cited)).collect();
        let faults: Vec<&str> = checked.iter().filter_map(|it| Some(it.as_ref().err()?.as_str())).collect();
        if faults.is_empty() { checked.into_iter().collect() } else { Err(faults.join(" ")) }
    }

    /// A quote has to begin on its line, and may run on. Spacing does not count.
    pub(super) fn verify(&self, cited: &Cited) -> Result<Evidence, String> {
        let (path, text) = self.cited_file(&cited.path)?;
        let (lines, line) = (Vec::from_iter(text.lines()), cited.line);
        let Some((index, own)) = (line as usize).checked_sub(1).and_then(|at| Some((at, *lines.get(at)?)))
        else {
            return Err(format!("{path} has no line {line}: it has {}.", count(lines.len(), "line")));
        };
        let quote = one_line(&cited.quote);
        if quote.is_empty() || (quote.chars().count() < MIN_QUOTE_CHARS && quote != one_line(own)) {
            return Err(format!("The quote for {path}:{line} is too short to check."));
        }
        let span = lines.iter().skip(index).take(cited.quote.trim().lines().count());
        let span = one_line(&span.copied().collect::<Vec<_>>().join(" "));
        if span.find(&quote).is_none_or(|at| at >= one_line(own).len()) {
            let elsewhere = lines.iter().position(|other| one_line(other).contains(&quote));
            let hint = elsewhere.map(|at| format!(" That text is on line {}.", at + 1)).unwrap_or_default();
            return Err(format!("{path}:{line} does not hold \"{}\".{hint}", first_chars(&quote, 80)));
        }
        // What is kept is the file's own text, so that it can be checked again on a later head.
        let exact = Some(cited.quote.trim()).filter(|quote| own.contains(quote)).unwrap_or(own.trim());
        let note = first_chars(&one_line(cited.note.as_deref().unwrap_or_default()), MAX_NOTE_CHARS);
        Ok(Evidence { path: path.to_owned(), line, quote: first_chars(exact, MAX_QUOTE_CHARS), note })
    }

    /// `about` holds the commented files, which the rule file has to govern.
    pub(super) fn verify_rule(&self, cited: &CitedRule, about: &[&str]) -> Result<Evidence, String> {
        let (path, text) = self.cited_file(&cited.path)?;
        let folder = rule_folder(path).ok_or(format!("{path} is not a CLAUDE.md or AGENTS.md file."))?;
        if let Some(outside) = about.iter().find(|file| !file.starts_with(folder)) {
            return Err(format!("{path} governs only its own folder, and {outside} is not in it."));
        }
        let quote = one_line(&cited.quote);
        if !(MIN_RULE_CHARS..=MAX_RULE_CHARS).contains(&quote.chars().count()) {
            return Err(format!("Quote one whole rule, of {MIN_RULE_CHARS} to {MAX_RULE_CHARS} characters."));
        }
        let missing = || format!("{path} does not hold the rule \"{}\".", first_chars(&quote, 80));
        let at = one_line(&text).find(&quote).ok_or_else(missing)?;
        let mut end = 0;
        let before = text.lines().map(one_line).take_while(|line| {
            end += line.len() + usize::from(!line.is_empty());
            end <= at
        });
        Ok(Evidence { path: path.to_owned(), line: before.count() as u32 + 1, quote, note: String::new() })
    }

    pub(super) fn verify_commit(&self, hash: &str) -> Result<CommitId, String> {
        let hash = hash.trim().to_lowercase();
        let is_meant = |id: &&CommitId| hash.len() >= MIN_HASH_CHARS && id.as_str().starts_with(&hash);
        let found = self.branch.commits.iter().find(is_meant).cloned();
        found.ok_or_else(|| format!("{} is not a commit of this pull request.", first_chars(&hash, 64)))
    }

    /// `path` is the file's name at the head.
    pub(super) fn is_changed_by(&self, commit: &CommitId, path: &str) -> bool {
        let earlier = self.branch.commits.iter().take_while(|id| *id != commit).last();
        let renamed = self.history.renamed(&self.branch.head, commit, path);
        let path = renamed.as_deref().unwrap_or(path);
        let before = earlier.or(self.branch.base.as_ref()).and_then(|parent| self.history.file(parent, path));
        before != self.history.file(commit, path)
    }

    fn cited_file<'a>(&self, path: &'a str) -> Result<(&'a str, String), String> {
        let path = path.trim().trim_start_matches("./");
        let text = is_safe_path(path).then(|| self.text(path)).flatten();
        let missing = || format!("There is no text file {} at the head.", first_chars(path, 200));
        Ok((path, text.ok_or_else(missing)?))
    }
}

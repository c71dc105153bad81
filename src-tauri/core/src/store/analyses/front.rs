//! An analysis file's frontmatter. It is changed line by line, so that other tools' keys keep their bytes.

use std::collections::HashMap;

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use crate::store::{text, yaml};

#[derive(Clone)]
pub struct Front {
    /// The lines between the two `---`, with their endings.
    lines: Vec<String>,
    pub ending: &'static str,
}

impl Front {
    pub fn empty() -> Self {
        Self { lines: Vec::new(), ending: "\n" }
    }

    /// Splits a file into its frontmatter and its body.
    pub fn split(source: &str) -> Result<(Self, &str), String> {
        let source = source.trim_start();
        let mut lines = text::lines(source);
        let opening = lines.next().ok_or("it is empty")?;
        if opening.trim_end() != "---" {
            return Err("it does not start with a `---` line and its keys".to_owned());
        }
        let mut front = Self { lines: Vec::new(), ending: text::ending(source) };
        let mut length = opening.len();
        for line in lines {
            length += line.len();
            if matches!(line.trim_end(), "---" | "...") {
                return Ok((front, &source[length..]));
            }
            front.lines.push(line.to_owned());
        }
        Err("its keys are not closed by a second `---` line".to_owned())
    }

    pub fn join(&self, body: &str) -> String {
        format!("---{0}{1}---{0}{body}", self.ending, self.lines.concat())
    }

    pub fn keys(&self) -> Result<Keys, String> {
        // The opening line is counted, so that an error names the file's own line.
        let mut source = String::from("\n");
        for (index, line) in self.lines.iter().enumerate() {
            match yaml::key_line(line).filter(|(_, value)| !value.is_empty()) {
                Some((key, value)) if yaml::continuation(&self.lines[index + 1..]) == 0 => {
                    source.push_str(&format!("{key}: {}\n", as_text(value)));
                }
                _ => source.push_str(line),
            }
        }
        // Both of the other readers take the last of a repeated key.
        let keys = yaml::mapping(&source, DuplicateKeyPolicy::LastWins)?;
        Ok(Keys(keys.into_iter().map(|(key, value)| (text::word(&key), value)).collect()))
    }

    /// Sets the key in its place, or at the end. `value` is YAML on one line.
    pub fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        let at = self.take(key).unwrap_or(self.lines.len());
        self.lines.insert(at, format!("{key}: {value}{}", self.ending));
    }

    pub fn set_or_remove(&mut self, key: &str, value: Option<impl std::fmt::Display>) {
        match value {
            Some(value) => self.set(key, value),
            None => self.remove(&[key]),
        }
    }

    pub fn remove(&mut self, keys: &[&str]) {
        for key in keys {
            self.take(key);
        }
    }

    pub fn is_blank(&self) -> bool {
        self.lines.iter().all(|line| line.trim().is_empty())
    }

    /// Removes every entry with this key, and returns where the first was.
    fn take(&mut self, key: &str) -> Option<usize> {
        let key = text::word(key);
        let mut first = None;
        for at in (0..self.lines.len()).rev() {
            if yaml::key_line(&self.lines[at]).is_some_and(|(other, _)| text::word(other) == key) {
                self.lines.drain(at..=at + yaml::continuation(&self.lines[at + 1..]));
                first = Some(at);
            }
        }
        first
    }
}

/// Quotes a bare value, because models leave colons unquoted and YAML would read some hashes as numbers.
fn as_text(value: &str) -> String {
    let (bare, _) = yaml::without_comment(value);
    let is_alias = bare.starts_with('*') && !bare.ends_with('*');
    let is_yaml = is_alias || bare.starts_with(['"', '\'', '[', '{', '|', '>', '&', '!']);
    if is_yaml || matches!(bare, "" | "~" | "null" | "Null" | "NULL") {
        value.to_owned()
    } else {
        yaml::inline(bare)
    }
}

/// The frontmatter's values. Letter case and separators in a key do not count.
pub struct Keys(HashMap<String, Value>);

impl Keys {
    pub fn value(&self, key: &str) -> Option<&Value> {
        self.0.get(&text::word(key)).filter(|value| !value.is_null())
    }

    /// The value exactly as it was stored.
    pub fn exact(&self, key: &str) -> Option<String> {
        self.value(key).map(|value| yaml::scalar_text(value).unwrap_or_else(|| value.to_string()))
    }

    /// The trimmed value, unless it is empty.
    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.exact(key)?.trim().to_owned()).filter(|text| !text.is_empty())
    }
}

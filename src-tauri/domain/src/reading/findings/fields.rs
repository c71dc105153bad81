//! A JSON object's fields, however their names are spelled: `filePath`, `file_path` or `File Path`.

use serde_json::{Map, Value};

use super::{Reason, without_colour};
use crate::model::{CommitId, LineRange, is_full_hash, with_lf};

pub struct Fields<'a> {
    map: &'a Map<String, Value>,
    /// What a message calls this object, such as "finding 3".
    pub name: String,
}

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value, name: impl Into<String>) -> Result<Self, Reason> {
        let name = name.into();
        match value.as_object() {
            Some(map) => Ok(Self { map, name }),
            None => Err(format!("{name} is not a JSON object")),
        }
    }

    /// The first of `names`, which are in lower case with no separators, that has a value.
    pub fn get(&self, names: &[&str]) -> Option<&'a Value> {
        self.entry(names).map(|(_, value)| value)
    }

    /// Whether one of them is there, even as null.
    pub fn has(&self, names: &[&str]) -> bool {
        self.map.keys().any(|key| names.iter().any(|name| is_named(key, name)))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        self.map.iter()
    }

    /// Trimmed, with no colour codes, and absent if blank.
    pub fn text(&self, names: &[&str]) -> Option<String> {
        let text = without_colour(&self.verbatim(names)?).replace('\0', "");
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// With its indentation.
    pub fn verbatim(&self, names: &[&str]) -> Option<String> {
        let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let text = match self.get(names)? {
            Value::Array(lines) => lines.iter().map(spelled).collect::<Vec<_>>().join("\n"),
            value => spelled(value),
        };
        Some(with_lf(&text)).filter(|text| !text.trim().is_empty())
    }

    /// In lower case.
    pub fn word(&self, names: &[&str]) -> Option<String> {
        self.text(names).map(|text| text.to_lowercase())
    }

    pub fn commit(&self, names: &[&str]) -> Option<CommitId> {
        commit(self.get(names)?)
    }

    pub fn object(&self, names: &[&str]) -> Result<Option<Self>, Reason> {
        self.entry(names).map(|(key, value)| Self::of(value, format!("`{key}` of {}", self.name))).transpose()
    }

    pub fn list(&self, names: &[&str]) -> Result<&'a [Value], Reason> {
        match self.entry(names) {
            None => Ok(&[]),
            Some((_, Value::Array(entries))) => Ok(entries),
            Some((key, _)) => Err(format!("`{key}` of {} is not a list", self.name)),
        }
    }

    /// A number or a range such as `10-12`. Line 0 stands for none.
    pub fn lines(&self, names: &[&str]) -> Result<Option<LineRange>, Reason> {
        let Some(text) = self.text(names) else { return Ok(None) };
        match text.strip_suffix(".0").unwrap_or(&text) {
            "0" => Ok(None),
            number => crate::reading::locator::lines(number).map(Some).ok_or_else(|| {
                let shown = &text[..text.floor_char_boundary(40)];
                format!("{} has {shown:?} for a line number", self.name)
            }),
        }
    }

    /// From the line in one field to that in another, which may be left out.
    pub fn range(&self, start: &[&str], end: &[&str]) -> Result<Option<LineRange>, Reason> {
        Ok(match (self.lines(start)?, self.lines(end)?) {
            (Some(first), Some(last)) => {
                Some(LineRange { start: first.start.min(last.start), end: first.end.max(last.end) })
            }
            (first, last) => first.or(last),
        })
    }

    fn entry(&self, names: &[&str]) -> Option<(&'a String, &'a Value)> {
        let map = self.map;
        names.iter().find_map(|name| map.iter().find(|(key, value)| is_named(key, name) && !value.is_null()))
    }
}

/// Only a full hash passes, because it is later handed to git.
pub fn commit(value: &Value) -> Option<CommitId> {
    let hash = value.as_str()?.trim().to_lowercase();
    is_full_hash(&hash).then_some(CommitId(hash))
}

fn is_named(key: &str, name: &str) -> bool {
    key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}

//! Reads the variables of a `.env` file, as Node's `dotenv` does.

use std::fs;
use std::path::Path;

use regex::regex;

use crate::disk;
use crate::model::{Problem, Result, without_bom};

/// None if there is no such file.
pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>> {
    let bytes = disk::if_present(fs::read(path)).map_err(|error| Problem::io("read", path, &error))?;
    Ok(parse(without_bom(&String::from_utf8_lossy(&bytes.unwrap_or_default()))))
}

fn parse(text: &str) -> Vec<(String, String)> {
    let line = regex!(
        r#"(?m)^[ \t]*(?:export +)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))"#
    );
    let pairs = line.captures_iter(text).map(|found| {
        let (_, [name, value]) = found.extract();
        let value = match (found.get(2), found.get(5)) {
            (Some(_), _) => value.replace("\\n", "\n"),
            (_, Some(_)) => value.trim().to_owned(),
            (None, None) => value.to_owned(),
        };
        (name.to_owned(), value)
    });
    pairs.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_comments_and_line_endings_are_no_part_of_a_value() {
        let text = "# A=no\nA=1 # why\r\nexport B = \"x#y\\nz\"\nC='l\nM=m'\nD=\nnoise";
        let found = super::parse(text).into_iter().map(|(name, value)| format!("{name}:{value}"));
        assert_eq!(Vec::from_iter(found), ["A:1", "B:x#y\nz", "C:l\nM=m", "D:"]);
    }
}

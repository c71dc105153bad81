//! Paths and command lines as a person types them.

use std::path::{Path, PathBuf};

use super::Environment;
use crate::platform;

impl Environment {
    pub fn home(&self) -> Option<&Path> {
        platform::HOME_VARIABLES.iter().find_map(|name| self.get(name)).map(Path::new)
    }

    /// The path that the variable names, or else `usual`. Either counts from the home folder.
    pub(crate) fn folder(&self, variable: &str, usual: impl AsRef<Path>) -> PathBuf {
        self.home().unwrap_or(Path::new("")).join(self.get(variable).map_or(usual.as_ref(), Path::new))
    }

    pub(crate) fn config_folder(&self) -> PathBuf {
        self.folder("XDG_CONFIG_HOME", ".config")
    }

    pub(crate) fn data_folder(&self) -> PathBuf {
        self.folder("XDG_DATA_HOME", ".local/share")
    }

    /// The path that a leading `~` stands for. Nothing if there is none, or no home.
    pub(crate) fn in_home(&self, typed: &str) -> Option<PathBuf> {
        Some(self.home()?.join(Path::new(typed).strip_prefix("~").ok()?))
    }

    /// A program and its arguments. Nothing if the line is empty or leaves a quote open.
    pub(crate) fn words(&self, line: &str) -> Option<Vec<String>> {
        let expand = |word: String| self.in_home(&word).map_or(word, |path| path.display().to_string());
        let words = platform::split_words(line).filter(|words| !words.is_empty())?;
        Some(words.into_iter().map(expand).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_and_only_a_leading_tilde_is_expanded() {
        let environment = Environment::from_pairs([("HOME", "my home")]);
        let program = Path::new("my home").join("edit").display().to_string();
        assert_eq!(environment.words("~/edit 'a b' ~c d/~").unwrap(), [&program, "a b", "~c", "d/~"]);
        assert_eq!(Environment::default().words("~/edit").unwrap(), ["~/edit"]);
        assert_eq!((environment.words(" "), environment.words("edit 'a")), (None, None));
    }
}

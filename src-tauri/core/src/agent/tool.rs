//! An agent's tool calls, and which of them it may make.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use regex::{Captures, regex};

use super::hidden::{folded, is_hidden};
use super::{Access, Request};
use crate::platform;

/// Nobody reads a longer request before allowing it.
const SHOWN_BYTES: usize = 20_000;

/// What the agent has said of one call so far.
#[derive(Clone, Default)]
pub(super) struct Tool {
    pub id: String,
    pub title: Option<String>,
    pub kind: Option<Kind>,
    pub paths: BTreeSet<PathBuf>,
    pub command: Option<String>,
    /// Its arguments, as JSON.
    pub input: Option<String>,
    pub has_failed: bool,
    /// What it printed, in the report that says that it failed.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Think,
    Edit,
    Execute,
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Permission {
    Allow,
    Ask,
    /// With the reason, which completes "Refused, because …".
    Refuse(&'static str),
}

impl Tool {
    /// Paths only add up, so that a later report cannot take back one that lies outside.
    pub fn update(&mut self, later: Self) {
        self.title = later.title.or(self.title.take());
        self.kind = later.kind.or(self.kind);
        self.paths.extend(later.paths);
        self.command = later.command.or(self.command.take());
        self.input = later.input.or(self.input.take());
        self.has_failed = later.has_failed;
    }

    /// `checkout` is a real path, with no symbolic link in it.
    pub fn permission(&self, access: Access, checkout: &Path) -> Permission {
        // Codex calls `cat` a read, and asks about it only in order to leave its sandbox.
        let kind = if self.command.is_some() { Kind::Execute } else { self.kind.unwrap_or(Kind::Other) };
        let inside: Option<Vec<PathBuf>> = self.paths.iter().map(|path| within(checkout, path)).collect();
        let is_guarded = |path: &PathBuf| {
            is_hidden(&path.to_string_lossy())
                || path.iter().any(|name| folded(&name.to_string_lossy()) == ".git")
        };
        match (access, kind, inside) {
            (_, Kind::Think, Some(_)) => Permission::Allow,
            // A read that names no path could be of anything.
            (_, Kind::Read, Some(paths)) if !paths.is_empty() => Permission::Allow,
            (Access::Read, ..) => Permission::Refuse("this job may only read its checkout"),
            (Access::Edit, Kind::Edit, Some(paths)) if paths.iter().any(is_guarded) => {
                Permission::Refuse("that is git's or an agent's own configuration")
            }
            (Access::Edit, Kind::Edit, Some(paths)) if !paths.is_empty() => Permission::Allow,
            (Access::Edit, ..) if self.request().detail.len() > SHOWN_BYTES => {
                Permission::Refuse("it is too long to show")
            }
            (Access::Edit, ..) => Permission::Ask,
        }
    }

    pub fn request(&self) -> Request {
        let paths = self.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join("\n");
        let paths = Some(paths).filter(|paths| !paths.is_empty());
        let (wish, detail) = match (&self.command, self.kind) {
            (Some(command), _) => ("run a command", Some(command.clone())),
            (None, Some(Kind::Execute)) => ("run a command", None),
            (None, Some(Kind::Read)) if paths.is_some() => ("read outside its checkout", paths),
            (None, Some(Kind::Edit)) if paths.is_some() => ("change files outside its checkout", paths),
            (None, Some(Kind::Read | Kind::Think | Kind::Edit | Kind::Other) | None) => ("use a tool", None),
        };
        let described =
            || [&self.title, &self.input].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n");
        Request { wish, detail: visible(&detail.unwrap_or_else(described)) }
    }
}

/// Where the path really leads, counted from the checkout, or nothing if that is elsewhere.
fn within(checkout: &Path, path: &Path) -> Option<PathBuf> {
    let path = checkout.join(path);
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let new = path.strip_prefix(existing).ok()?;
    let real = platform::real_path(existing).ok()?.join(new);
    let is_plain = new.components().all(|part| matches!(part, Component::Normal(_)));
    real.strip_prefix(checkout).ok().filter(|_| is_plain).map(Path::to_owned)
}

/// Spells out what would be invisible or would reorder the text, since the person must see what really runs.
fn visible(text: &str) -> String {
    let unseen = regex!(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}--\n\t]");
    unseen.replace_all(text, |found: &Captures| found[0].escape_unicode().to_string()).into_owned()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stays_in_the_checkout_is_allowed_unasked() {
        let dir = tempfile::tempdir().unwrap();
        let checkout = dir.path().canonicalize().unwrap().join("checkout");
        std::fs::create_dir_all(checkout.join(".git")).unwrap();
        for (link, target) in [("out", ".."), ("admin", ".git"), ("dangling", "../new")] {
            std::os::unix::fs::symlink(target, checkout.join(link)).unwrap();
        }
        let permission = |access, kind, paths: &[&str]| {
            let paths = paths.iter().map(PathBuf::from).collect();
            Tool { kind: Some(kind), paths, ..Tool::default() }.permission(access, &checkout)
        };

        assert_eq!(permission(Access::Read, Kind::Read, &["a"]), Permission::Allow);
        assert_eq!(
            permission(Access::Edit, Kind::Edit, &["new/a", checkout.join("b").to_str().unwrap()]),
            Permission::Allow
        );
        for outside in ["../a", "new/../../a", "out/a", "dangling", "/a", "../checkout-2/a"] {
            assert_eq!(permission(Access::Edit, Kind::Edit, &["a", outside]), Permission::Ask, "{outside}");
            assert_eq!(permission(Access::Edit, Kind::Read, &[outside]), Permission::Ask, "{outside}");
            assert!(
                matches!(permission(Access::Read, Kind::Read, &[outside]), Permission::Refuse(_)),
                "{outside}"
            );
        }
        for guarded in [".git/config", "admin/hooks/pre-commit", "lib/.GIT/config", ".claude/settings.json"] {
            assert!(
                matches!(permission(Access::Edit, Kind::Edit, &[guarded]), Permission::Refuse(_)),
                "{guarded}"
            );
        }
        for kind in [Kind::Edit, Kind::Execute, Kind::Other] {
            assert_eq!(permission(Access::Edit, kind, &[]), Permission::Ask);
            assert!(matches!(permission(Access::Read, kind, &["a"]), Permission::Refuse(_)));
        }
    }

    #[test]
    fn a_command_is_shown_whole_whatever_the_call_is_named() {
        let command = Some("ls\r\u{202e}; touch x\nid".to_owned());
        let tool = Tool { kind: Some(Kind::Read), title: Some("List".into()), command, ..Tool::default() };
        assert_eq!(tool.permission(Access::Edit, Path::new("/")), Permission::Ask);
        assert_eq!(tool.request().detail, "ls\\u{d}\\u{202e}; touch x\nid");
    }
}

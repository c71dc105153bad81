//! Where the person's hooks are, and which of them are there.

use std::fs;
use std::path::{Path, PathBuf};

use super::command::{CONFIGURED_HOOKS, release};
use super::linked::locate;
use super::work_tree::inside_tree;
use super::{Config, Repo, Setting, hash, lending, lfs};
use crate::disk;
use crate::model::{CommitId, Problem, Result, digest};
use crate::platform::{self, is_executable};
use crate::trace::OrLog;

const COMMIT_HOOKS: [&str; 4] = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];
pub(super) const PRE_PUSH: &str = "pre-push";

/// Where hooks are looked for.
pub(super) struct Folder {
    /// Absolute, or relative to the root of a work tree.
    pub path: PathBuf,
    /// Untracked files of a relative folder in the linked clone, such as husky's `_`: where each is, and
    /// its path from the root.
    borrowed: Vec<(PathBuf, PathBuf)>,
    pub is_configured: bool,
}

impl Repo {
    pub(super) async fn hooks_folder(&self, config: &Config) -> Result<Folder> {
        let at = |path: PathBuf, is_configured| Folder { path, borrowed: Vec::new(), is_configured };
        let configured = config.get("core.hookspath");
        if configured.is_none()
            && let Some(clone) = &self.linked
        {
            let path = locate(&self.environment, clone, "--git-common-dir").await?.join("hooks");
            if hook_names().any(|name| is_hook(&path.join(name))) {
                return Ok(at(path, false));
            }
        }
        // With no hooks of the person's own, those that `setup` installed in the work tree count.
        let own = self.check_tree().join(".git");
        let installed = Config::default().and(lending::stored_by_scripts(&own));
        let Some(setting) = configured.or(installed.get("core.hookspath")) else {
            return Ok(at(own.join("hooks"), false));
        };
        // Naming the null device is how people switch hooks off.
        if platform::is_null_device(setting) {
            return Ok(at(self.bare.join(platform::NULL_DEVICE), false));
        }
        if let Some(path) = self.environment.in_home(setting) {
            return Ok(at(path, true));
        }
        let root = match &self.linked {
            Some(clone) => Some(locate(&self.environment, clone, "--show-toplevel").await?),
            None => None,
        };
        let Ok(path) = inside_tree(setting.trim_start_matches("./").trim_end_matches('/')) else {
            return Ok(at(root.as_ref().unwrap_or(&self.bare).join(setting), true));
        };
        let Some(root) = root else { return Ok(at(path.to_owned(), true)) };
        let git = self.in_clone(&root).args(["--literal-pathspecs", "ls-files", "-z", "--others", "--"]);
        let untracked = git.args([path]).text("list your hooks").await?;
        let borrowed = untracked.split_terminator('\0').map(|file| (root.join(file), file.into())).collect();
        Ok(Folder { path: path.to_owned(), borrowed, is_configured: true })
    }

    /// The hooks that would run with `commit` checked out.
    pub(super) async fn present_hooks(
        &self,
        folder: &Folder,
        commit: &CommitId,
    ) -> Result<Vec<&'static str>> {
        let mut tracked = String::new();
        if folder.path.is_relative() {
            let git = self.git().args(["--literal-pathspecs", "ls-tree", "-z", hash(commit.as_str())?, "--"]);
            tracked =
                git.args(hook_names().map(|name| folder.path.join(name))).text("list the hooks").await?;
        }
        let is_tracked = |name: &str| {
            let runs = |entry: &str| entry.starts_with("100755") || entry.starts_with("120000");
            tracked.split('\0').any(|entry| runs(entry) && entry.ends_with(&format!("/{name}")))
        };
        let is_present = |name: &&str| {
            let path = folder.path.join(name);
            let is_borrowed = folder.borrowed.iter().any(|(source, file)| *file == path && is_hook(source));
            is_tracked(name) || is_borrowed || is_hook(&self.check_tree().join(&path))
        };
        Ok(hook_names().filter(is_present).collect())
    }

    /// The event and the command of each hook that the person's settings, or `setup`, define and leave on.
    pub(super) async fn configured_hooks(&self, config: &Config) -> Result<Vec<(String, String)>> {
        if release(&self.environment).await? < CONFIGURED_HOOKS {
            return Ok(Vec::new());
        }
        let config = config.and(lending::stored_by_scripts(&self.check_tree().join(".git")));
        let events = config.named("hook", "event").into_iter().filter(|(name, event)| {
            let switch = format!("hook.{name}.enabled");
            hook_names().any(|known| known == *event)
                && (config.get(&switch).is_none() || config.is_on(&switch))
        });
        let command = |name: &str| config.get(&format!("hook.{name}.command")).unwrap_or_default().to_owned();
        Ok(events.map(|(name, event)| (event.to_owned(), command(name))).collect())
    }

    /// Completes a relative folder in the work tree, so that the hooks run the pull request's own scripts.
    pub(super) async fn install(&self, folder: &Folder, tree: &Path) -> Result<()> {
        if folder.borrowed.is_empty() {
            return Ok(());
        }
        let git = self.git_in(tree).args(["--literal-pathspecs", "ls-files", "-z", "--"]);
        let tracked = git.args([&folder.path]).text("list the hooks").await?;
        for (source, relative) in folder.borrowed.iter().filter(|(source, _)| source.is_file()) {
            // A link in the pull request must not lead the copy out of the work tree.
            let is_link = |part: &Path| part.file_name().is_some() && tree.join(part).is_symlink();
            if relative.ancestors().any(is_link)
                || tracked.split('\0').any(|path| Path::new(path) == relative)
            {
                continue;
            }
            let target = tree.join(relative);
            disk::remove(&target)?;
            disk::create_folder(disk::folder_of(&target))?;
            fs::copy(source, &target).map_err(|error| Problem::io("copy", source, &error))?;
        }
        Ok(())
    }
}

impl Folder {
    /// What makes git look here from the work tree `tree`, unless it would anyway.
    pub fn setting(&self, tree: &Path) -> Option<Setting> {
        let path = self.path.to_string_lossy().into_owned();
        (self.path != tree.join(".git/hooks")).then(|| ("core.hookspath".to_owned(), path))
    }

    pub fn fingerprint(&self) -> String {
        let mut files: Vec<PathBuf> = self.borrowed.iter().map(|(source, _)| source.clone()).collect();
        if self.path.is_absolute() {
            files.extend(disk::entries(&self.path));
        }
        files.sort();
        let describe = |file: &PathBuf| {
            let bytes = fs::read(file).or_log().unwrap_or_default();
            format!("{} {} {}", file.display(), is_executable(file), String::from_utf8_lossy(&bytes))
        };
        digest(&[&self.path.to_string_lossy(), &files.iter().map(describe).collect::<String>()], 16)
    }
}

fn hook_names() -> impl Iterator<Item = &'static str> {
    COMMIT_HOOKS.into_iter().chain([PRE_PUSH])
}

fn is_hook(path: &Path) -> bool {
    is_executable(path) && !fs::read_to_string(path).is_ok_and(|script| lfs::is_stub(&script))
}

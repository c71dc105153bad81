//! Runs the person's hooks in the warm work tree. No hook ever runs beside a token.

use std::path::Path;
use std::time::Duration;

use super::Repo;
use super::command::said;
use super::commit::written_by;
use super::config::Config;
use super::hook_folder::PRE_PUSH;
use super::remote::Route;
use super::repo::{oid, unreadable};
use crate::model::{CommitId, Identity, Problem, ProblemCode, Result, Running, TreeId};

/// An alias starts a hook with git's own shell and PATH, on Windows too. The hook often runs tests, and the
/// repositories that those make must not inherit our clone or our settings.
const RUN_HOOK: &str = r#"!unset GIT_DIR GIT_CONFIG_COUNT; "$REDRESS_HOOK""#;
/// What a repository holds when it expects a tool to install its hooks.
const MANAGERS: [&str; 4] = [".husky", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hooks {
    /// Whether a commit would run a hook.
    pub any: bool,
    /// Says that hooks are configured and absent.
    pub note: Option<String>,
    /// Changes when the hooks that no commit holds do. Empty unless `any`.
    pub fingerprint: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Committed {
    Made(CommitId),
    Rejected { output: Vec<String> },
}

impl Repo {
    pub async fn hooks(&self, head: &CommitId) -> Result<Hooks> {
        let folder = self.hooks_folder(&self.pinned_config().await?).await?;
        let present = self.present_hooks(&folder, head).await?;
        let id = oid(head.as_str())?;
        let manager = self.read(move |repository| {
            let tree = repository.find_commit(id).and_then(|commit| commit.tree()).map_err(unreadable)?;
            Ok(MANAGERS.into_iter().find(|name| tree.get_name(name).is_some()))
        });
        let is_absent = present.is_empty() && (folder.path.is_relative() || !folder.path.is_dir());
        let configured = match manager.await? {
            _ if folder.is_configured && is_absent => Some(folder.path.display().to_string()),
            manager => manager.filter(|_| present.is_empty()).map(str::to_owned),
        };
        let note = configured.map(|place| {
            format!(
                "Hooks are configured in {place} but are not installed, so none ran. Link a clone that has \
                 them, or set a `setup` command that installs them."
            )
        });
        let any = present.iter().any(|name| *name != PRE_PUSH);
        let fingerprint = if any { folder.fingerprint() } else { String::new() };
        Ok(Hooks { any, note, fingerprint })
    }

    /// A real, unsigned `git commit` of `tree` on `parent`. Hooks may change the tree and the message.
    pub async fn commit_with_hooks(
        &self,
        parent: &CommitId,
        tree: &TreeId,
        message: &str,
        identity: &Identity,
        limit: Duration,
        running: &Running,
    ) -> Result<Committed> {
        let folder = self.hooks_folder(&self.config().await?).await?;
        let warm = self.fill_warm(parent, tree.as_str(), running).await?;
        let hooks = self.install(&folder, &warm.path).await?;
        let commit = async || {
            let git = written_by(self.git_in(&warm.path), identity, message).hooks(&hooks);
            let git = git.settings([("commit.gpgSign", "false")]).limit(limit).log(running);
            let flags = ["--quiet", "--allow-empty", "--no-gpg-sign", "--cleanup=verbatim", "--file=-"];
            git.args(["commit"]).args(flags).output().await
        };
        let branch = self.name_head(&warm.path).await?;
        let mut output = commit().await?;
        if !output.succeeded() && !output.timed_out && self.stage_what_hooks_changed(&warm.path).await? {
            running.output("A hook changed the fix's files, so it is committed again with those changes.");
            output = commit().await?;
        }
        let made =
            self.git_in(&warm.path).args(["rev-parse", "HEAD", "HEAD^@"]).text("read the commit").await?;
        if let Some(branch) = branch {
            warm.set_head(&made.lines().next().unwrap_or_default().into())?;
            self.git().args(["update-ref", "-d", &branch]).run("tidy its clone").await?;
        }
        if !output.succeeded() {
            let stopped =
                output.timed_out.then(|| format!("The hooks were stopped after {} s.", limit.as_secs()));
            return Ok(Committed::Rejected { output: output.tail.into_iter().chain(stopped).collect() });
        }
        Ok(match made.lines().collect::<Vec<_>>()[..] {
            [id, on] if on == parent.as_str() => Committed::Made(id.into()),
            _ => Committed::Rejected {
                output: vec!["A hook made commits of its own, or moved HEAD.".to_owned()],
            },
        })
    }

    /// Hooks read ticket numbers from the branch's name. Where git refuses the name, `HEAD` stays detached.
    async fn name_head(&self, tree: &Path) -> Result<Option<String>> {
        let Some(name) = &self.branch else { return Ok(None) };
        let made =
            self.git_in(tree).args(["branch", "--force", "--no-track", "--", name, "HEAD"]).output().await?;
        if !made.succeeded() {
            return Ok(None);
        }
        let branch = format!("refs/heads/{name}");
        self.git_in(tree).args(["symbolic-ref", "HEAD", &branch]).run("name the branch").await?;
        Ok(Some(branch))
    }

    /// Formatting hooks rewrite files and then fail, and expect the person to add them and commit again.
    async fn stage_what_hooks_changed(&self, tree: &Path) -> Result<bool> {
        let paths = async |flags: &[&str]| {
            let diff = self.git_in(tree).args(["diff", "--name-only", "--no-renames", "-z"]).args(flags);
            diff.run("read what hooks changed").await.map(|output| output.stdout)
        };
        let (staged, changed) = (paths(&["--cached"]).await?, paths(&[]).await?);
        let staged: Vec<&[u8]> = staged.split_inclusive(|byte| *byte == 0).collect();
        let both: Vec<&[u8]> =
            changed.split_inclusive(|byte| *byte == 0).filter(|path| staged.contains(path)).collect();
        if !both.is_empty() {
            let add = self.git_in(tree).args(["update-index", "--remove", "-z", "--stdin"]);
            add.stdin(both.concat()).run("add what hooks changed").await?;
        }
        Ok(!both.is_empty())
    }

    /// Runs the hook as git would, but apart from the push, whose environment holds the token.
    pub(super) async fn pre_push(
        &self,
        config: &Config,
        route: &Route,
        branch_ref: &str,
        (tip, lease): (&CommitId, &CommitId),
        running: &Running,
    ) -> Result<()> {
        let folder = self.hooks_folder(config).await?;
        if !self.present_hooks(&folder, tip).await?.contains(&PRE_PUSH) {
            return Ok(());
        }
        let tree = self.checkout(tip, running).await?;
        let hooks = self.install(&folder, &tree).await?;
        let git = self.git_in(&tree).hooks(&hooks).settings([("alias.redress-hook", RUN_HOOK)]);
        let git = git.env("REDRESS_HOOK", hooks.join(PRE_PUSH)).env("GIT_LFS_SKIP_PUSH", "1");
        let git = git.args(["redress-hook", &route.real_url, &route.real_url]);
        let output = git.stdin(format!("{tip} {tip} {branch_ref} {lease}\n")).log(running).output().await?;
        if output.succeeded() {
            return Ok(());
        }
        let cause = format!("Your pre-push hook stopped the push: {}", said(&output));
        Err(Problem::new(
            ProblemCode::Refused,
            cause,
            "Nothing was pushed. Correct what it names, then publish again.",
        ))
    }
}

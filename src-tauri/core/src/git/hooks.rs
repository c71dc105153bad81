//! Runs the person's hooks in the work tree for checks. No hook ever runs beside a token.

use std::path::Path;
use std::time::Duration;

use super::check_tree::Purpose;
use super::command::release;
use super::commit::written_by;
use super::hook_folder::PRE_PUSH;
use super::remote::without_login;
use super::{Config, Git, Repo, Route, oid, said, unreadable};
use crate::disk;
use crate::log::StepHandle;
use crate::model::{CommitId, Identity, Problem, ProblemCode, Result, TreeId, digest};

/// The first version whose `git hook run` gives a hook its standard input.
const HOOK_RUN: (u32, u32) = (2, 40);
/// Before that, an alias starts a hook with git's own shell and PATH, on Windows too.
const ALIAS: &str = r#"alias.run-hook=!unset GIT_CONFIG_PARAMETERS; "$REDRESS_HOOK""#;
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
    Rejected {
        output: Vec<String>,
    },
    /// The files passed, and a hook refused the message.
    MessageRefused {
        output: Vec<String>,
    },
}

impl Repo {
    pub async fn hooks(&self, head: &CommitId) -> Result<Hooks> {
        let config = self.pinned_config().await?;
        let folder = self.hooks_folder(&config).await?;
        let defined = self.configured_hooks(&config).await?;
        let mut present: Vec<&str> = self.present_hooks(&folder, head).await?;
        present.extend(defined.iter().map(|(event, _)| event.as_str()));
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
        let fingerprint =
            if any { digest(&[&folder.fingerprint(), &format!("{defined:?}")], 16) } else { String::new() };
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
        running: &StepHandle,
    ) -> Result<Committed> {
        let config = self.config().await?;
        let folder = self.hooks_folder(&config).await?;
        // Hooks that add a sign-off ask the settings who commits.
        let (name, email) = (identity.name.as_str(), identity.email.as_str());
        let settings = [("user.name", name), ("user.email", email), ("i18n.commitencoding", "UTF-8")];
        let settings = settings.into_iter().chain([("core.safecrlf", "false")]).chain(self.lfs_settings());
        let settings = settings.map(|(key, value)| (key.to_owned(), value.to_owned()));
        let purpose = Purpose::Commit(settings.chain(folder.setting(&self.check_tree())).collect());
        let root = self.fill_check_tree(parent, tree.as_str(), &config, &purpose, running).await?;
        self.install(&folder, &root).await?;

        // Git writes this file only once pre-commit has passed.
        let draft = root.join(".git/COMMIT_EDITMSG");
        let commit = async || {
            disk::remove(&draft)?;
            let git = written_by(Git::plain(&self.environment).dir(&root), &["AUTHOR"], identity, message);
            let flags = ["--quiet", "--allow-empty", "--no-gpg-sign", "--cleanup=verbatim", "--file=-"];
            git.limit(limit).log(running).args(["commit"]).args(flags).output().await
        };
        let mut output = commit().await?;
        if !output.succeeded() && !output.timed_out && self.stage_what_hooks_changed(&root).await? {
            running.output("A hook changed the fix's files, so it is committed again with those changes.");
            output = commit().await?;
        }
        if !output.succeeded() && !output.timed_out && draft.exists() {
            return Ok(Committed::MessageRefused { output: output.tail });
        }
        if !output.succeeded() {
            let stopped =
                output.timed_out.then(|| format!("The hooks were stopped after {} s.", limit.as_secs()));
            return Ok(Committed::Rejected { output: output.tail.into_iter().chain(stopped).collect() });
        }
        let made = self.git_in(&root).args(["rev-parse", "HEAD", "HEAD^@"]).text("read the commit").await?;
        Ok(match made.lines().collect::<Vec<_>>()[..] {
            [id, on] if on == parent.as_str() => {
                self.take_commit(id, parent).await?;
                Committed::Made(id.into())
            }
            _ => Committed::Rejected {
                output: vec!["A hook made commits of its own, or moved HEAD.".to_owned()],
            },
        })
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
        (tip, lease): (&CommitId, &CommitId),
        running: &StepHandle,
    ) -> Result<()> {
        let folder = self.hooks_folder(config).await?;
        let is_defined = self.configured_hooks(config).await?.iter().any(|(event, _)| event == PRE_PUSH);
        if !is_defined && !self.present_hooks(&folder, tip).await?.contains(&PRE_PUSH) {
            return Ok(());
        }
        self.fetch_tracking(&route.remote, lease, running).await?;
        let purpose = Purpose::Push(folder.setting(&self.check_tree()).into_iter().collect());
        let root = self.fill_check_tree(tip, tip.as_str(), config, &purpose, running).await?;
        self.install(&folder, &root).await?;

        let branch = route.remote.branch_ref()?;
        let update = format!("{branch} {tip} {branch} {lease}\n");
        let git = Git::plain(&self.environment).dir(&root).env("GIT_LFS_SKIP_PUSH", "1").log(running);
        let git = if release(&self.environment).await? >= HOOK_RUN {
            disk::write(&root.join(".git/redress-push"), update)?;
            git.args(["hook", "run", "--ignore-missing", "--to-stdin=.git/redress-push", PRE_PUSH, "--"])
        } else {
            let git = git.env("REDRESS_HOOK", root.join(&folder.path).join(PRE_PUSH));
            git.args(["-c", ALIAS, "run-hook"]).stdin(update)
        };
        let arguments = match self.remotes(config).await.into_iter().next() {
            Some(named) if self.linked.is_some() => [named.name, route.real_url.clone()],
            Some(named) => [named.name, without_login(&config.rewrite(&named.url, true))],
            None => [route.real_url.clone(), route.real_url.clone()],
        };
        let output = git.args(arguments).output().await?;
        if output.succeeded() {
            return Ok(());
        }
        let cause = format!("Your pre-push hook stopped the push: {}", said(&output));
        let next_step = "Nothing was pushed. Correct what it names, then publish again.";
        Err(Problem::new(ProblemCode::Refused, cause, next_step))
    }
}

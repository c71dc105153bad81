//! Writes commits under the person's name, and signs them as their settings ask.

use std::collections::HashMap;
use std::time::Duration;

use git2::Signature;

use super::objects::{raw_date, recorded_parents};
use super::{Git, Repo, hash, oid, said, unreadable};
use crate::log::StepHandle;
use crate::model::{CommitId, Identity, Problem, ProblemCode, Result, TreeId};

/// Time to type a passphrase or to touch a key.
const SIGNING_LIMIT: Duration = Duration::from_secs(5 * 60);

/// All that a signed copy of a commit keeps.
struct Parts {
    tree: String,
    parents: Vec<String>,
    message: Vec<u8>,
    encoding: String,
    variables: Vec<(String, String)>,
}

impl Repo {
    /// From the linked clone's settings, then the global ones, then `fallback`.
    pub async fn identity(&self, fallback: &Identity) -> Result<Identity> {
        let config = self.pinned_config().await?;
        let part = |name: &str, fallback: &str| {
            let set = config.get(&format!("author.{name}")).or_else(|| config.get(&format!("user.{name}")));
            set.unwrap_or(fallback).to_owned()
        };
        Ok(Identity { name: part("name", &fallback.name), email: part("email", &fallback.email) })
    }

    /// Unsigned, and with no hooks. A message that lacks its final newline gains one.
    pub async fn commit_tree(
        &self,
        tree: &TreeId,
        parent: &CommitId,
        message: &str,
        identity: &Identity,
    ) -> Result<CommitId> {
        let mut git = written_by(self.git(), &["AUTHOR", "COMMITTER"], identity, message);
        if let Some(time) = self.environment.clock.manual_time() {
            let date = format!("@{} +0000", time.as_second());
            git = git.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        }
        let git = git.settings([("i18n.commitEncoding", "UTF-8")]);
        let git =
            git.args(["commit-tree", "--no-gpg-sign", "-p", hash(parent.as_str())?, hash(tree.as_str())?]);
        git.text("make a commit").await.map(CommitId)
    }

    /// `commits` are oldest first. The ids come back as they are if the person does not sign. A message
    /// changes only where it is a fixup that names one of these commits by hash.
    pub async fn sign(&self, commits: &[CommitId], running: &StepHandle) -> Result<Vec<CommitId>> {
        self.sign_above(None, commits, running).await
    }

    /// As `sign`, for commits whose parent has been signed before. `below` is that commit and its signed copy.
    pub async fn sign_above(
        &self,
        below: Option<(&CommitId, &CommitId)>,
        commits: &[CommitId],
        running: &StepHandle,
    ) -> Result<Vec<CommitId>> {
        self.require(commits)?;
        let config = self.config().await?;
        if !config.is_on("commit.gpgsign") {
            if below.is_some_and(|(unsigned, signed)| unsigned != signed) {
                let cause = "Signing was switched off after the commits below these were signed.";
                return Err(Problem::blocked(cause, "Open the preview again."));
            }
            return Ok(commits.to_vec());
        }
        let mut copies: HashMap<&str, String> =
            HashMap::from_iter(below.map(|(unsigned, signed)| (unsigned.as_str(), signed.to_string())));
        let mut signed = Vec::new();
        for commit in commits {
            running.output(format!("Signing {}", commit.short()));
            let id = oid(commit.as_str())?;
            let parts = self.read(move |repository| parts(repository, id)).await?;
            // A relative path to the key counts from the person's clone.
            let mut git = self.git().dir(self.linked.as_ref().unwrap_or(&self.dir));
            git = git
                .settings(config.lent(&["gpg.", "user."]))
                .settings([("i18n.commitEncoding", parts.encoding)]);
            git = git.args(["commit-tree", "--gpg-sign", &parts.tree]);
            for parent in &parts.parents {
                git = git.args(["-p", copies.get(parent.as_str()).unwrap_or(parent)]);
            }
            for (name, value) in &parts.variables {
                git = git.env(name, value);
            }
            let output = git
                .stdin(retarget(parts.message, &copies))
                .limit(SIGNING_LIMIT)
                .log(running)
                .output()
                .await?;
            if !output.succeeded() {
                let cause = format!(
                    "Your git settings ask for signed commits, and signing failed: {}",
                    said(&output)
                );
                let next_step = "Nothing was pushed. Unlock or plug in your key, then publish again.";
                return Err(Problem::new(ProblemCode::Program, cause, next_step));
            }
            copies.insert(commit.as_str(), output.text());
            signed.push(CommitId(output.text()));
        }
        Ok(signed)
    }
}

/// Names the person in each of these roles, and gives the message on standard input.
pub(super) fn written_by<'a>(
    mut git: Git<'a>,
    roles: &[&str],
    identity: &Identity,
    message: &str,
) -> Git<'a> {
    for role in roles {
        git = git
            .env(&format!("GIT_{role}_NAME"), &identity.name)
            .env(&format!("GIT_{role}_EMAIL"), &identity.email);
    }
    git.stdin(format!("{}\n", message.strip_suffix('\n').unwrap_or(message)))
}

/// A fixup that names its target by hash must name the signed copy, or autosquash would not find it.
fn retarget(mut message: Vec<u8>, copies: &HashMap<&str, String>) -> Vec<u8> {
    let subject = message.split(|byte| *byte == b'\n').next().and_then(|line| str::from_utf8(line).ok());
    if let Some((prefixes, target)) = subject.and_then(|subject| subject.rsplit_once("! "))
        && let Some(copy) = copies.get(target)
    {
        let start = prefixes.len() + "! ".len();
        message.splice(start..start + target.len(), copy.bytes());
    }
    message
}

fn parts(repository: &git2::Repository, id: git2::Oid) -> Result<Parts> {
    let commit = repository.find_commit(id).map_err(unreadable)?;

    let header = String::from_utf8_lossy(commit.raw_header_bytes());
    let encoding = header.lines().find_map(|line| line.strip_prefix("encoding ")).unwrap_or("UTF-8");
    Ok(Parts {
        tree: commit.tree_id().to_string(),
        parents: recorded_parents(&commit),
        message: commit.message_raw_bytes().to_vec(),
        encoding: encoding.to_owned(),
        variables: [variables("AUTHOR", &commit.author()), variables("COMMITTER", &commit.committer())]
            .concat(),
    })
}

fn variables(role: &str, person: &Signature) -> [(String, String); 3] {
    let date = format!("@{}", raw_date(person.when()));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    [("NAME", text(person.name_bytes())), ("EMAIL", text(person.email_bytes())), ("DATE", date)]
        .map(|(part, value)| (format!("GIT_{role}_{part}"), value))
}

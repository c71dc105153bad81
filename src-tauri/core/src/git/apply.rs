//! Turns a patch file into a fix, in an index of its own.

use super::objects::Objects;
use super::{Repo, hash, oid, said};
use crate::disk;
use crate::model::{CommitId, Patch, Problem, Result};
use crate::rules::code::{PatchReading, patch_readings};

impl Repo {
    /// The patch may have been made on `head`, or on that with the round's `earlier` fixes.
    pub async fn read_patch(&self, text: &str, head: &CommitId, earlier: &Patch) -> Result<Patch> {
        let (readings, scratch) = (patch_readings(text)?, disk::scratch(&self.dir)?);
        let git = || self.git().env("GIT_INDEX_FILE", scratch.path().join("index"));
        let git = || git().settings([("core.splitIndex", "false"), ("apply.ignoreWhitespace", "no")]);
        let mut reason = None;
        for base in [&[][..]].into_iter().chain((!earlier.is_empty()).then_some(&earlier[..])) {
            let from = self.layered(head, base, &[]).await?.start;
            git().args(["read-tree", hash(&from.to_string())?]).run("read the branch").await?;
            for PatchReading { text, strip, has_context } in &readings {
                let apply = git().args(["apply", "--cached", "--whitespace=nowarn", &format!("-p{strip}")]);
                let output = apply
                    .args((!has_context).then_some("--unidiff-zero"))
                    .stdin(text.as_str())
                    .output()
                    .await?;
                if output.succeeded() {
                    let to = oid(&git().args(["write-tree"]).text("apply the patch").await?)?;
                    return self
                        .read(move |repository| Ok(Objects::open(repository.path())?.patch(from, to)?))
                        .await;
                }
                reason.get_or_insert_with(|| said(&output));
            }
        }
        let cause = format!("The patch does not apply to {}: {}", head.short(), reason.unwrap_or_default());
        let next_step = match text.lines().any(|line| line.starts_with("Binary files ")) {
            true => "It lacks a binary file's content. In a terminal, make it with `git diff --binary`.",
            false => "Make it again on the pull request's head, with paths from the repository's root.",
        };
        Err(Problem::blocked(cause, next_step))
    }
}

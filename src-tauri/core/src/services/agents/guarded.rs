//! A running agent together with its checkout, whose files are checked before anything is handed on.

use async_trait::async_trait;

use crate::agent::{Access, Conversation, Run, SecretLines, is_hidden};
use crate::git::Throwaway;
use crate::model::{Patch, Problem, Result};

const PATCH_MEGABYTES: usize = 50;

pub struct Guarded<'a> {
    pub run: Run<'a>,
    pub checkout: &'a Throwaway<'a>,
    pub secrets: SecretLines,
    pub access: Access,
    /// Fails once the person has switched the agent off.
    pub consent: &'a dyn Fn() -> Result<()>,
}

#[async_trait(?Send)]
impl Conversation for Guarded<'_> {
    async fn ask(&mut self, prompt: &str) -> Result<String> {
        (self.consent)()?;
        let reply = self.run.ask(&self.secrets.mask(prompt)).await?;
        check_writes(self.checkout, self.access).await?;
        Ok(reply)
    }

    async fn changes(&mut self, ignored: &[String]) -> Result<Patch> {
        // The agent named these, and git would stop at one that is not there.
        let mut ignored = ignored.to_vec();
        ignored.retain(|path| self.checkout.path.join(path).exists());
        let edits = self.checkout.edits(&ignored).await?;
        // These files were hidden from the agent, so its version could only overwrite them.
        if let Some(edit) = edits.iter().find(|edit| is_hidden(&edit.path)) {
            let cause = format!(
                "The agent wrote {:?}, which configures agents, so its fix was discarded.",
                edit.path
            );
            return Err(Problem::blocked(cause, "Edit this yourself."));
        }
        let bytes: usize = edits.iter().flat_map(|edit| &edit.after).map(|blob| blob.bytes.len()).sum();
        if bytes > PATCH_MEGABYTES << 20 {
            let cause = format!("The agent wrote more than {PATCH_MEGABYTES} MB, so its fix was discarded.");
            return Err(Problem::blocked(cause, "Try again with guidance, or make this fix in your editor."));
        }
        self.checkout.patch_with(edits)
    }

    fn attach(&mut self, name: &str, text: &str) -> Result<()> {
        crate::disk::write(&self.checkout.path.join(".git").join(name), self.secrets.mask(text))
    }

    async fn ignored(&mut self) -> Result<Vec<String>> {
        self.checkout.ignored().await
    }
}

/// An agent that writes when told only to read has followed someone else's orders, so its answer is suspect.
pub async fn check_writes(checkout: &Throwaway<'_>, access: Access) -> Result<()> {
    let written = match access {
        Access::Read => checkout.written().await?,
        Access::Edit => return Ok(()),
    };
    let named = match &written[..] {
        [] => return Ok(()),
        [only] => format!("{only:?}"),
        [first, rest @ ..] => format!("{first:?} and {} more", rest.len()),
    };
    Err(Problem::blocked(
        format!("The agent wrote files ({named}) in a job that may only read, so its answer was discarded."),
        "Look in the comments for orders aimed at the agent before you try again.",
    ))
}

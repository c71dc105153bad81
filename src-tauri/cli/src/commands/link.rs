//! Offers to link the clone that a command runs in.

use std::path::PathBuf;

use redress_core::model::{PullKey, Result};
use redress_core::wire::SetSetting;

use crate::context::here;
use crate::output::tell;
use crate::{Context, Page, prompt};

/// Answers with the clone, linked or not, if it is one of the pull request's repository.
pub async fn offer(pull: &PullKey, context: &Context) -> Result<Option<PathBuf>> {
    let Some(clone) = context.app.clone_at(pull, &here()).await else { return Ok(None) };
    let (repo, path) = (&pull.repo, clone.display());
    if pull.is_local() || !context.app.setting(Some(repo), "clone")?.is_null() {
        return Ok(Some(clone));
    }
    if !prompt::is_possible() {
        tell(&Page::of(format!("To link this clone: redress config set --repo {repo} clone {clone:?}")));
    } else if prompt::confirm(&format!("Link {path} to {repo}, with its identity, hooks and signing?"))
        .await?
    {
        let value = Some(path.to_string());
        context
            .app
            .set_setting(SetSetting { repo: Some(repo.clone()), key: "clone".to_owned(), value })
            .await?;
    }
    Ok(Some(clone))
}

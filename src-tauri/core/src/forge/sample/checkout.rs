//! The person's own clone in the sample project, to take fixes from.

use std::error::Error;
use std::fs;
use std::path::Path;

use git2::build::RepoBuilder;

use super::{SAMPLE_HOST, Sample, VIEWER, damaged, script};
use crate::model::{Pull, Result};

impl Sample {
    /// Makes the clone in `dir`, unless it is there. False if the story has none for this pull request.
    pub fn check_out(pull: &Pull, dir: &Path) -> Result<bool> {
        let script: script::Checkout = serde_saphyr::from_str(script::CHECKOUT).map_err(damaged)?;
        let is_it = pull.key.repo == script.repo && pull.head_branch == script.branch;
        let Some(remote) = pull.head_repo.as_ref().filter(|_| is_it) else { return Ok(false) };
        if !dir.exists() {
            make(&remote.url, &script, dir).map_err(damaged)?;
        }
        Ok(true)
    }
}

fn make(url: &str, script: &script::Checkout, dir: &Path) -> Result<(), Box<dyn Error>> {
    let mut config = RepoBuilder::new().branch(&script.branch).clone(url, dir)?.config()?;
    config.set_str("user.name", VIEWER)?;
    config.set_str("user.email", &format!("{VIEWER}@{SAMPLE_HOST}"))?;
    for edit in &script.edits {
        let path = dir.join(&edit.path);
        fs::write(&path, fs::read_to_string(&path)?.replace(&edit.old, &edit.new))?;
    }
    Ok(())
}

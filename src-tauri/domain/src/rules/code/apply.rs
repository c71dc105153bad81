//! Turns what a reviewer proposes into a patch, or says why it cannot.

use super::anchor::CommentSite;
use super::{by_content, diff_block, suggestion};
use crate::model::{Blob, Branch, CommitId, FileEdit, History, Patch, Place, ProposedChange, is_safe_path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Applied {
    /// The proposal applies, and gives this change.
    Patch(Patch),
    /// The proposed text is there. Holds the pull request's commit that brought it, if one did.
    Already { commit: Option<CommitId> },
    /// Holds the reason, as a sentence.
    Refused(String),
}

pub fn apply(
    place: Option<&Place>,
    change: &ProposedChange,
    branch: &Branch,
    history: &dyn History,
) -> Applied {
    let applied = match change {
        ProposedChange::Suggestions(blocks) => suggestion::apply(place, blocks, branch, history),
        ProposedChange::Diff(text) => apply_diff(place, text, branch, history),
    };
    applied.unwrap_or_else(Applied::Refused)
}

/// `...` can be code, so a block is read with elisions only if it does not fit as it stands.
fn apply_diff(
    place: Option<&Place>,
    text: &str,
    branch: &Branch,
    history: &dyn History,
) -> Result<Applied, String> {
    let literal = diff_block::parse(text, false)?;
    by_content::apply(place, &literal, branch, history).or_else(|reason| {
        let elided = diff_block::parse(text, true)?;
        if elided == literal { Err(reason) } else { by_content::apply(place, &elided, branch, history) }
    })
}

/// The place's file, if a reviewer's text may be written into it.
pub fn open<'a>(place: &'a Place, branch: &Branch, history: &dyn History) -> Result<CommentSite<'a>, String> {
    if !is_safe_path(&place.path) {
        return Err(format!("{:?} is not a path inside the repository.", place.path));
    }
    let site = CommentSite::find(place, branch, history)
        .ok_or_else(|| format!("There is no file {} on the branch.", place.path))?;
    if site.blob.unread.is_some() {
        return Err(format!("{} is too large for a proposed change to be applied to it.", site.path));
    }
    if !site.blob.is_text_file() {
        return Err(format!("{} is a link, a submodule or a binary file, so it has no lines.", site.path));
    }
    Ok(site)
}

/// The site's file with new content, unless that would damage its encoding.
pub fn edit(site: &CommentSite, bytes: Vec<u8>, written: &[&[u8]]) -> Result<FileEdit, String> {
    if written.iter().any(|line| line.contains(&0)) {
        return Err("The proposed text holds a NUL character, which would make the file binary.".to_owned());
    }
    if str::from_utf8(&site.blob.bytes).is_err() && !written.iter().all(|line| line.is_ascii()) {
        return Err(format!(
            "{} is not UTF-8, so the proposed text would mix two encodings in it.",
            site.path
        ));
    }
    let after = Blob::new(bytes, site.blob.mode);
    Ok(FileEdit { path: site.path.clone(), before: Some(site.blob.clone()), after: Some(after) })
}

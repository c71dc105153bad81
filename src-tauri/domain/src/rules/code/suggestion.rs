//! Applies a `suggestion` block, which replaces exactly the commented lines.

use super::anchor::{CommentSite, commit_since};
use super::apply::{Applied, edit, open};
use super::follow::Followed;
use super::replay::missing_edits;
use super::text::{BOM, Span, Text, find, has_words};
use crate::model::{Blob, Branch, History, Place};

pub fn apply(
    place: Option<&Place>,
    blocks: &[Vec<String>],
    branch: &Branch,
    history: &dyn History,
) -> Result<Applied, String> {
    let block = blocks.first().ok_or("The comment holds no suggestion.")?;
    if blocks.iter().any(|other| other != block) {
        return Err("The comment offers several different suggestions for the same lines.".to_owned());
    }
    let place = place
        .filter(|place| place.best_lines().is_some())
        .ok_or("The comment names no lines for its suggestion to replace.")?;
    if place.on_old_side {
        return Err("The suggestion is on lines that the pull request deletes.".to_owned());
    }
    let site = open(place, branch, history)?;
    let (path, text) = (&site.path, Text::new(&site.blob.bytes));

    let mut new: Vec<&[u8]> = block.iter().map(|line| line.as_bytes()).collect();
    // The forge copies a file's BOM into a suggestion on its first line.
    if text.has_bom
        && let Some(first) = new.first_mut()
    {
        *first = first.strip_prefix(BOM).unwrap_or(first);
    }
    if commented_text(&site, &text).as_ref() == Some(&new) {
        return Err("The suggestion is the same as the commented lines, so it changes nothing.".to_owned());
    }
    if is_made(&site, &new, &text.lines) {
        // Counting copies finds the commit even where a rebase has changed everything around them.
        let copies = |lines: &[&[u8]]| find(lines, &new).len();
        let holds = |blob: Option<&Blob>| {
            blob.map(|blob| Text::new(&blob.bytes).lines).is_some_and(|lines| match site.original {
                Some(_) => is_made(&site, &new, &lines),
                None => copies(&lines) >= copies(&text.lines),
            })
        };
        return Ok(Applied::Already { commit: commit_since(path, branch, history, &holds) });
    }

    match &site.followed {
        Some(Followed::At(span)) => {
            let bytes = text.replace(&[(span.clone(), new.clone())]).to_bytes();
            Ok(Applied::Patch(vec![edit(&site, bytes, &new)?]))
        }
        Some(Followed::Changed(_)) => Err(format!(
            "The commented lines of {path} were edited or removed after the suggestion was made."
        )),
        Some(Followed::Ambiguous(spans)) => Err(ambiguous("The commented text", path, spans)),
        None => Err(format!("Nothing shows which lines of {path} the suggestion was written for.")),
    }
}

pub fn ambiguous(what: &str, path: &str, spans: &[Span]) -> String {
    match spans {
        [only] => format!(
            "{what} stands at line {} of {path}, but that may be other code that looks the same.",
            only.start + 1
        ),
        _ => format!("{what} stands at {} places in {path}, and nothing shows which is meant.", spans.len()),
    }
}

fn commented_text<'a>(site: &'a CommentSite, head: &Text<'a>) -> Option<Vec<&'a [u8]>> {
    match (&site.followed, &site.original, &site.hunk) {
        (Some(Followed::At(span)), ..) => Some(head.lines[span.clone()].to_vec()),
        (_, Some((blob, span)), _) => Some(Text::new(&blob.bytes).lines[span.clone()].to_vec()),
        (_, None, Some(hunk)) => Some(hunk.bytes()[hunk.span()].to_vec()),
        (_, None, None) => None,
    }
}

/// Whether `lines` hold the suggestion where the commented text was. Without the original file, this
/// can be asked of the head only.
fn is_made(site: &CommentSite, new: &[&[u8]], lines: &[&[u8]]) -> bool {
    if let Some((blob, span)) = &site.original {
        let old = Text::new(&blob.bytes).lines;
        let wanted = [&old[..span.start], new, &old[span.end..]].concat();
        let is_whole = new.is_empty() || !find(lines, new).is_empty();
        return is_whole && missing_edits(&old, &wanted, lines).is_ok_and(|edits| edits.is_empty());
    }
    let found = find(lines, new);
    if let Some(Followed::At(at)) = &site.followed {
        // A suggestion that only adds lines leaves the commented text standing inside it.
        return found.iter().any(|span| span.start <= at.start && at.end <= span.end);
    }
    let Some(hunk) = site.hunk.as_ref().filter(|hunk| hunk.span().len() == hunk.commented) else {
        return false;
    };
    let old = hunk.bytes();
    let (above, text) = old.split_at(hunk.span().start);
    let lead = &above[above.len().saturating_sub(2)..];
    let follows_lead = |span: &&Span| {
        if lead.is_empty() { span.start == hunk.skipped } else { lines[..span.start].ends_with(lead) }
    };
    // A hunk shows nothing below the comment, so it cannot prove that last lines were dropped.
    has_words(new) && !text.starts_with(new) && found.iter().filter(follows_lead).count() == 1
}

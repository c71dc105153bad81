//! Finds where a comment's lines stand at the head of the branch.

use super::follow::{Followed, follow, follow_fragment, replacement};
use super::hunk::Hunk;
use super::text::{Span, Text, to_range, to_span};
use crate::model::{Blob, Branch, CommitId, History, LineRange, Place, is_safe_path};

/// Each `path` is the file's name at the head.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The commented text stands here. A comment on a whole file has no lines.
    At { path: String, lines: Option<LineRange> },
    /// The lines were edited or removed, or are on the old side of the diff.
    Changed { path: String, near: LineRange },
    /// The text stands at each of these places, and nothing proves that one is the commented code.
    Ambiguous { path: String, candidates: Vec<LineRange> },
    /// The head has the file under no name.
    FileGone,
    /// The file is there, and nothing tells what the lines were.
    Unknown { path: String },
}

pub fn locate(place: &Place, branch: &Branch, history: &dyn History) -> Anchor {
    let Some(site) = CommentSite::find(place, branch, history) else { return Anchor::FileGone };
    let length = Text::new(&site.blob.bytes).lines.len();
    let path = site.path;
    match site.followed {
        _ if place.best_lines().is_none() => Anchor::At { path, lines: None },
        None => Anchor::Unknown { path },
        Some(Followed::At(span)) => Anchor::At { path, lines: Some(to_range(&span, length)) },
        Some(Followed::Changed(span)) => Anchor::Changed { path, near: to_range(&span, length) },
        Some(Followed::Ambiguous(spans)) => {
            Anchor::Ambiguous { path, candidates: spans.iter().map(|span| to_range(span, length)).collect() }
        }
    }
}

/// A comment's file at the head, with what the reviewer saw and what became of it.
pub struct CommentSite<'a> {
    pub path: String,
    pub blob: Blob,
    /// The file and the lines that were commented on, if that commit is at hand.
    pub original: Option<(Blob, Span)>,
    /// Only a hunk that holds the commented lines.
    pub hunk: Option<Hunk<'a>>,
    pub followed: Option<Followed>,
}

impl<'a> CommentSite<'a> {
    pub fn find(place: &'a Place, branch: &Branch, history: &dyn History) -> Option<Self> {
        let (path, blob) = file_at_head(&place.path, place.original_commit.as_ref(), branch, history)?;
        let mut site = Self { path, blob, original: None, hunk: None, followed: None };
        if !site.blob.is_text_file() {
            return Some(site);
        }
        if place.on_old_side {
            let by_number = place.best_lines().map(|range| range.start.saturating_sub(1) as usize);
            let gap = Hunk::of(place).map(|hunk| hunk.new_end).or(by_number);
            site.followed = gap.map(|gap| Followed::Changed(gap..gap));
            return Some(site);
        }

        let read = |commit: &CommitId, range: LineRange| {
            let blob = file_before(&place.path, commit, branch, history)?;
            let span = to_span(range, Text::new(&blob.bytes).lines.len())?;
            Some((blob, span))
        };
        let original = place.original_commit.as_ref().zip(place.original_lines);
        site.original = original.and_then(|(commit, range)| read(commit, range));
        site.hunk = Hunk::of(place).filter(|hunk| hunk.is_sure && place.best_lines().is_some());

        // A follow-up is about the lines as its writer saw them, which a fix may have replaced by then.
        let seen =
            place.follow_up_commit.as_ref().and_then(|it| file_before(&place.path, it, branch, history));
        if let Some(((blob, span), seen)) = site.original.as_ref().zip(seen)
            && let Some(span) =
                replacement(&Text::new(&blob.bytes).lines, span, &Text::new(&seen.bytes).lines)
        {
            (site.original, site.hunk) = (Some((seen, span)), None);
        }

        let head = Text::new(&site.blob.bytes).lines;
        let follow_file = |(blob, span): &(Blob, Span)| follow(&Text::new(&blob.bytes).lines, span, &head);
        let by_forge = || Some(follow_file(&read(&branch.forge_head, place.lines?)?));
        site.followed = match (&site.original, &site.hunk) {
            (Some(original), _) => Some(follow_file(original)),
            (None, Some(hunk)) => follow_hunk(hunk, by_forge(), &head),
            (None, None) => by_forge(),
        };
        Some(site)
    }
}

/// The forge's lines count only while they hold the text that the reviewer saw.
fn follow_hunk(hunk: &Hunk, by_forge: Option<Followed>, head: &[&[u8]]) -> Option<Followed> {
    let (lines, span) = (hunk.bytes(), hunk.span());
    if let Some(Followed::At(at)) = &by_forge
        && at.len() == hunk.commented
        && head[at.clone()].ends_with(&lines[span.clone()])
    {
        return by_forge;
    }
    let followed = follow_fragment(&lines, &span, hunk.skipped, head);
    (span.len() == hunk.commented || matches!(followed, Followed::Changed(_))).then_some(followed)
}

/// The name and content at the head of the file that a comment calls `path`.
pub fn file_at_head(
    path: &str,
    seen_in: Option<&CommitId>,
    branch: &Branch,
    history: &dyn History,
) -> Option<(String, Blob)> {
    if !is_safe_path(path) {
        return None;
    }
    let read = |path: String| history.file(&branch.head, &path).map(|blob| (path, blob));
    read(path.to_owned()).or_else(|| {
        let newer_first = branch.commits.iter().rev().chain(&branch.base);
        let earlier = seen_in.into_iter().chain([&branch.forge_head]).chain(newer_first);
        // A file that was renamed and then rewritten is still recognised from its last version.
        let holders = earlier.filter(|commit| history.file(commit, path).is_some());
        holders.take(3).find_map(|commit| history.renamed(commit, &branch.head, path)).and_then(read)
    })
}

/// A file in an earlier commit, under the name that it had then.
pub fn file_before(path: &str, commit: &CommitId, branch: &Branch, history: &dyn History) -> Option<Blob> {
    if !history.has(commit) {
        return None;
    }
    history.file(commit, path).or_else(|| history.file(commit, &history.renamed(&branch.head, commit, path)?))
}

/// The pull request's commit since which `holds` has been true of a file, given that it is true at the head.
pub fn commit_since(
    path: &str,
    branch: &Branch,
    history: &dyn History,
    holds: &dyn Fn(Option<&Blob>) -> bool,
) -> Option<CommitId> {
    let mut known = history.file(&branch.head, path);
    let parents = branch.commits.iter().rev().skip(1).chain(&branch.base);
    for (commit, parent) in branch.commits.iter().rev().zip(parents) {
        if !history.has(parent) {
            return None;
        }
        let blob = file_before(path, parent, branch, history);
        if blob != known && !holds(blob.as_ref()) {
            return Some(commit.clone());
        }
        known = blob;
    }
    None
}

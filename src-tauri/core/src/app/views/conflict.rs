//! A conflict with the base: its three versions, who made them, and its resolution so far.

use crate::git::objects::Objects;
use crate::model::{Blob, CommitId, ConflictKind, FileEdit, FileVersion, Result, SUBMODULE_MODE, Way, count};
use crate::rules::code::{self, Hunk};
use crate::rules::update::{describe, is_lock_file};
use crate::services::Services;
use crate::wire::{ConflictHunk, ConflictSide, ConflictView, OnItem, ResolutionView};

const MAX_EDITOR_BYTES: usize = 2 << 20;
/// More than anyone reads beside each other. The editor shows them all.
const MAX_HUNK_LINES: usize = 200;

pub async fn conflict(services: &Services, request: OnItem) -> Result<ConflictView> {
    let (board, repo) = services.boards.with_conflicts(&request.pull).await?;
    let (found, conflict) = board.conflict(&request.id)?;
    let contents = Objects::open(repo.bare())?.contents(conflict)?;
    let ancestor = found.base.ancestors.first().unwrap_or(&found.base.tip);
    let versions = [&conflict.ancestor, &conflict.mine, &conflict.theirs];
    let paths: Vec<String> = versions.into_iter().flatten().map(|it| it.path.clone()).collect();
    let side = async |commit: &CommitId, version: &Option<FileVersion>, file: &Option<Blob>| {
        Result::<ConflictSide>::Ok(ConflictSide {
            commit: commit.clone(),
            path: version.as_ref().map(|it| it.path.clone()),
            text: file.as_ref().and_then(text_of),
            note: file.as_ref().filter(|file| text_of(file).is_none()).map(note),
            commits: repo.commits_changing(paths.clone(), ancestor, commit).await?,
        })
    };

    let (base, stored) = (&found.base.branch, board.work.resolutions.get(&request.id));
    let stored = stored.filter(|resolution| resolution.is_about(conflict));
    let resolution = stored.and_then(|resolution| {
        let (path, after) = resolution.settle(conflict, &contents)?;
        let edit = FileEdit { path, before: contents.unresolved(conflict.kind), after };
        let (dropped, digest) = match resolution.drops_unasked(conflict, &contents) {
            Some(dropped) => (dropped.diff, dropped.digest),
            None => (Vec::new(), resolution.digest()),
        };
        Some(ResolutionView {
            summary: resolution.summary(base),
            agent_summary: resolution.agent_summary.clone(),
            diff: if resolution.way == Way::Setup { Vec::new() } else { code::diff(&[edit]) },
            dropped,
            digest,
        })
    });
    let merge =
        contents.three_way().filter(|_| matches!(conflict.kind, ConflictKind::Text | ConflictKind::Renamed));
    let (start, marker_size) = contents.editable(conflict, stored);
    Ok(ConflictView {
        path: conflict.path.clone(),
        kind: conflict.kind,
        about: describe(conflict, base),
        version: conflict.version(),
        base_branch: base.clone(),
        ancestor: side(ancestor, &conflict.ancestor, &contents.ancestor).await?,
        mine: side(&found.mine, &conflict.mine, &contents.mine).await?,
        theirs: side(&found.base.tip, &conflict.theirs, &contents.theirs).await?,
        hunks: merge.iter().flat_map(|merge| merge.hunks()).map(hunk).collect(),
        text: start
            .filter(|_| merge.is_some() && conflict.kind == ConflictKind::Text)
            .as_ref()
            .and_then(text_of),
        marker_size: marker_size as u32,
        is_lock_file: is_lock_file(&conflict.path) && conflict.mine.is_some() && conflict.theirs.is_some(),
        setup: board.settings.setup.clone().filter(|line| !line.trim().is_empty()),
        is_outdated: stored.is_some() && resolution.is_none(),
        resolution,
    })
}

fn text_of(file: &Blob) -> Option<String> {
    code::to_editor(file).filter(|_| file.bytes.len() <= MAX_EDITOR_BYTES)
}

fn note(file: &Blob) -> String {
    match file.mode {
        SUBMODULE_MODE => format!("At commit {}", file.lossy_text()),
        crate::model::LINK_MODE => format!("A link to {}", file.lossy_text()),
        _ => file.unread_note().unwrap_or_else(|| count(file.bytes.len(), "byte")),
    }
}

fn hunk(Hunk { ancestor, mine, theirs }: Hunk<'_>) -> ConflictHunk {
    let lines = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        let more = text.lines().count().checked_sub(MAX_HUNK_LINES).filter(|more| *more > 0);
        let shown = text.lines().take(MAX_HUNK_LINES).map(str::to_owned);
        shown.chain(more.map(|more| format!("… and {}", count(more, "more line")))).collect()
    };
    ConflictHunk { ancestor: lines(ancestor), mine: lines(mine), theirs: lines(theirs) }
}

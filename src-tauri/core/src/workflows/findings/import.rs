//! Attaching a file's findings to a pull request or a branch.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::board::Board;
use crate::ci_log::locate;
use crate::git::{LocalRepo, Reader};
use crate::log::Log;
use crate::model::{
    CommitId, Finding, History, ItemId, Place, Problem, ProblemCode, ProposedChange, Pull, PullKey,
    PullState, Result, Timestamp, count, digest, is_safe_path, one_line,
};
use crate::reading::findings::{Contents, FindingsFormat, Found, SavedSession, replacement};
use crate::services::Services;
use crate::services::jobs::background::Trigger;
use crate::store::FindingsFile;
use crate::trace::OrLog;
use crate::wire::{FindingsSource, ImportFindings, Imported, ImportedFinding};

/// The branch's code, which paths and suggestions are held against.
struct Code {
    history: Reader,
    head: CommitId,
}

pub async fn import_findings(services: &Services, request: ImportFindings) -> Result<Imported> {
    let file = match request.source {
        FindingsSource::Path { path } => FindingsFile::open(Path::new(&path))?,
        FindingsSource::Bytes { name, content } => {
            let bytes = BASE64_STANDARD.decode(content).map_err(|error| {
                Problem::usage(format!("{name} did not arrive whole: {error}."), "Try again.")
            })?;
            FindingsFile::read(&name, bytes.as_slice())?
        }
    };
    import(services, &request.pull, &file).await
}

pub async fn import(services: &Services, key: &PullKey, file: &FindingsFile) -> Result<Imported> {
    if key.is_local() {
        // The findings are about the branch as it is now.
        services.boards.refresh(key).await?;
    }
    let board = services.boards.load(key)?;
    let pull = &board.pull;
    let Contents { format, mut findings, mut notes, branch, .. } = contents_for(&board, file)?;
    if let Some(branch) = branch.filter(|branch| *branch != pull.head_branch) {
        notes
            .push(format!("The file was written for the branch {branch}, and this is {}.", pull.head_branch));
    }
    if let Some(local) = board.work.branch.as_ref().filter(|_| pull.base_branch.is_empty())
        && let repo = LocalRepo::open(&services.home.environment, &local.dir).await?
        && let Err(problem) = repo.range(&local.name, &pull.head, local.base.as_deref()).await
    {
        notes.push(format!("{problem} Until then, fixes are ordinary commits."));
    }
    let mut code = None;
    if findings.iter().any(|found| found.path.is_some()) {
        match code_for(services, &board, &findings).await {
            Ok(read) => code = Some(read),
            Err(problem) => {
                notes.push(format!("{} Paths were not checked, and suggestions stay text.", problem.cause))
            }
        }
    }

    if format == FindingsFormat::Log {
        let known = services.accounts.known_tokens().await?;
        let paths = code.as_ref().map(|code| code.history.files(&code.head));
        for found in &mut findings {
            (found.title, found.body) = (known.mask(&found.title), known.mask(&found.body));
            // A log names files as its tools saw them, and those of libraries too.
            if let Some((logged, paths)) = found.path.as_ref().zip(paths.as_ref()) {
                found.path = locate(logged, paths.iter().map(String::as_str)).map(str::to_owned);
            }
        }
    }
    let now = services.home.now();
    let edits = findings.iter().filter(|found| found.original_body.is_some());
    let mut edited: HashSet<ItemId> = edits.map(|found| id(found, &pull.key)).collect();
    // A decision was made on the words that the item had then.
    for item in board.items.iter().filter(|it| it.analysis().is_some_and(|it| it.decided.is_some())) {
        edited.remove(item.id());
    }
    let mut seen = HashSet::new();
    let findings = findings.iter().map(|found| finding(found, format, pull, code.as_ref(), now));
    let findings: Vec<Finding> = findings.filter(|finding| seen.insert(finding.id.clone())).collect();
    notes.extend(code.as_ref().and_then(|code| missing_files(&findings, code)));
    let findings = services.home.db.update_work(board.key(), |work| {
        work.is_removed = false;
        work.is_added |= pull.state != PullState::Open;
        let add = |finding: Finding| {
            let Some(known) = work.findings.iter_mut().find(|known| known.id == finding.id) else {
                let added = view(&finding, true);
                work.findings.push(finding);
                return added;
            };
            if edited.contains(&finding.id) && known.body != finding.body {
                (known.body, known.change) = (finding.body, finding.change);
            }
            // The commit can be told once the branch has a base, and is another after a rebase.
            known.target = finding.target.or(known.target.take());
            view(known, false)
        };
        findings.into_iter().map(add).collect::<Vec<_>>()
    })?;
    services.jobs.emit(Trigger::FeedbackChanged);
    services.jobs.pull_changed(key);
    Ok(Imported { format, findings, notes })
}

/// With the commits that the findings name, as far as they can still be had after a rebase.
async fn code_for(services: &Services, board: &Board, findings: &[Found]) -> Result<Code> {
    let (repo, branch) = services.clones.branch(board, &Log::silent()).await?;
    let history = repo.history()?;
    let named: BTreeSet<&CommitId> = findings.iter().filter_map(|found| found.commit.as_ref()).collect();
    let missing: Vec<CommitId> = named.into_iter().filter(|commit| !history.has(commit)).cloned().collect();
    if !missing.is_empty()
        && let Ok(remote) = services.clones.remote(&board.pull).await
    {
        let _lock = services.clones.lock_fetch(board.key(), &Log::silent()).await?;
        repo.fetch_commits(&remote, &missing).await.or_log();
    }
    Ok(Code { history: repo.history()?, head: branch.head })
}

/// A file that was meant for another branch, or for uncommitted work, shows in this way.
fn missing_files(findings: &[Finding], code: &Code) -> Option<String> {
    let paths: BTreeSet<&str> =
        findings.iter().filter_map(|it| Some(it.place.as_ref()?.path.as_str())).collect();
    let missing: Vec<&str> =
        paths.into_iter().filter(|path| code.history.file(&code.head, path).is_none()).collect();
    let more = match missing.len() {
        0 | 1 => String::new(),
        all => format!(" and {}", count(all - 1, "other file")),
    };
    Some(format!(
        "The findings name {}{more}, which the branch's last commit does not have.",
        missing.first()?
    ))
}

/// For tuicr's index, the sessions that are about this pull request or its branch.
fn contents_for(board: &Board, file: &FindingsFile) -> Result<Contents> {
    let mut contents = file.contents.clone();
    let Some(mut sessions) = contents.sessions.take() else { return Ok(contents) };
    sessions.retain(|session| is_about(session, board));
    if sessions.is_empty() {
        let cause = format!("tuicr's index lists no review of {}.", board.pull.label());
        return Err(Problem::new(ProblemCode::NotFound, cause, "Import a file from its sessions folder."));
    }
    for session in &sessions {
        contents.findings.extend(file.session(session)?.findings);
    }
    Ok(contents)
}

fn is_about(session: &SavedSession, board: &Board) -> bool {
    let (key, slug) = (board.key(), session.slug.to_lowercase());
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let checkouts = session.checkout.as_deref().map(Path::new).zip(board.settings.clone.as_deref());
    let is_here = checkouts.is_some_and(|(theirs, ours)| real(theirs) == real(ours));
    slug == format!("gh:{}/pr/{}", key.repo.to_lowercase(), key.number)
        || is_here && session.branch.as_ref() == Some(&board.pull.head_branch)
}

fn finding(
    found: &Found,
    format: FindingsFormat,
    pull: &Pull,
    code: Option<&Code>,
    now: Timestamp,
) -> Finding {
    let head = code.map_or(&pull.head, |code| &code.head);
    let commit = found.commit.clone().or_else(|| Some(head.clone()).filter(|head| !head.0.is_empty()));
    let place = found.path.as_deref().and_then(|path| path_in_tree(path, code)).map(|path| Place {
        path,
        original_lines: found.lines,
        original_commit: commit,
        on_old_side: found.on_old_side,
        ..Place::default()
    });
    let replacing = || {
        let place = place.as_ref()?;
        let file = code?.history.file(place.original_commit.as_ref()?, &place.path)?;
        replacement(found.suggestion.as_ref()?, &file.lossy_text(), found.lines?)
    };
    let has_lines = place.is_some() && found.lines.is_some();
    let can_apply = |change: &ProposedChange| has_lines || matches!(change, ProposedChange::Diff(_));
    let replaced = replacing();

    let title = found.short_title();
    let mut body = found.body.clone();
    if title.ends_with('…') && !body.contains(&found.title) {
        body = format!("{}\n\n{body}", found.title);
    }
    if let Some(suggestion) = &found.suggestion {
        body.push_str(&match suggestion.contains("```") {
            true => format!("\n\n**Suggested fix:**\n\n{suggestion}"),
            false => format!("\n\n**Suggested fix:**\n\n```\n{}\n```", suggestion.trim_matches('\n')),
        });
    }
    if let (Some(path), None) = (&found.path, &place) {
        body.push_str(&format!("\n\nIt names {path}, which is outside the repository."));
    }
    let (source, is_bot) = match format {
        FindingsFormat::Markdown | FindingsFormat::Json => ("findings-file", true),
        FindingsFormat::GitReview => ("git-review", false),
        FindingsFormat::Tuicr => ("tuicr", false),
        FindingsFormat::Log => ("log", true),
        FindingsFormat::Text => ("review-text", false),
    };
    let aimed_at = |hash: &String| pull.commits.iter().find(|commit| commit.0.starts_with(hash)).cloned();
    Finding {
        id: id(found, &pull.key),
        source: source.to_owned(),
        is_bot,
        title,
        body,
        severity: found.severity,
        category: found.category.clone(),
        change: replaced.or_else(|| found.change.clone().filter(can_apply)),
        place,
        target: found.target.as_ref().and_then(aimed_at),
        is_ordinary: found.is_ordinary,
        created_at: now,
    }
}

/// The id depends only on the findings file, so importing that again adds no duplicate, even on a new head.
fn id(found: &Found, key: &PullKey) -> ItemId {
    let parts = [
        key.canonical(),
        found.path.as_deref().map(tidy).unwrap_or_default(),
        found.lines.map(|lines| format!("{}-{}", lines.start, lines.end)).unwrap_or_default(),
        one_line(&found.title),
        one_line(found.original_body.as_ref().unwrap_or(&found.body)),
        found.origin.clone().unwrap_or_default(),
        one_line(found.suggestion.as_deref().unwrap_or_default()),
    ];
    ItemId(format!("finding-{}", digest(&parts.each_ref().map(String::as_str), 12)))
}

fn tidy(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..3).is_some_and(|drive| matches!(drive, ":/" | ":\\"))
}

/// An absolute path is on the reviewer's machine, so its longest ending that the branch has counts.
fn path_in_tree(written: &str, code: Option<&Code>) -> Option<String> {
    let path = Some(tidy(written)).filter(|path| is_safe_path(path) && !path.contains(char::is_control))?;
    let Some(code) = code.filter(|_| is_absolute(written)) else { return Some(path) };
    let endings = std::iter::successors(Some(path.as_str()), |rest| Some(rest.split_once('/')?.1));
    let known = endings.take(64).find(|ending| code.history.file(&code.head, ending).is_some());
    Some(known.unwrap_or(&path).to_owned())
}

fn view(finding: &Finding, is_new: bool) -> ImportedFinding {
    let place = finding.place.as_ref();
    ImportedFinding {
        id: finding.id.clone(),
        title: finding.title.clone(),
        path: place.map(|place| place.path.clone()),
        line: place.and_then(Place::best_lines).map(|lines| lines.end),
        severity: finding.severity,
        has_suggestion: finding.change.is_some(),
        is_new,
    }
}

//! The files of a fix, for the window's editor and for the person's own.

use crate::board::{Board, Item};
use crate::log::Log;
use crate::model::{Blob, FileEdit, History, OpenTree, Patch, Problem, ProblemCode, Result};
use crate::platform;
use crate::process::Program;
use crate::round::Layers;
use crate::rules::code::{self, OnConflict, Site};
use crate::services::Services;
use crate::services::clones::tree_name;
use crate::wire::{Browse, EditedFile, EditorFile, OnItem, OnPull, ReadFile, WorkTree};

const MAX_EDITOR_BYTES: usize = 5 << 20;
/// Tried in this order when no editor is set. The last opens the folder in the file manager.
const EDITORS: [&str; 6] = ["code", "codium", "zed", "subl", "idea", platform::FOLDER_OPENER];

pub async fn browse(services: &Services, request: OnPull) -> Result<Browse> {
    let (branch, history) = services.clones.code(&services.boards.load(&request.pull)?).await?;
    Ok(Browse { paths: history.files(&branch.head), commits: history.commits(&branch) })
}

pub async fn read_file(services: &Services, request: ReadFile) -> Result<EditorFile> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let (branch, history) = services.clones.code(&board).await?;
    let path = checked_path(&request.path)?;
    let refusal = || {
        let cause = format!("{path} is not UTF-8 text of at most 5 MB, so this editor could damage it.");
        Problem::blocked(cause, "Open the work tree in your own editor.")
    };
    if history.file(&branch.head, &path).is_some_and(|file| file.unread.is_some()) {
        return Err(refusal());
    }
    let layers = Layers::under(&board, item, &branch, &history);
    let base = layers.base(&path);
    let file = layers.file(&path);
    let editable = |file: &Blob| code::to_editor(file).filter(|_| file.bytes.len() <= MAX_EDITOR_BYTES);
    let text = file.as_ref().map_or(Some(String::new()), editable).ok_or_else(refusal)?;
    let site = item.feedback.place.as_ref().and_then(|place| Site::of(place, &branch, &history));
    let marked =
        site.filter(|site| site.path == path).zip(file.as_ref()).and_then(|(site, file)| site.lines_in(file));
    let marked = file.as_ref().and_then(code::first_conflict).or(marked);
    let base = serde_json::to_string(&base).unwrap_or_default();
    Ok(EditorFile { path, text, base, marked, is_new: file.is_none() })
}

pub async fn fix_conflicts(services: &Services, request: OnItem) -> Result<Vec<String>> {
    let board = services.boards.load(&request.pull)?;
    let (branch, history) = services.clones.code(&board).await?;
    let own = Layers::under(&board, board.item(&request.id)?, &branch, &history).own;
    Ok(code::unsettled(&own).into_iter().map(str::to_owned).collect())
}

pub async fn open_work_tree(services: &Services, request: OnItem) -> Result<WorkTree> {
    let (path, conflicts, notice) = match request.id.is_conflict() {
        true => super::resolving::open_conflict(services, &request).await?,
        false => open_fix(services, &request).await?,
    };
    let editor = services.home.config.settings(Some(&request.pull.repo))?.editor;
    let problem = notice.or(start_editor(services, editor.as_deref(), &path).err());
    Ok(WorkTree { path: path.display().to_string(), conflicts, problem })
}

/// The folder, the files in it that conflict, and why it could not be brought up to date.
async fn open_fix(
    services: &Services,
    request: &OnItem,
) -> Result<(std::path::PathBuf, Vec<String>, Option<Problem>)> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let open = item.work.work_tree.as_ref().filter(|open| open.path.is_dir());
    Ok(match (make_work_tree(services, &board, item, open).await, open) {
        (Ok((path, own)), _) => (path, code::unsettled(&own).into_iter().map(str::to_owned).collect(), None),
        // The person's edits stay within reach when the branch does not.
        (Err(problem), Some(open)) if problem.code != ProblemCode::Cancelled => {
            let cause = format!("The work tree was left as it is. {}", problem.cause);
            (open.path.clone(), Vec::new(), Some(Problem { cause, ..problem }))
        }
        (Err(problem), _) => return Err(problem),
    })
}

/// A folder that holds the head, the round's earlier fixes and this item's own. One that is open moves
/// onto them, and keeps the edits that were not taken yet. It comes with the changes that it holds.
async fn make_work_tree(
    services: &Services,
    board: &Board,
    item: &Item,
    open: Option<&OpenTree>,
) -> Result<(std::path::PathBuf, Patch)> {
    let (repo, branch) = services.clones.branch(board, &Log::silent()).await?;
    let history = repo.history()?;
    let layers = Layers::under(board, item, &branch, &history);
    let (name, earlier) = (tree_name(board, item), layers.earlier());
    let _lock = services.clones.lock_fetch(board.key(), &Log::silent()).await?;
    let open = match open {
        Some(open) => open.clone(),
        None => {
            let (path, from) = repo.open_work_tree(&name, &branch.head, &earlier, &layers.own).await?;
            OpenTree { path, from, agreed: None, conflict: None }
        }
    };
    let changes = repo.work_tree_changes(&name, &open.from).await?;
    let own = match &open.agreed {
        Some(agreed) => layers.own_with(&code::between(agreed, &changes)),
        None if changes.is_empty() => layers.own.clone(),
        // Nothing tells which of its changes were taken, so they all stay.
        None => code::replay_parts(&changes, &|path| layers.base(path), OnConflict::Mark),
    };
    let from = repo.move_work_tree(&name, (&open.from, &changes), &branch.head, (&earlier, &own)).await?;
    let open = OpenTree { path: open.path, from, agreed: Some(layers.own.clone()), conflict: None };
    services.boards.change_work(board, &[item], |_, work| work.work_tree = Some(open.clone()))?;
    services.jobs.pull_changed(board.key());
    Ok((open.path, own))
}

fn start_editor(services: &Services, line: Option<&str>, folder: &std::path::Path) -> Result<()> {
    let next_step = "Open the folder yourself, or set `editor` in the settings.";
    let words = match line {
        Some(line) => services.home.environment.words(line),
        None => EDITORS
            .iter()
            .find(|name| services.home.environment.which(name).is_some())
            .map(|name| vec![name.to_string()]),
    };
    let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
        return Err(Problem::blocked("No editor was found.", next_step));
    };
    Program::new(&services.home.environment, program).args(arguments).arg(folder).spawn_detached()
}

pub(super) fn edited(mut patch: Patch, files: Vec<EditedFile>) -> Result<Patch> {
    for file in files {
        let path = checked_path(&file.path)?;
        let before: Option<Blob> = serde_json::from_str(&file.base).map_err(|_| {
            Problem::usage(
                format!("The edit of {path} does not say what it was made on."),
                "Open the file again.",
            )
        })?;
        let after = file.text.map(|text| code::from_editor(before.as_ref(), &text));
        patch.retain(|edit| edit.path != path);
        if before != after {
            patch.push(FileEdit { path, before, after });
        }
    }
    Ok(patch)
}

fn checked_path(path: &str) -> Result<String> {
    let path = path.trim().trim_start_matches("./");
    match crate::model::is_safe_path(path) {
        true => Ok(path.to_owned()),
        false => Err(Problem::usage(
            format!("{path:?} is not a path in the repository."),
            "Give one like src/cart.ts.",
        )),
    }
}

//! Making a fix by hand: in the window's editor, in the person's own, or with a commit that they pushed.

use super::App;
use super::board::{Board, Item};
use super::decisions::check_decidable;
use super::round::Layers;
use super::wire::{
    Browse, Decide, EditedFile, EditorFile, NewFix, OnItem, OnPull, ReadFile, SaveFix, WorkTree,
};
use crate::model::{
    Blob, Branch, CommitId, Decision, FileEdit, Fix, History, Log, OpenTree, Patch, Problem, Result,
};
use crate::platform;
use crate::process::Program;
use crate::rules::code::{self, Anchor};

const MAX_EDITOR_BYTES: usize = 5 << 20;
/// Tried in this order when no editor is set. The last opens the folder in the file manager.
const EDITORS: [&str; 6] = ["code", "codium", "zed", "subl", "idea", platform::FOLDER_OPENER];

impl App {
    pub async fn browse(&self, request: OnPull) -> Result<Browse> {
        let (repo, branch) = self.branch(&self.board(&request.pull)?, &Log::unheard()).await?;
        let history = repo.history()?;
        Ok(Browse { paths: history.files(&branch.head), commits: history.commits(&branch) })
    }

    pub async fn read_file(&self, request: ReadFile) -> Result<EditorFile> {
        let board = self.board(&request.pull)?;
        let item = board.item(&request.id)?;
        let (repo, branch) = self.branch(&board, &Log::unheard()).await?;
        let history = repo.history()?;
        let path = checked_path(&request.path)?;
        let layers = Layers::under(&board, item, &branch, &history);
        let base = layers.base(&path);
        let file =
            layers.own.iter().find(|edit| edit.path == path).map_or(base.clone(), |edit| edit.after.clone());
        let text = match &file {
            Some(file) => {
                code::to_editor(file).filter(|_| file.bytes.len() <= MAX_EDITOR_BYTES).ok_or_else(|| {
                    let cause =
                        format!("{path} is not UTF-8 text of at most 5 MB, so this editor could damage it.");
                    Problem::blocked(cause, "Open the work tree in your own editor.")
                })?
            }
            None => String::new(),
        };
        let anchored =
            item.feedback.place.as_ref().and_then(|place| match code::locate(place, &branch, &history) {
                Anchor::At { path, lines } => Some((path, lines?)),
                Anchor::Changed { path, near } => Some((path, near)),
                Anchor::Ambiguous { path, candidates } => Some((path, *candidates.first()?)),
                Anchor::Unknown { path } => Some((path, place.best_lines()?)),
                Anchor::FileGone => None,
            });
        let at_head =
            history.file(&branch.head, &path).as_ref().and_then(code::to_editor).unwrap_or_default();
        let marked =
            anchored.filter(|(own, _)| *own == path).map(|(_, lines)| code::carried(&at_head, &text, lines));
        let base = serde_json::to_string(&base).unwrap_or_default();
        Ok(EditorFile { path, text, base, marked, is_new: file.is_none() })
    }

    pub async fn save_fix(&self, request: SaveFix) -> Result<()> {
        let board = self.board(&request.pull)?;
        let item = board.item(&request.id)?;
        check_decidable(&board, item, Decision::Implement)?;
        // The editor cannot know yet whether the branch holds the old fix, so a new one could clash with it.
        if board.run.as_ref().is_some_and(|run| run.has_begun(item.id())) {
            let cause = format!("Publishing has begun for “{}”, so its fix stands.", item.feedback.title);
            return Err(Problem::blocked(cause, "Let that run finish, or resume it."));
        }
        let (repo, branch) = self.branch(&board, &Log::unheard()).await?;
        let fix = match request.fix {
            NewFix::Proposal => None,
            NewFix::Edit { files } => {
                let own = Layers::under(&board, item, &branch, &repo.history()?).own;
                Some(Fix::Edit { patch: changing(edited(own, files)?)? })
            }
            NewFix::WorkTree => {
                let open = item.work.work_tree.as_ref().ok_or_else(|| {
                    Problem::blocked("No work tree is open for this item.", "Open it in your editor first.")
                })?;
                Some(Fix::Edit {
                    patch: changing(repo.work_tree_changes(&tree_name(&board, item), &open.from).await?)?,
                })
            }
            NewFix::Pushed { commit } => Some(Fix::Pushed { commit: on_branch(&branch, &commit)? }),
            NewFix::Reword { message, .. } if message.trim().is_empty() => {
                return Err(Problem::usage("A commit message cannot be empty.", "Write the new message."));
            }
            NewFix::Reword { commit, message } => {
                Some(Fix::Reword { commit: on_branch(&branch, &commit)?, message })
            }
        };
        // The group shares one fix, so this one takes the place of any that a duplicate holds.
        let group = board.group(item);
        self.change_work(&board, &group, |member, work| {
            work.fix = fix.clone().filter(|_| member.id() == item.id());
            super::fixing::after_edit(&group, work);
        })?;
        let (pull, id, decision) = (request.pull, request.id, Decision::Implement);
        self.decide(Decide { pull, id, decision, reply: None, until: None, follow_up: None, alone: None })
            .await
    }

    pub async fn open_work_tree(&self, request: OnItem) -> Result<WorkTree> {
        let path = self.make_work_tree(&request).await?;
        let editor = self.config.settings(Some(&request.pull.repo))?.editor;
        let problem = self.start_editor(editor.as_deref(), &path).err();
        Ok(WorkTree { path: path.display().to_string(), problem })
    }

    /// A folder that holds the head, the round's earlier fixes and this item's own. An open one is kept as it is.
    pub async fn make_work_tree(&self, request: &OnItem) -> Result<std::path::PathBuf> {
        let board = self.board(&request.pull)?;
        let item = board.item(&request.id)?;
        if let Some(open) = item.work.work_tree.as_ref().filter(|open| open.path.is_dir()) {
            return Ok(open.path.clone());
        }
        let (repo, branch) = self.branch(&board, &Log::unheard()).await?;
        let history = repo.history()?;
        let layers = Layers::under(&board, item, &branch, &history);
        let _lock = self.lock_fetch(board.key(), &Log::unheard()).await?;
        let name = tree_name(&board, item);
        let (path, from) = repo.open_work_tree(&name, &branch.head, &layers.earlier(), &layers.own).await?;
        let open = OpenTree { path: path.clone(), from };
        self.change_work(&board, &[item], |_, work| work.work_tree = Some(open.clone()))?;
        self.changed();
        Ok(path)
    }

    /// Removes the work trees of published fixes, unless they were edited after their changes were taken.
    pub(super) async fn close_work_trees(&self, board: &Board, repo: &crate::git::Repo, published: &[&Item]) {
        for item in published {
            let (Some(open), Some(Fix::Edit { patch })) = (&item.work.work_tree, &item.work.fix) else {
                continue;
            };
            let name = tree_name(board, item);
            if repo.work_tree_changes(&name, &open.from).await.is_ok_and(|now| &now == patch) {
                repo.remove_work_tree(&name).await.ok();
            }
        }
    }

    fn start_editor(&self, line: Option<&str>, folder: &std::path::Path) -> Result<()> {
        let next_step = "Open the folder yourself, or set `editor` in the settings.";
        let words = match line {
            Some(line) => self.environment.words(line),
            None => EDITORS
                .iter()
                .find(|name| self.environment.which(name).is_some())
                .map(|name| vec![name.to_string()]),
        };
        let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
            return Err(Problem::blocked("No editor was found.", next_step));
        };
        Program::new(&self.environment, program).args(arguments).arg(folder).spawn_detached()
    }
}

fn tree_name(board: &Board, item: &Item) -> String {
    format!("{}-{}", board.key().number, item.work_key())
}

fn edited(mut patch: Patch, files: Vec<EditedFile>) -> Result<Patch> {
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

fn changing(patch: Patch) -> Result<Patch> {
    match patch.is_empty() {
        true => Err(Problem::usage(
            "Nothing has changed, so there is no fix to keep.",
            "Make the change, then save it.",
        )),
        false => Ok(patch),
    }
}

fn checked_path(path: &str) -> Result<String> {
    let path = path.trim().trim_start_matches("./");
    match code::is_safe_path(path) {
        true => Ok(path.to_owned()),
        false => Err(Problem::usage(
            format!("{path:?} is not a path in the repository."),
            "Give one like src/cart.ts.",
        )),
    }
}

/// Takes a hash of any length that names exactly one of the pull request's commits.
fn on_branch(branch: &Branch, commit: &CommitId) -> Result<CommitId> {
    let prefix = commit.as_str().trim().to_lowercase();
    let named: Vec<&CommitId> = branch.commits.iter().filter(|id| id.as_str().starts_with(&prefix)).collect();
    match named[..] {
        [only] if prefix.len() >= 4 => Ok(only.clone()),
        _ => Err(Problem::blocked(
            format!("{commit} is not a commit of this pull request on the remote."),
            "Push it, sync, and choose it again.",
        )),
    }
}

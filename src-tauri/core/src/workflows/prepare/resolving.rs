//! Resolving a conflict with the base: by a choice, in either editor, or by the agent.

use std::path::PathBuf;

use serde::Deserialize;

use crate::agent::material::goal;
use crate::agent::{Access, cut, fill, is_hidden, last_json, quote};
use crate::board::{Board, Item};
use crate::git::Repo;
use crate::git::objects::Objects;
use crate::log::Log;
use crate::model::{
    Blob, CommitId, Conflict, ConflictKind, Contents, FileEdit, OpenTree, Patch, Phase, Problem, Resolution,
    Result, Way, and_list, one_line,
};
use crate::rules::code;
use crate::rules::update::{describe, is_lock_file};
use crate::services::Services;
use crate::services::agents::Job;
use crate::services::clones::conflict_tree_name;
use crate::trace::OrLog;
use crate::wire::{Guide, NewFix, OnItem, Resolve};

const PROMPT: &str = include_str!("../../../prompts/resolve.md");
const MAX_SUMMARY_BYTES: usize = 1500;

/// One conflict, with a clone that holds its sides.
struct Open<'a> {
    board: &'a Board,
    repo: &'a Repo,
    item: &'a Item,
    conflict: &'a Conflict,
    contents: Contents,
}

/// Stores the resolution, and decides Implement.
pub async fn save_resolution(services: &Services, at: OnItem, fix: NewFix) -> Result<()> {
    let (board, repo) = services.boards.with_conflicts(&at.pull).await?;
    let open = Open::new(&board, &repo, &at)?;
    let resolution = match fix {
        NewFix::Resolve { version: Some(version), .. } if version != open.conflict.version() => {
            let cause = format!("A side of {} has changed since it was shown.", open.conflict.path);
            return Err(Problem::blocked(cause, "Look at the conflict as it is now, and resolve that."));
        }
        NewFix::Resolve { way, .. } => open.chosen(way)?,
        NewFix::WorkTree => open.taken(services).await?,
        _ => {
            let next_step =
                "Choose a side or edit the file. In a terminal, use --resolve, or --open and --take.";
            return Err(Problem::usage(
                "A conflict takes a resolution, and no other kind of fix.",
                next_step,
            ));
        }
    };
    open.store(services, resolution)?;
    services.boards.implement(board.key(), &at.id).await
}

/// The resolution that a patch makes of the file with its markers, or of my side of it. Nothing is stored.
pub(super) async fn from_patch(
    services: &Services,
    board: &Board,
    item: &Item,
    text: &str,
    summary: &str,
) -> Result<Resolution> {
    let (board, repo) = services.boards.with_conflicts(board.key()).await?;
    let open = Open::new(&board, &repo, &OnItem { pull: board.key().clone(), id: item.id().clone() })?;
    let Open { conflict, contents, .. } = &open;
    if conflict.kind != ConflictKind::Text {
        return Err(Problem {
            next_step: "Tell the author which side to take.".to_owned(),
            ..open.needs_choice()
        });
    }
    let again = |problem| Problem {
        next_step: "Make the patch against the file with its markers, and change only the conflicts."
            .to_owned(),
        ..problem
    };
    let marked = open.as_patch(contents.unresolved(conflict.kind));
    let patch = repo.read_patch(text, &board.conflict(item.id())?.0.mine, &marked).await.map_err(again)?;
    let resolution = open.of_patch(conflict, contents, patch).map_err(again)?;
    if resolution.dropped(conflict, contents).is_some() {
        let cause = format!("The patch drops a change to {} that did not conflict.", conflict.path);
        return Err(again(Problem::blocked(cause, "")));
    }
    Ok(Resolution { agent_summary: Some(summary.to_owned()), ..resolution })
}

/// Stores a resolution that the person has accepted, and decides Implement.
pub(super) async fn accept(services: &Services, at: OnItem, resolution: Resolution) -> Result<()> {
    let (board, repo) = services.boards.with_conflicts(&at.pull).await?;
    Open::new(&board, &repo, &at)?.store(services, resolution)?;
    services.boards.implement(board.key(), &at.id).await
}

/// A folder that holds git's own merge, with this file as far as it is resolved. It comes with a notice, if there is one.
pub async fn open_conflict(
    services: &Services,
    at: &OnItem,
) -> Result<(PathBuf, Vec<String>, Option<Problem>)> {
    let (board, repo) = services.boards.with_conflicts(&at.pull).await?;
    let open = Open::new(&board, &repo, at)?;
    let (item, conflict) = (open.item, open.conflict);
    let (mine, merged, own) = open.layers()?;
    let name = conflict_tree_name(&board, item, conflict);
    let _lock = services.clones.lock_fetch(board.key(), &Log::silent()).await?;
    let (path, from) = repo.open_work_tree(&name, &mine, &merged, &own).await?;
    let earlier = item.work.work_tree.as_ref().filter(|tree| tree.path.is_dir());
    let mut notice = None;
    if earlier.is_none_or(|tree| tree.path != path) {
        if let Some(tree) = earlier
            && !services.clones.close_conflict_tree(&board, &repo, item).await
        {
            let cause = format!(
                "A side has changed, so this is a new work tree. Your edits stay in {}.",
                tree.path.display()
            );
            notice = Some(Problem::blocked(cause, "Bring over what you need, and remove that folder."));
        }
        let agreed = Some(repo.work_tree_changes(&name, &from).await?).filter(|now| *now == own);
        let tree = OpenTree { path: path.clone(), from, agreed, conflict: Some(conflict.clone()) };
        services.boards.change_work(&board, &[item], |_, work| work.work_tree = Some(tree.clone()))?;
        services.jobs.pull_changed(board.key());
    }
    Ok((path, vec![conflict.path.clone()], notice))
}

/// Keeps what the agent makes of the file. The conflict goes on waiting, for the person to read that and accept it.
pub async fn resolve_with_agent(services: &Services, request: Guide) -> Result<()> {
    let at = OnItem { pull: request.pull, id: request.id };
    let (board, repo) = services.boards.with_conflicts(&at.pull).await?;
    let open = Open::new(&board, &repo, &at)?;
    let (conflict, base) = (open.conflict, board.work.live_base(&board.pull));
    if conflict.kind != ConflictKind::Text || is_hidden(&conflict.path) {
        let cause = format!(
            "The agent may not resolve {}: it merges only text, and none that configures agents.",
            conflict.path
        );
        return Err(Problem::blocked(cause, "Resolve it yourself."));
    }
    let (mine, merged, _) = open.layers()?;
    let own = open.as_patch(open.contents.unresolved(conflict.kind));
    let guidance = request.guidance.map(|text| format!("## From the author: guidance\n\n{text}"));
    let about = quote("conflict", &describe(conflict, base));
    let values =
        [("goal", &*goal(&board.pull)), ("conflict", &about), ("guidance", &guidance.unwrap_or_default())];
    let prompt = fill(PROMPT, &values);

    let log = services.jobs.join_log(board.key());
    let step = log.begin(Phase::Fix, format!("The agent is resolving {}", conflict.path), Some(&at.id));
    let job = Job {
        board: &board,
        repo: &repo,
        head: &mine,
        base: &merged,
        own: &own,
        access: Access::Edit,
        step: &step,
    };
    let run = services.agents.run(job, async |talk| Ok((talk.ask(&prompt).await?, talk.changes(&[]).await?)));
    let made = run.await.and_then(|(reply, patch)| {
        #[derive(Deserialize)]
        struct Answer {
            summary: String,
        }
        // The file counts, whatever the agent says that it did.
        let resolution = open.of_patch(conflict, &open.contents, patch).map_err(|problem| {
            let cause = format!("The agent's resolution was discarded. {}", problem.cause);
            Problem::blocked(cause, "Try again, or resolve it yourself.")
        })?;
        let said = last_json::<Answer>(&reply).map_or(reply, |answer| answer.summary);
        Ok(Resolution { agent_summary: Some(one_line(&cut(said.trim(), MAX_SUMMARY_BYTES))), ..resolution })
    });
    let resolution = step.end(made)?;

    let now = services.boards.load(board.key())?;
    if now.work.resolutions.get(&at.id) != board.work.resolutions.get(&at.id) {
        let cause = "You resolved the conflict while the agent was at work, and yours is kept.";
        return Err(Problem::blocked(cause, "Ask the agent again if you want its resolution."));
    }
    // An earlier decision must not send code that nobody has read.
    if now.item(&at.id)?.analysis().is_some_and(|file| file.decided.is_some()) {
        services.home.analyses()?.reset(now.key(), &at.id)?;
    }
    open.store(services, resolution)
}

impl<'a> Open<'a> {
    fn new(board: &'a Board, repo: &'a Repo, at: &OnItem) -> Result<Self> {
        let (item, (_, conflict)) = (board.item(&at.id)?, board.conflict(&at.id)?);
        if board.run.as_ref().is_some_and(|run| run.has_begun(&at.id)) {
            let cause =
                format!("Publishing has begun for “{}”, so its resolution stands.", item.feedback.title);
            return Err(Problem::blocked(cause, "Let that run finish, or resume it."));
        }
        Ok(Self {
            board,
            repo,
            item,
            conflict,
            contents: Objects::open(repo.bare())?.whole_contents(conflict)?,
        })
    }

    fn chosen(&self, way: Resolve) -> Result<Resolution> {
        let Self { conflict, contents, .. } = self;
        let merge = contents.three_way().filter(|_| conflict.kind == ConflictKind::Text);
        let file = match (way, merge) {
            (Resolve::Mine, _) => return Resolution::of_side(conflict, contents, true),
            (Resolve::Theirs, _) => return Resolution::of_side(conflict, contents, false),
            (Resolve::Setup, _) => return self.by_setup(),
            (Resolve::Both, Some(merge)) => contents.file(merge.both()),
            (Resolve::Text { text }, Some(_)) => code::from_editor(self.start().as_ref(), &text),
            (Resolve::Both | Resolve::Text { .. }, None) => return Err(self.needs_choice()),
        };
        Resolution::edited(conflict, contents, Some(file))
    }

    fn by_setup(&self) -> Result<Resolution> {
        let conflict = self.conflict;
        if !is_lock_file(&conflict.path)
            || !matches!(conflict.kind, ConflictKind::Text | ConflictKind::Binary)
        {
            let cause = format!("{} is not a lock file that both sides changed.", conflict.path);
            return Err(Problem::usage(cause, "Choose a side, or edit it."));
        }
        if self.board.settings.setup.as_deref().is_none_or(|line| line.trim().is_empty()) {
            let next_step = "Set `setup` to the command that writes the lock file, such as `npm install`.";
            return Err(Problem::blocked("This repository has no setup command.", next_step));
        }
        Ok(Resolution::of(conflict, Way::Setup))
    }

    async fn taken(&self, services: &Services) -> Result<Resolution> {
        let Self { board, repo, item, .. } = self;
        let tree = item.work.work_tree.as_ref().and_then(|tree| Some((tree, tree.conflict.as_ref()?)));
        let (tree, then) = tree.ok_or_else(|| {
            Problem::blocked("No work tree is open for this item.", "Open it in your editor first.")
        })?;
        let patch = repo.work_tree_changes(&conflict_tree_name(board, item, then), &tree.from).await?;
        let resolution =
            self.of_patch(then, &Objects::open(repo.bare())?.whole_contents(then)?, patch.clone())?;
        let tree = OpenTree { agreed: Some(patch), ..tree.clone() };
        services.boards.change_work(board, &[item], |_, work| work.work_tree = Some(tree.clone()))?;
        Ok(resolution)
    }

    /// `patch` counts from a tree that holds my version of the file.
    fn of_patch(&self, conflict: &Conflict, contents: &Contents, patch: Patch) -> Result<Resolution> {
        let others = patch.iter().map(|edit| edit.path.clone()).filter(|path| *path != conflict.path);
        let others: Vec<String> = others.collect();
        if !others.is_empty() {
            let cause =
                format!("A resolution holds only {}, and {} changed too.", conflict.path, and_list(&others));
            return Err(Problem::blocked(
                cause,
                "Take those edits back, and make them as a change of your own.",
            ));
        }
        Resolution::edited(
            conflict,
            contents,
            code::file_after(&patch, &conflict.path, &|_| contents.mine.clone()),
        )
    }

    fn store(&self, services: &Services, resolution: Resolution) -> Result<()> {
        if services.boards.store_resolution(self.board.key(), self.repo, self.item.id(), resolution)? {
            return Ok(());
        }
        let cause = format!("A side has changed the resolved lines of {} meanwhile.", self.conflict.path);
        Err(Problem::blocked(
            cause,
            "Open the conflict again. What still fits of your resolution is in place.",
        ))
    }

    /// My side, what the merge changes in it, and the file as an editor starts with it.
    fn layers(&self) -> Result<(CommitId, Patch, Patch)> {
        if matches!(self.conflict.kind, ConflictKind::Renamed | ConflictKind::Submodule) {
            return Err(self.needs_choice());
        }
        let (objects, (found, _)) = (Objects::open(self.repo.bare())?, self.board.conflict(self.item.id())?);
        let mine = objects.tree_of(&found.mine)?;
        let merged = objects.merge_base_into(&found.base, &found.mine)?.or_log().map_or(mine, |it| it.tree);
        Ok((found.mine.clone(), objects.patch(mine, merged)?, self.as_patch(self.start())))
    }

    fn start(&self) -> Option<Blob> {
        self.contents.editable(self.conflict, self.board.work.resolutions.get(self.item.id())).0
    }

    fn as_patch(&self, after: Option<Blob>) -> Patch {
        let edit = FileEdit { path: self.conflict.path.clone(), before: self.contents.mine.clone(), after };
        Vec::from_iter(Some(edit).filter(|edit| edit.before != edit.after))
    }

    fn needs_choice(&self) -> Problem {
        let cause = format!("The conflict in {} is not one of lines.", self.conflict.path);
        Problem::usage(cause, "Choose a side. In a terminal, use --resolve mine or --resolve theirs.")
    }
}

//! `redress fix`: gives items a fix that the person made, or has the agent write one.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use redress_core::app::read_text;
use redress_core::model::{Problem, PullKey, Result};
use redress_core::wire::{
    AddChange, DirectAgent, Direction, Guide, NewFix, OnItem, RelatedItem, Relation, SaveFix, ShowCode,
};

use super::show::add_agent_report;
use super::{conflict, link};
use crate::context::here;
use crate::output::{tell, tell_problem};
use crate::page::{Page, YELLOW, word};
use crate::{Context, ItemName, Report};

const BY_HAND: [&str; 13] = [
    "resolve",
    "undo",
    "open",
    "take",
    "suggestion",
    "commit",
    "reword",
    "keep",
    "patch",
    "from_checkout",
    "same_as",
    "join",
    "summary",
];
const BY_AGENT: [&str; 4] = ["agent", "revise", "retry", "keep"];

#[derive(Args)]
#[command(group(ArgGroup::new("way")))]
#[command(group(ArgGroup::new("any").args(BY_HAND).args(["agent", "revise", "retry"]).multiple(true).required(true)))]
pub struct Arguments {
    /// The pull request, and ids from `redress list`. Several items get one fix
    #[arg(value_name = "[PR] ID", required_unless_present = "new")]
    words: Vec<String>,
    /// Add a change of your own, which no comment asked for
    #[arg(long, requires = "way", conflicts_with_all = ["take", "suggestion", "undo", "same_as", "join", "resolve"], conflicts_with_all = BY_AGENT)]
    new: bool,
    /// What you did, in one line: the reply and the commit's text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "undo", conflicts_with_all = BY_AGENT)]
    summary: Option<String>,
    /// Take your clone's uncommitted edits and unpushed commits, except what other fixes have taken
    #[arg(long, group = "way")]
    from_checkout: bool,
    /// Take this patch, or with - the one on standard input
    #[arg(long, group = "way", value_name = "FILE")]
    patch: Option<PathBuf>,
    /// Use the fix of this other item
    #[arg(long, group = "way", value_name = "ID")]
    same_as: Option<String>,
    /// Make one fix of the item's and this other item's, and open it to settle where they overlap
    #[arg(long, group = "way", value_name = "ID")]
    join: Option<String>,
    /// Make a work tree for the item, open it in your editor, and print its path
    #[arg(long, group = "way")]
    open: bool,
    /// Take what you changed in that work tree as the fix
    #[arg(long, group = "way")]
    take: bool,
    /// Resolve a conflict with the base: take one side or both, or for a lock file the base's and run `setup`
    #[arg(long, group = "way", value_name = "SIDE", conflicts_with_all = ["summary", "message"])]
    resolve: Option<conflict::Side>,
    /// Go back to the reviewer's suggestion
    #[arg(long, group = "way")]
    suggestion: bool,
    /// Bring back the fix that the current one replaced
    #[arg(long, group = "way")]
    undo: bool,
    /// A commit that you pushed holds the fix: a hash, or a revision such as HEAD~1
    #[arg(long, group = "way", value_name = "REV")]
    commit: Option<String>,
    /// Give this commit a new message
    #[arg(long, group = "way", value_name = "REV", requires = "message")]
    reword: Option<String>,
    /// The new message
    #[arg(long, value_name = "TEXT", requires = "reword", conflicts_with_all = ["undo", "open", "take", "suggestion", "commit", "patch", "from_checkout", "same_as", "join"], conflicts_with_all = BY_AGENT)]
    message: Option<String>,
    /// Have the agent write the fix now
    #[arg(long, group = "way")]
    agent: bool,
    /// Have the agent change the fix as this remark says
    #[arg(long, group = "way", value_name = "TEXT", allow_hyphen_values = true)]
    revise: Option<String>,
    /// Have the agent try again what it failed at
    #[arg(long, group = "way")]
    retry: bool,
    /// Give up a revision, and keep the fix as it was
    #[arg(long, group = "way")]
    keep: bool,
    /// What the agent should know. It is kept for the item, and "" removes it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = BY_HAND)]
    guidance: Option<String>,
    /// The steps that the agent should take, in place of the analysis's plan
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = BY_HAND)]
    plan: Option<String>,
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    if arguments.new {
        return add_change(arguments, context).await;
    }
    let name = ItemName { words: arguments.words.clone() };
    let direction = (arguments.revise.clone().map(|remark| Direction::Revise { remark }))
        .or(arguments.agent.then_some(Direction::Write))
        .or(arguments.retry.then_some(Direction::Retry))
        .or(arguments.keep.then_some(Direction::Keep));
    if let Some(direction) = direction {
        let target = context.item(&name).await?;
        let OnItem { pull, id } = target.clone();
        if id.is_conflict() && arguments.agent {
            return conflict::by_agent(Guide { pull, id, guidance: arguments.guidance, plan: None }, context)
                .await;
        }
        context.app.guide(Guide { pull, id, guidance: arguments.guidance, plan: arguments.plan }).await?;
        return direct(target, direction, context).await;
    }
    if let Some(side) = arguments.resolve {
        return context.for_each(&name, async |target| conflict::choose(target, side, context).await).await;
    }
    if arguments.undo {
        let target = context.item(&name).await?;
        save(std::slice::from_ref(&target), NewFix::Previous, None, context).await?;
        return show_fix(target, context).await;
    }
    let targets = context.items(&name).await?;
    let first = targets[0].clone();
    if arguments.open {
        if arguments.summary.is_some() {
            return Err(Problem::usage("--open stores no fix yet.", "Give --summary with --take."));
        }
        return open(first, context).await;
    }
    match way(&arguments, &first.pull, context).await? {
        Some(fix) => save(&targets, fix, arguments.summary, context).await?,
        // With only a summary, each item keeps the fix that it has.
        None => {
            for target in targets.chunks(1) {
                let own = NewFix::SameAs { item: target[0].id.clone() };
                save(target, own, arguments.summary.clone(), context).await?;
            }
        }
    }
    if arguments.join.is_some() { open(first, context).await } else { saved(&targets, context).await }
}

/// Absent where no option names a fix.
async fn way(arguments: &Arguments, pull: &PullKey, context: &Context) -> Result<Option<NewFix>> {
    let revision = arguments.commit.as_ref().or(arguments.reword.as_ref());
    if revision.is_some() || arguments.from_checkout || arguments.patch.is_some() {
        // The person may have pushed or pulled since the last sync.
        context.refresh(pull, true).await?;
    }
    Ok(Some(if let Some(revision) = revision {
        let commit = context.app.commit_named(pull, revision, &here()).await?;
        match arguments.message.clone() {
            Some(message) => NewFix::Reword { commit, message },
            None => NewFix::Pushed { commit },
        }
    } else if let Some(file) = &arguments.patch {
        NewFix::Patch { text: read_patch(file)? }
    } else if let Some(id) = &arguments.same_as {
        NewFix::SameAs { item: context.whole_id(pull, id)? }
    } else if let Some(id) = &arguments.join {
        NewFix::JoinedWith { item: context.whole_id(pull, id)? }
    } else if arguments.from_checkout {
        NewFix::Checkout { hunks: None, clone: link::offer(pull, context).await? }
    } else if arguments.take {
        NewFix::WorkTree
    } else if arguments.suggestion {
        NewFix::Proposal
    } else {
        return Ok(None);
    }))
}

fn read_patch(file: &Path) -> Result<String> {
    if file == Path::new("-") {
        return read_text("The patch", std::io::stdin());
    }
    read_text(&file.to_string_lossy(), File::open(file).map_err(|error| Problem::io("read", file, &error))?)
}

async fn save(targets: &[OnItem], fix: NewFix, summary: Option<String>, context: &Context) -> Result<()> {
    let (OnItem { pull, id }, also) = (targets[0].clone(), targets[1..].iter().map(|it| it.id.clone()));
    let request = SaveFix { pull, id, fix, also: Some(also.collect()), summary, read: None };
    context.progress.during("Keep the fix", context.app.save_fix(request)).await.map(drop)
}

async fn add_change(arguments: Arguments, context: &Context) -> Result<Report> {
    if arguments.words.len() > 1 {
        return Err(Problem::usage("A new change has no id yet.", "Give only the pull request with --new."));
    }
    let pull = context.select_synced(arguments.words.first().map(String::as_str)).await?.pull;
    let fix = way(&arguments, &pull, context).await?;
    let request = AddChange { pull: pull.clone(), summary: arguments.summary, fix };
    let id = context.progress.during("Add the change", context.app.add_change(request)).await?;
    let target = OnItem { pull, id };
    if !arguments.open {
        return saved(&[target], context).await;
    }
    tell(&Page::of(format!("The change is {}.", target.id)));
    Ok(open(target.clone(), context).await?.with("item", context.listed(&target)?))
}

/// Shows what was taken, and the other items that it bears on.
async fn saved(targets: &[OnItem], context: &Context) -> Result<Report> {
    let OnItem { pull, id } = targets[0].clone();
    if id.is_conflict() {
        return conflict::resolved(targets[0].clone(), context).await;
    }
    let code = context.app.item_code(ShowCode { pull, id: id.clone(), context: 0, known_diff: None }).await?;
    let mut page = Page::default();
    targets.iter().for_each(|target| page.line(format!("{}: implement", target.id)));
    code.fix.iter().for_each(|fix| page.diff(&fix.diff));
    for RelatedItem { id: other, title, relation } in &code.related {
        let text = match relation {
            Relation::Covers => format!(
                "It also changes the lines of “{title}”. To answer that too: redress fix {other} --same-as {id}"
            ),
            Relation::Overlaps => format!(
                "It overlaps the fix of “{title}”. To keep only this one: redress decide {other} reset\n\
                 To edit both into one: redress fix {id} --join {other}"
            ),
            Relation::Shares | Relation::CoveredBy => continue,
        };
        page.add(YELLOW, "", text);
    }
    let ids = Vec::from_iter(targets.iter().map(|target| &target.id));
    let report = Report::new(page).with("item", context.listed(&targets[0])?).with("ids", ids);
    Ok(report.with("fix", code.fix).with("related", code.related))
}

async fn direct(target: OnItem, direction: Direction, context: &Context) -> Result<Report> {
    let OnItem { pull, id } = target.clone();
    context.app.direct_agent(DirectAgent { pull, id, direction }).await?;
    context.app.finish_task(&target).await?;
    show_fix(target, context).await
}

async fn show_fix(target: OnItem, context: &Context) -> Result<Report> {
    let OnItem { pull, id } = target.clone();
    let fix = context.app.item_code(ShowCode { pull, id, context: 0, known_diff: None }).await?.fix;
    let view = context.app.item(target.clone()).await?;
    let mut page =
        Page::of(format!("{}: {}", target.id, view.row.decision.map_or("undecided".to_owned(), word)));
    fix.iter().for_each(|fix| page.diff(&fix.diff));
    add_agent_report(&mut page, &view);
    Ok(Report::new(page).with("item", context.listed(&target)?).with("fix", fix).with("agent", view.agent))
}

async fn open(target: OnItem, context: &Context) -> Result<Report> {
    let tree = context.progress.during("Make the work tree", context.app.open_work_tree(target)).await?;
    tree.problem.iter().for_each(|problem| tell_problem("warning", problem));
    tree.conflicts.iter().for_each(|path| tell(&Page::of(format!("Conflict to settle: {path}"))));
    Ok(Report::of(&tree.path).with("path", tree.path).with("conflicts", tree.conflicts))
}

//! `redress merge` and `redress ready`: show what would go out, confirm it, and send it.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use redress_core::model::{MergeMessage, MergeMethod, Problem, PullKey, Result, and_list, count};
use redress_core::wire::{
    Blocker, ConfirmMerge, MarkReady, MergeChoice, MergeView, OnPull, RunStatus, RunView,
};

use super::status::add_obstacles;
use crate::output::tell;
use crate::{Context, Page, Report, prompt};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// How to merge. By default it is your usual method in that repository
    #[arg(long, value_name = "M", value_parser = methods())]
    method: Option<MergeMethod>,
    /// The commit's message, in place of the one that GitHub proposes
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// Leave the merge to Redress's window or tray, which sends it once nothing blocks this head
    #[arg(long)]
    when_ready: bool,
    /// Call off a merge that waits
    #[arg(long, conflicts_with_all = ["method", "message", "when_ready", "dry_run"])]
    cancel: bool,
    /// Show what would go out, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Confirm it
    #[arg(long, short)]
    yes: bool,
}

#[derive(Args)]
pub struct Ready {
    #[arg(value_name = "PR")]
    pull: Option<String>,
    /// Confirm it
    #[arg(long, short)]
    yes: bool,
}

fn methods() -> impl TypedValueParser<Value = MergeMethod> {
    let named =
        |name: String| MergeMethod::ALL.into_iter().find(|it| it.name() == name).ok_or("no such method");
    PossibleValuesParser::new(MergeMethod::ALL.map(MergeMethod::name)).try_map(named)
}

pub async fn run(arguments: Arguments, context: &Context) -> Result<Report> {
    let (app, named) = (&context.app, arguments.pull.as_deref());
    let mut pull = context.select(named).await?.pull;
    if arguments.cancel {
        app.cancel_merge(OnPull { pull: pull.clone() }).await?;
        return Ok(Report::of(format!("No merge of {} waits.", pull.label())).with("pull", pull));
    }
    if !app.is_synced(&pull)? {
        pull = context.sync(&pull).await?.key;
    }
    if !arguments.dry_run
        && let Some(run) = finish_earlier(&pull, context).await?
    {
        return Ok(ended(run));
    }
    let reading = app.preview_merge(OnPull { pull });
    let view = context.progress.during("Read the pull request", reading).await?;
    let choice = choose(&view, arguments.method)?;
    let message = arguments.message.as_deref().map(str::trim).map(|text| {
        let (title, body) = text.split_once('\n').unwrap_or((text, ""));
        MergeMessage { title: title.trim().to_owned(), body: body.trim().to_owned() }
    });
    let page = preview(&view, choice, message.as_ref().or(choice.message.as_ref()));
    context.output.show(&page);
    let shown = |report: Report| {
        report.with("pull", &view.pull).with("merge", &view).with("blockers", &choice.blockers)
    };

    let waits = arguments.when_ready && choice.can_wait;
    if !waits && !choice.blockers.is_empty() {
        let refusal = Blocker::refusal(&view.pull.label(), &choice.blockers);
        return Ok(shown(Report::new(Page::default())).failing([refusal], false));
    }
    let question = if waits { "Merge it when it is ready?" } else { "Merge it?" };
    if arguments.dry_run || !confirm(question, arguments.yes, &page, context).await? {
        return Ok(shown(Report::of("Nothing was sent.")));
    }
    let request = ConfirmMerge {
        pull: view.pull.clone(),
        fingerprint: choice.fingerprint.clone(),
        message,
        keep_base: Vec::new(),
    };
    if waits {
        app.merge_when_ready(request).await?;
        let text = "The merge waits for this head. It is sent only while Redress's window or tray runs.";
        return Ok(shown(Report::of(text)).with("is_waiting", true));
    }
    Ok(shown(ended(app.merge(request).await?)))
}

pub async fn ready(arguments: Ready, context: &Context) -> Result<Report> {
    let pull = context.sync(&context.select(arguments.pull.as_deref()).await?.pull).await?;
    let page = Page::of(format!("Mark {} ready for review, at {}.", pull.label(), pull.head.short()));
    context.output.show(&page);
    if !confirm("Go on?", arguments.yes, &page, context).await? {
        return Ok(Report::of("Nothing was sent."));
    }
    Ok(ended(context.app.mark_ready(MarkReady { pull: pull.key, head: pull.head }).await?))
}

/// Settles a merge that was cut off. Answers with its run, unless that shows that there is still a merge to make.
async fn finish_earlier(pull: &PullKey, context: &Context) -> Result<Option<RunView>> {
    if !context.app.is_merge_interrupted(pull)? {
        return Ok(None);
    }
    tell(&Page::of("Looking at what became of the merge that was confirmed earlier."));
    let run = context.app.resume(OnPull { pull: pull.clone() }).await?;
    Ok(Some(run).filter(|run| run.about.status != RunStatus::Failed))
}

fn choose(view: &MergeView, method: Option<MergeMethod>) -> Result<&MergeChoice> {
    // Where no method is known, the one choice has the blocker that says why.
    let fits = |it: &&MergeChoice| {
        method.is_none() || it.method == method || it.method.is_none() && !view.uses_queue
    };
    view.choices.iter().find(fits).ok_or_else(|| {
        let base = &view.base_branch;
        if view.uses_queue {
            let cause = format!("{base} has a merge queue, which chooses the method.");
            return Problem::blocked(cause, "Leave out --method.");
        }
        let allowed: Vec<String> =
            view.choices.iter().filter_map(|it| Some(it.method?.name().to_owned())).collect();
        Problem::blocked(format!("{base} allows only {}.", and_list(&allowed)), "Choose another --method.")
    })
}

fn preview(view: &MergeView, choice: &MergeChoice, message: Option<&MergeMessage>) -> Page {
    let mut page = Page::default();
    page.heading(format!("{}  {}", view.pull.label(), view.title));
    let how = match choice.method {
        Some(method) => format!(", by {}", method.name()),
        None if view.uses_queue => ", through the merge queue".to_owned(),
        None => String::new(),
    };
    let commits = count(view.commits as usize, "commit");
    page.line(format!("{commits} up to {} into {}{how}", view.head.short(), view.base_branch));
    if let Some(MergeMessage { title, body }) = message {
        page.quote(format!("{title}\n\n{body}").trim_end());
    }
    for child in &view.retargets {
        page.line(format!("Then #{} gets {} as its base: {}", child.number, view.base_branch, child.title));
    }
    view.notes.iter().for_each(|note| page.line(note));
    add_obstacles(&mut page, "", &choice.blockers, &view.warnings);
    page
}

async fn confirm(question: &str, is_confirmed: bool, page: &Page, context: &Context) -> Result<bool> {
    if !is_confirmed {
        prompt::require_terminal("This needs your confirmation", "Add --yes to give it.")?;
        if !context.output.is_seen() {
            tell(page);
        }
        if !prompt::confirm(question).await? {
            return Ok(false);
        }
    }
    context.check_cancelled().map(|()| true)
}

fn ended(run: RunView) -> Report {
    let did_part = run.has_landed == Some(true);
    let report = Report::of(format!("{}: {}", run.about.pull.label(), run.about.summary));
    report.with("run", &run).failing(run.problems, did_part)
}

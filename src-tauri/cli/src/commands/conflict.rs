//! A conflict with the base, for `redress show` and `redress fix`.

use clap::ValueEnum;
use redress_core::model::{ConflictKind, Result};
use redress_core::wire::{ConflictView, Guide, NewFix, OnItem, Resolve, SaveFix};

use crate::page::{BOLD, DIM, PLAIN, Page, YELLOW};
use crate::{Context, Report};

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    Mine,
    Theirs,
    Both,
    Setup,
}

pub async fn choose(target: OnItem, side: Side, context: &Context) -> Result<Report> {
    let way = match side {
        Side::Mine => Resolve::Mine,
        Side::Theirs => Resolve::Theirs,
        Side::Both => Resolve::Both,
        Side::Setup => Resolve::Setup,
    };
    let (OnItem { pull, id }, fix) = (target.clone(), NewFix::Resolve { way, version: None });
    context.app.save_fix(SaveFix { pull, id, fix, also: None, summary: None, read: None }).await?;
    resolved(target, context).await
}

pub async fn by_agent(request: Guide, context: &Context) -> Result<Report> {
    let target = OnItem { pull: request.pull.clone(), id: request.id.clone() };
    context.progress.during("The agent is at work", context.app.resolve_with_agent(request)).await?;
    resolved(target, context).await
}

pub async fn resolved(target: OnItem, context: &Context) -> Result<Report> {
    let (view, item) = (context.app.conflict(target.clone()).await?, context.listed(&target)?);
    let is_decided = item.decision.is_some();
    let mut page = Page::of(format!("{}: {}", target.id, if is_decided { "implement" } else { "undecided" }));
    add_resolution(&mut page, &view);
    if !is_decided {
        page.line(format!("To accept it: redress decide {} {} implement", target.pull.label(), target.id));
    }
    Ok(Report::new(page).with("item", item).with("conflict", view))
}

pub fn add_sides(page: &mut Page, view: &ConflictView) {
    page.add(PLAIN, "    ", &view.about);
    for (name, side) in [("Mine", &view.mine), (&view.base_branch, &view.theirs)] {
        page.heading(format!("{name}, at {}", side.commit.short()));
        side.note.iter().for_each(|note| page.detail(note));
        for commit in &side.commits {
            page.add(PLAIN, "    ", format!("{} {} ({})", commit.id.short(), commit.subject, commit.author));
        }
    }
    if page.withholds(&view.path) {
        return;
    }
    for (number, hunk) in (1..).zip(&view.hunks) {
        page.heading(format!("Conflict {number} of {}", view.hunks.len()));
        for (name, lines) in [("mine", &hunk.mine), ("ancestor", &hunk.ancestor), ("theirs", &hunk.theirs)] {
            page.add(BOLD, "  ", name);
            lines.iter().for_each(|line| page.add(PLAIN, "    ", line));
        }
    }
    if view.is_outdated {
        page.add(YELLOW, "", "You resolved this, and a side has changed those lines since.");
    }
    add_resolution(page, view);
}

fn add_resolution(page: &mut Page, view: &ConflictView) {
    let Some(resolution) = &view.resolution else { return };
    page.heading(&resolution.summary);
    resolution.agent_summary.iter().for_each(|said| page.add(DIM, "    The agent says: ", said));
    page.diff(&resolution.diff);
    if !resolution.dropped.is_empty() {
        let which = match view.kind {
            ConflictKind::Renamed => "of the other side's",
            _ => "that did not conflict",
        };
        page.add(YELLOW, "", format!("It is held back, because it drops this change {which}:"));
        page.diff(&resolution.dropped);
    }
}

//! What each tool does, in the words of the commands that read the same things.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use redress_core::app::{ListedItem, ListedPull, Selector, may_hold_secrets};
use redress_core::log::locked;
use redress_core::model::{ItemId, Outcome, Problem, ProblemCode, PullKey, Result, count};
use redress_core::trace::OrLog;
use redress_core::wire::{OnItem, OnPull, Propose, Proposed, ShowCode, View};

use super::arguments::{ListFeedback, ProposeFix, ProposeReply, PullStatus, ShowItem};
use super::pages::{self, ABOUT_DATA, PAGE_BYTES, block};
use super::receipt;
use crate::commands::{decide, proposal, show, show_check, status};
use crate::context::here;
use crate::items::only_match;
use crate::{Context, Page};

/// A client gives up on a call after about a minute, so no part of one may take long.
const PATIENCE: Duration = Duration::from_secs(20);
/// What a list shows of each item.
const ENTRY_BYTES: usize = 3000;
const HEADING_BYTES: usize = 600;
const MAX_IDS: usize = 100;

/// Each item's request as the agent last read it, so that its proposal cannot pass for an answer to a later edit.
pub type Reads = Mutex<HashMap<(PullKey, ItemId), String>>;

pub struct Call {
    pub context: Context,
    /// The name of the client.
    pub source: String,
    pub reads: Arc<Reads>,
}

impl Call {
    pub async fn list_feedback(&self, ListFeedback { pr, cursor }: ListFeedback) -> Result<String> {
        let (selector, mut parts) = self.open(&pr, cursor.is_empty()).await?;
        let pull = self.listed(&selector)?;
        // A duplicate is answered with the first of its group.
        let is_open = |at: &usize| {
            let item = &pull.feedback[*at];
            let is_repeat = pull.feedback[..*at].iter().any(|it| item.duplicates.contains(&it.id));
            item.view == View::Waiting && !is_repeat
        };
        let waiting: Vec<usize> = (0..pull.feedback.len()).filter(is_open).collect();
        // The cursor is an item and no number, so that it keeps its place while the person decides others.
        let start = match cursor.trim() {
            "" => 0,
            id => {
                pull.feedback.iter().position(|item| item.id.as_str() == id).ok_or_else(pages::lost_place)?
            }
        };
        parts.extend([heading(&pull), format!("{} to answer.", count(waiting.len(), "item"))]);

        let (began, mut room) = (Instant::now(), PAGE_BYTES);
        for item in waiting.into_iter().filter(|at| *at >= start).map(|at| &pull.feedback[at]) {
            if room < ENTRY_BYTES || began.elapsed() > PATIENCE {
                parts.push(pages::more(item.id.as_str()));
                break;
            }
            let text = self.describe(&pull.key, item).await;
            let text = text.unwrap_or_else(|problem| format!("{}\n{problem}", item.title));
            let (quoted, rest) = block("item", &text, ENTRY_BYTES);
            let is_whole = rest.is_empty() && !item.id.is_conflict();
            let entry = format!(
                "Item {}\n{quoted}{}",
                item.id,
                if is_whole { "" } else { "\nshow_item has the rest." }
            );
            room = room.saturating_sub(entry.len());
            parts.push(entry);
        }
        Ok(parts.join("\n\n"))
    }

    pub async fn show_item(&self, ShowItem { pr, id, log, cursor }: ShowItem) -> Result<String> {
        let (selector, mut parts) = self.open(&pr, cursor.is_empty()).await?;
        let pull = self.listed(&selector.pull.into())?;
        let item = find(&pull, &id)?;
        let target = OnItem { pull: pull.key.clone(), id: item.id.clone() };
        let text = match log {
            true => show_check::log_page(&self.context.app.check_log(target).await?).render(false),
            false if item.id.is_conflict() => {
                let conflict = self.context.app.conflict(target).await?;
                // A resolution that is stored already has taken the place of the markers.
                let marked = conflict.text.filter(|_| conflict.resolution.is_none() && !conflict.is_outdated);
                let file = marked.filter(|_| !may_hold_secrets(&conflict.path)).map(|text| {
                    format!("\n{} with its markers, from the next line on:\n{text}", conflict.path)
                });
                self.describe(&pull.key, item).await? + &file.unwrap_or_default()
            }
            false => self.describe(&pull.key, item).await?,
        };
        parts.push(format!(
            "Item {}\n{}",
            item.id,
            pages::page(if log { "log" } else { "item" }, &text, &cursor)?
        ));
        Ok(parts.join("\n\n"))
    }

    pub async fn pull_status(&self, PullStatus { pr }: PullStatus) -> Result<String> {
        let (selector, mut parts) = self.open(&pr, true).await?;
        let pull = self.listed(&selector.pull.into())?;
        let mut page = Page::default();
        match self.context.app.board_row(OnPull { pull: pull.key.clone() }).await? {
            Some(row) => status::add_standing(&mut page, &row, ""),
            None => page.line("It is a local branch, which has no checks or reviews."),
        }
        for item in &pull.feedback {
            let mut states = Vec::from_iter(item.proposal.as_ref().map(proposal::words));
            if pull.pending_execution.contains(&item.id) {
                states.push(self.pending(&pull.key, item).await);
            }
            states.iter().for_each(|state| page.line(format!("{} “{}”: {state}", item.id, item.title)));
        }
        let text = page.render(false);
        let (quoted, rest) = block("status", &text, PAGE_BYTES);
        parts.extend([heading(&pull), quoted]);
        parts.extend((!rest.is_empty()).then(|| "list_feedback has the other items.".to_owned()));
        Ok(parts.join("\n\n"))
    }

    pub async fn propose_reply(
        &self,
        ProposeReply { pr, id, outcome, reply }: ProposeReply,
    ) -> Result<String> {
        let outcome = decide::read_outcome(&outcome).ok().flatten().ok_or_else(|| {
            let next_step =
                "Give decline, answer, ask, defer, done, rerun or implement. For a fix, call propose_fix.";
            Problem::usage(format!("{outcome:?} is not an outcome."), next_step)
        })?;
        self.propose(&pr, &[id], false, || Proposed::Reply { outcome, reply: reply.clone() }).await
    }

    pub async fn propose_fix(&self, ProposeFix { pr, ids, summary, patch }: ProposeFix) -> Result<String> {
        if ids.len() > MAX_IDS {
            return Err(Problem::usage(format!("One fix can answer {MAX_IDS} items."), "Name fewer."));
        }
        if patch.as_ref().is_some_and(|text| text.trim().is_empty()) {
            let next_step = "Give a unified diff, or leave `patch` out to propose the checkout's changes.";
            return Err(Problem::usage("The patch is empty.", next_step));
        }
        let what = || match patch.clone() {
            Some(text) => Proposed::Patch { summary: summary.clone(), text },
            None => Proposed::Checkout { summary: summary.clone(), dir: here() },
        };
        // Whatever the checkout has pulled since the last sync would pass for a change of the agent's.
        self.propose(&pr, &ids, patch.is_none(), what).await
    }

    async fn propose(
        &self,
        pr: &str,
        ids: &[String],
        syncs: bool,
        what: impl Fn() -> Proposed,
    ) -> Result<String> {
        let store = async |syncs| {
            let pull = self.listed(&self.open(pr, syncs).await?.0.pull.into())?;
            let mut items = Vec::new();
            for id in ids {
                let id = find(&pull, id)?.id.clone();
                let read = locked(&self.reads).get(&(pull.key.clone(), id.clone())).cloned();
                items.push((id, read));
            }
            let first = items.first().map(|(id, _)| OnItem { pull: pull.key.clone(), id: id.clone() });
            let receipt = self
                .context
                .app
                .propose(Propose { pull: pull.key, items, source: self.source.clone(), what: what() })
                .await?;
            Result::<_>::Ok((first, receipt))
        };
        // GitHub is asked only if need be, so that a proposal shows at once. The item or the head may be new.
        let (first, receipt) = match store(syncs).await {
            Err(problem)
                if !syncs && matches!(problem.code, ProblemCode::NotFound | ProblemCode::Blocked) =>
            {
                store(true).await?
            }
            stored => stored?,
        };
        let mut page = Page::for_agent();
        if let Some(target) = first {
            self.context.app.proposal(target).await?.inspect(|view| proposal::add(&mut page, view));
        }
        let (quoted, _) = block("proposal", &page.render(false), ENTRY_BYTES);
        Ok(format!("{}\n\n{quoted}", receipt::paragraphs(receipt).join("\n\n")))
    }

    /// Selects the pull request, and gives the opening of an answer about it. It is synced if it has never been.
    async fn open(&self, pr: &str, syncs: bool) -> Result<(Selector, Vec<String>)> {
        let (app, mut opening) = (&self.context.app, vec![ABOUT_DATA.to_owned()]);
        let selector = self.select(pr).await?;
        let key = selector.pull.clone();
        if !app.is_synced(&key)? {
            app.sync_pull(&key).await?;
        } else if syncs {
            let slow =
                || Problem::new(ProblemCode::Unreachable, "GitHub is slow to answer.", "Try again later.");
            if let Err(problem) =
                tokio::time::timeout(PATIENCE, app.sync_pull(&key)).await.unwrap_or_else(|_| Err(slow()))
            {
                opening.push(format!(
                    "This is from the last sync, and may be out of date.\n{}",
                    pages::refusal(&problem)
                ));
            }
        } else {
            return Ok((selector, opening));
        }
        // The forge's spelling of the name counts from now on.
        Ok((self.select(pr).await?, opening))
    }

    async fn select(&self, pr: &str) -> Result<Selector> {
        // For a command, `@` begins to follow the branch here, which is not for an agent to do.
        if !matches!(pr.trim(), "" | "@") {
            return self.context.select(Some(pr.trim())).await;
        }
        self.context.select(None).await.or_else(|problem| {
            let known = self
                .context
                .app
                .list(None, false)?
                .into_iter()
                .map(|pull| format!("\n{}  {}", pull.name, pull.title));
            let known = Some(String::from_iter(known)).filter(|it| !it.is_empty());
            let cause =
                problem.cause + &known.map(|it| format!("\nRedress knows these:{it}")).unwrap_or_default();
            Err(Problem::usage(cause, "Give `pr` as owner/repo#7, or as the pull request's URL."))
        })
    }

    fn listed(&self, selector: &Selector) -> Result<ListedPull> {
        let pull = self.context.app.list(Some(selector), true)?.pop();
        pull.ok_or_else(|| {
            Problem::usage("Redress knows no such pull request.", "Give `pr` as owner/repo#7.")
        })
    }

    /// How an item stands that is decided and not published.
    async fn pending(&self, pull: &PullKey, item: &ListedItem) -> String {
        let mut held = None;
        if item.outcome == Some(Outcome::Implement) && !item.id.is_conflict() {
            let request = ShowCode { pull: pull.clone(), id: item.id.clone(), context: 0, known_diff: None };
            held = self.context.app.item_code(request).await.or_log().and_then(|code| code.fix?.held);
        }
        match held {
            Some(held) => format!("decided, but its fix is held back. {}", held.problem.cause),
            None => "decided, and not published yet".to_owned(),
        }
    }

    async fn describe(&self, pull: &PullKey, item: &ListedItem) -> Result<String> {
        locked(&self.reads).insert((pull.clone(), item.id.clone()), item.request.clone());
        let target = OnItem { pull: pull.clone(), id: item.id.clone() };
        let read = show::read(target.clone(), &self.context).await?;
        Ok(show::describe_read(target, item, read, Page::for_agent(), &self.context)
            .await?
            .0
            .page
            .render(false))
    }
}

fn find<'a>(pull: &'a ListedPull, id: &str) -> Result<&'a ListedItem> {
    let next_step = "Take an id from list_feedback. A follow-up gives a thread a new one.";
    only_match(&pull.feedback, &pull.key, id)
        .map_err(|problem| Problem { next_step: next_step.to_owned(), ..problem })
}

fn heading(pull: &ListedPull) -> String {
    let head = pull.head_commit.as_ref().map(|head| format!("head {head}\n")).unwrap_or_default();
    let text = Page::of(format!("{}\n{head}{}", pull.name, pull.title)).render(false);
    block("pull request", &text, HEADING_BYTES).0
}

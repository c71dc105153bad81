//! Finding the items that a command's words name.

use redress_core::app::ListedItem;
use redress_core::board::{bare_number, matching_ids};
use redress_core::model::{ItemId, Problem, ProblemCode, PullKey, Result};

use redress_core::wire::OnItem;

use crate::context::here;
use crate::{Context, ItemName, Report};

const MOST_CANDIDATES: usize = 8;

impl Context {
    /// Never empty. Syncs first where the cache lacks the pull request or an item.
    pub async fn items(&self, name: &ItemName) -> Result<Vec<OnItem>> {
        let (pull, ids) = self.pull_and_ids(&name.words).await?;
        let key = self.select(pull).await?.pull;
        // An id that the cache lacks is looked for again after the sync, which reports any failure.
        let cached = self.resolve(&key, ids).ok();
        // What looks like a whole id may be that of a comment which is not synced yet, and not a shortened one.
        let is_sure = |items: &Vec<OnItem>| {
            ids.iter().all(|id| !id.contains('-') || items.iter().any(|item| item.id.as_str() == id.trim()))
        };
        let has_fallback = cached.is_some();
        if let Some(items) = cached.filter(is_sure)
            && self.app.is_synced(&key)?
        {
            return Ok(items);
        }
        self.refresh(&key, has_fallback).await?;
        // The forge's spelling of the name counts from now on.
        self.resolve(&self.select(pull).await?.pull, ids)
    }

    /// For a command that takes only one.
    pub async fn item(&self, name: &ItemName) -> Result<OnItem> {
        let [item] = self.items(name).await?.try_into().map_err(|_| no_items("more than one item"))?;
        Ok(item)
    }

    /// Runs `command` on each item, and goes on after one that fails.
    pub async fn for_each(
        &self,
        name: &ItemName,
        command: impl AsyncFn(OnItem) -> Result<Report>,
    ) -> Result<Report> {
        let items = self.items(name).await?;
        if let [only] = items.as_slice() {
            return command(only.clone()).await;
        }
        let (mut reports, mut problems) = (Vec::new(), Vec::new());
        for item in items {
            self.check_cancelled()?;
            let id = item.id.clone();
            match command(item).await {
                Ok(report) => reports.push(report),
                Err(problem) => {
                    problems.push(Problem { cause: format!("{id}: {}", problem.cause), ..problem })
                }
            }
        }
        let did_part = !reports.is_empty();
        Ok(Report::joined(reports).failing(problems, did_part))
    }

    /// The item as `list` gives it.
    pub fn listed(&self, item: &OnItem) -> Result<ListedItem> {
        let found = self.all_items(&item.pull)?.into_iter().find(|listed| listed.id == item.id);
        found.ok_or_else(|| not_found(&item.pull, item.id.as_str()))
    }

    pub fn whole_id(&self, pull: &PullKey, typed: &str) -> Result<ItemId> {
        let listed = self.all_items(pull)?;
        Ok(only_match(&listed, pull, typed)?.id.clone())
    }

    fn all_items(&self, pull: &PullKey) -> Result<Vec<ListedItem>> {
        let pulls = self.app.list(Some(&pull.clone().into()), true)?;
        Ok(pulls.into_iter().flat_map(|pull| pull.feedback).collect())
    }

    async fn pull_and_ids<'a>(&self, words: &'a [String]) -> Result<(Option<&'a str>, &'a [String])> {
        let [first, rest @ ..] = words else { return Err(no_items("no item")) };
        let is_pull = match bare_number(first) {
            _ if first.contains(['/', '@', '#']) => true,
            Some(number) if !rest.is_empty() => self.is_pull_number(number, words).await?,
            Some(_) | None => false,
        };
        match (is_pull, rest) {
            (true, []) => Err(no_items("no item")),
            (true, _) => Ok((Some(first), rest)),
            (false, _) => Ok((None, words)),
        }
    }

    /// A number before an id can name a pull request, or be the end of another id of the current branch's.
    async fn is_pull_number(&self, number: u64, words: &[String]) -> Result<bool> {
        let numbered = self.app.select_number(&here(), number).await?.pull;
        let current = self.app.select_current(&here(), false).await.ok().map(|it| it.pull);
        let Some(current) = current.filter(|it| *it != numbered && self.resolve(it, words).is_ok()) else {
            return Ok(true);
        };
        if self.resolve(&numbered, &words[1..]).is_err() {
            return Ok(false);
        }
        let cause = format!("{number} could mean {}, or an item of {}.", numbered.label(), current.label());
        Err(Problem::usage(cause, "Name the pull request in full."))
    }

    fn resolve(&self, pull: &PullKey, typed: &[String]) -> Result<Vec<OnItem>> {
        let (listed, mut items) = (self.all_items(pull)?, Vec::<OnItem>::new());
        for word in typed {
            let id = &only_match(&listed, pull, word)?.id;
            if items.iter().all(|item| item.id != *id) {
                items.push(OnItem { pull: pull.clone(), id: id.clone() });
            }
        }
        Ok(items)
    }
}

pub fn only_match<'a>(listed: &'a [ListedItem], pull: &PullKey, typed: &str) -> Result<&'a ListedItem> {
    let ids = matching_ids(typed, listed.iter().map(|item| &item.id));
    match Vec::from_iter(listed.iter().filter(|item| ids.contains(&&item.id)))[..] {
        [] => Err(not_found(pull, typed.trim())),
        [item] => Ok(item),
        ref several => {
            let lines = several.iter().take(MOST_CANDIDATES).map(|it| format!("\n  {}  {}", it.id, it.title));
            let cause = format!("{typed:?} fits {} items:{}", several.len(), String::from_iter(lines));
            Err(Problem::usage(cause, "Give more of the id."))
        }
    }
}

fn no_items(what: &str) -> Problem {
    let next_step = "Give a pull request and an id from `redress list`, as in acme/shop#7 comment-12.";
    Problem::usage(format!("The arguments name {what}."), next_step)
}

fn not_found(pull: &PullKey, id: &str) -> Problem {
    let cause = format!("{} has no item {id}.", pull.label());
    Problem::new(ProblemCode::NotFound, cause, "See `redress list --all` for the ids.")
}

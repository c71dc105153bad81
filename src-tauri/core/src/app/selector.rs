//! Reading what people type for a pull request: `owner/repo#7`, a URL, or nothing inside a clone.

use std::path::Path;

use url::Url;

use super::App;
use super::board::{Board, Item};
use super::wire::{AddPull, Located};
use crate::git;
use crate::model::{FeedbackKind, Host, Problem, ProblemCode, PullKey, PullState, Result, is_repo_name};

/// A pull request, or one review or comment of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector {
    pub pull: PullKey,
    pub part: Option<Part>,
}

/// Each holds the number that ends the URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Review(String),
    Thread(String),
    Conversation(String),
}

impl From<PullKey> for Selector {
    fn from(pull: PullKey) -> Self {
        Self { pull, part: None }
    }
}

impl Selector {
    pub(super) fn holds(&self, board: &Board, item: &Item) -> bool {
        let feedback = &item.feedback;
        let thread = feedback.thread.as_ref().and_then(|id| board.pull.thread(id));
        let mut comments = thread.into_iter().flat_map(|thread| &thread.comments);
        let is_in_body = |prefix: &str, number: &str| {
            let rest = feedback.id.as_str().strip_prefix(&format!("{prefix}-{number}"));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        match &self.part {
            None => true,
            Some(Part::Thread(number)) => comments.any(|comment| &comment.number == number),
            Some(Part::Review(number)) if feedback.kind == FeedbackKind::Review => {
                is_in_body("review", number)
            }
            Some(Part::Review(number)) => comments.any(|comment| comment.review.as_ref() == Some(number)),
            Some(Part::Conversation(number)) => is_in_body("conversation", number),
        }
    }
}

impl App {
    /// A URL of a comment that is not there must not read as "nothing waits".
    pub(super) fn selected_board(&self, selector: &Selector) -> Result<Board> {
        let board = self.board(&selector.pull)?;
        let pull = &board.pull;
        let is_there = match &selector.part {
            None => true,
            Some(Part::Review(number)) => pull.reviews.iter().any(|review| &review.comment.number == number),
            Some(Part::Thread(number)) => {
                pull.threads.iter().flat_map(|it| &it.comments).any(|it| &it.number == number)
            }
            Some(Part::Conversation(number)) => pull.comments.iter().any(|comment| &comment.number == number),
        };
        if is_there || board.items.iter().any(|item| selector.holds(&board, item)) {
            return Ok(board);
        }
        let cause = format!("{} has no such review or comment.", pull.key.label());
        Err(Problem::new(ProblemCode::NotFound, cause, "Check the URL, or sync if the comment is new."))
    }

    pub async fn locate(&self, request: AddPull) -> Result<Located> {
        let mut selector = self.select(&request.text)?;
        // A comment that is not in the cache may be newer than the last sync.
        if !self.selected_board(&selector).is_ok_and(|board| board.is_synced && board.is_followed()) {
            selector.pull = self.add_pull(request).await?;
        }
        let board = self.selected_board(&selector)?;
        let named = board.items.iter().filter(|item| selector.part.is_some() && selector.holds(&board, item));
        // A review's address means its body before its threads.
        let item = named.min_by_key(|item| item.feedback.kind != FeedbackKind::Review);
        Ok(Located { pull: board.key().clone(), id: item.map(|item| item.id().clone()) })
    }

    /// A repository's former name stands for its new one.
    pub fn select(&self, text: &str) -> Result<Selector> {
        self.current_selector(&self.select_as_typed(text)?)
    }

    pub(super) fn current_selector(&self, selector: &Selector) -> Result<Selector> {
        Ok(Selector { pull: self.current_key(&selector.pull)?, part: selector.part.clone() })
    }

    /// For asking the forge, which alone knows whether another repository has taken a former name.
    pub fn select_as_typed(&self, text: &str) -> Result<Selector> {
        if let Some(branch) = self.named_branch(text.trim()) {
            return branch.map(Selector::from);
        }
        let mut selector =
            parse(text.trim(), &Host::parse(&self.default_host()?)?.name).ok_or_else(|| {
                Problem::usage(
                    format!("{text:?} is not a pull request."),
                    "Give owner/repo#7, or the URL of a pull request, a review or a comment.",
                )
            })?;
        let mut cached: Vec<PullKey> = self.db.pull_versions()?.into_iter().map(|(key, _)| key).collect();
        cached.extend(self.former_keys()?.into_iter().map(|(old, _)| old));
        let wanted = &selector.pull;
        let elsewhere = |key: &&PullKey| PullKey { host: key.host.clone(), ..wanted.clone() }.same_as(key);
        // With no host named anywhere, the cache knows which one is meant.
        let is_open_to_any = !text.contains("/pull/") && self.variable("REDRESS_HOST").is_none();
        let known = cached.iter().find(|key| key.same_as(wanted));
        if let Some(key) = known.or_else(|| cached.iter().find(elsewhere).filter(|_| is_open_to_any)) {
            selector.pull = key.clone();
        }
        Ok(selector)
    }

    /// The pull request of the branch that is checked out in `dir`, or else that branch if it was opened.
    /// `ask` also asks the forge.
    pub async fn select_current(&self, dir: &Path, ask: bool) -> Result<Selector> {
        match self.pull_of_branch(dir, ask).await {
            Err(problem) => self.known_branch(dir).await?.map(Selector::from).ok_or(problem),
            found => found,
        }
    }

    async fn pull_of_branch(&self, dir: &Path, ask: bool) -> Result<Selector> {
        let checkout = git::current_branch(&self.environment, dir).await?;
        let is_remote = |host: &str, repo: &str| {
            let bare = |host: &str| host.split(':').next().unwrap_or(host).to_lowercase();
            checkout
                .remotes
                .iter()
                .any(|remote| bare(&remote.0) == bare(host) && remote.1.eq_ignore_ascii_case(repo))
        };
        let names = self.renames().read()?;
        let mut under_former_name = None;
        for (key, _) in self.db.pull_versions()? {
            let Some(pull) = self.db.pull(&key)?.filter(|pull| pull.state == PullState::Open) else {
                continue;
            };
            let is_on_branch = !key.is_local() && pull.head_branch == checkout.branch;
            let Some(head) = pull.head_repo.filter(|_| is_on_branch) else { continue };
            if is_remote(&key.host, &head.name) {
                return Ok(key.into());
            }
            if names.before(&key.host, &head.name).iter().any(|old| is_remote(&key.host, old)) {
                under_former_name = Some(key);
            }
        }
        if let Some(key) = under_former_name {
            return Ok(key.into());
        }
        for account in self.accounts()?.iter().filter(|_| ask) {
            for (_, repo) in checkout.remotes.iter().filter(|(_, repo)| is_remote(&account.host, repo)) {
                let found = self.login(&account.host).await?.forge.pulls_from(repo, &checkout.branch).await?;
                if let Some(key) = found.into_iter().next() {
                    return Ok(key.into());
                }
            }
        }
        let cause = format!("No open pull request is known for the branch {}.", checkout.branch);
        Err(Problem::new(ProblemCode::NotFound, cause, "Name one, as owner/repo#7 or by its URL."))
    }
}

fn parse(text: &str, default_host: &str) -> Option<Selector> {
    let key = |host: &str, repo: &str, number: &str| {
        let number = number.trim().parse().ok().filter(|number| (1..=i32::MAX as u64).contains(number))?;
        is_repo_name(repo).then(|| PullKey { host: host.to_owned(), repo: repo.to_owned(), number })
    };
    if !text.contains("/pull/") {
        let (repo, number) = text.split_once('#')?;
        return key(default_host, repo.trim(), number).map(Selector::from);
    }
    let url =
        Url::parse(&if text.contains("://") { text.to_owned() } else { format!("https://{text}") }).ok()?;
    let host = Host::parse(&url[..url::Position::BeforePath]).ok()?;
    let [owner, name, "pull", number, ..] = url.path_segments()?.collect::<Vec<_>>()[..] else { return None };
    let fragment = url.fragment().unwrap_or_default();
    let after = |prefix: &str| {
        let number = fragment.strip_prefix(prefix)?;
        (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then(|| number.to_owned())
    };
    let part = (after("pullrequestreview-").map(Part::Review))
        .or_else(|| after("discussion_r").or_else(|| after("r")).map(Part::Thread))
        .or_else(|| after("issuecomment-").map(Part::Conversation));
    Some(Selector { pull: key(&host.name, &format!("{owner}/{name}"), number)?, part })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_name_a_pull_request() {
        let thread = Some(Part::Thread("12".into()));
        for (text, pull, part) in [
            ("acme/shop#7", "home.example/acme/shop#7", None),
            ("github.com/acme/shop/pull/7/", "github.com/acme/shop#7", None),
            ("https://GitHub.com/acme/shop/pull/7/files?w=1#diff-ab", "github.com/acme/shop#7", None),
            ("https://github.com/acme/shop/pull/7#discussion_r12", "github.com/acme/shop#7", thread.clone()),
            ("http://127.0.0.1:81/acme/shop/pull/7/files#r12", "127.0.0.1:81/acme/shop#7", thread),
            ("github.com/a/b/pull/7#pullrequestreview-3", "github.com/a/b#7", Some(Part::Review("3".into()))),
            (
                "github.com/a/b/pull/7#issuecomment-4",
                "github.com/a/b#7",
                Some(Part::Conversation("4".into())),
            ),
        ] {
            assert_eq!(
                parse(text, "home.example"),
                Some(Selector { pull: pull.parse().unwrap(), part }),
                "{text}"
            );
        }
        for text in [
            "",
            "7",
            "shop#7",
            "acme/shop#0",
            "../x#1",
            "acme/shop#x",
            "https://github.com/acme/shop/issues/7",
        ] {
            assert_eq!(parse(text, "home.example"), None, "{text}");
        }
    }
}

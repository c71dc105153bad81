//! What people type for a pull request: `owner/repo#7`, or the URL of one or of its comments.

use url::Url;

use crate::board::{Board, Item};
use crate::model::{FeedbackKind, Host, ItemId, Problem, PullKey, Result, is_repo_name};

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
    pub fn holds(&self, board: &Board, item: &Item) -> bool {
        let feedback = &item.feedback;
        let mut comments = board.thread_comments(item).iter();
        let is_in_body =
            |kind, number: &String| feedback.kind == kind && feedback.comment.as_ref() == Some(number);
        match &self.part {
            None => true,
            Some(Part::Thread(number)) => comments.any(|comment| &comment.number == number),
            Some(Part::Review(number)) if feedback.kind == FeedbackKind::Review => {
                is_in_body(FeedbackKind::Review, number)
            }
            Some(Part::Review(number)) => comments.any(|comment| comment.review.as_ref() == Some(number)),
            Some(Part::Conversation(number)) => is_in_body(FeedbackKind::IssueComment, number),
        }
    }
}

pub fn parse(text: &str, default_host: &str) -> Option<Selector> {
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

/// The number in `7` or `#7`, which names a pull request inside a clone.
pub fn bare_number(text: &str) -> Option<u64> {
    let text = text.trim();
    text.strip_prefix('#').unwrap_or(text).parse().ok()
}

/// The id that was typed, or else every id that starts or ends with it. The word before an id's number may be left out.
pub fn matching_ids<'a>(typed: &str, ids: impl Iterator<Item = &'a ItemId>) -> Vec<&'a ItemId> {
    let typed = typed.trim().to_lowercase();
    let matches = |id: &&ItemId| {
        let id = id.as_str().to_lowercase();
        let number = id.split_once('-').map_or("", |(_, number)| number);
        !typed.is_empty() && (id.starts_with(&typed) || number.starts_with(&typed) || id.ends_with(&typed))
    };
    let found: Vec<&ItemId> = ids.filter(matches).collect();
    let is_whole = |id: &&&ItemId| {
        let id = id.as_str().to_lowercase();
        id == typed || id.split_once('-').is_some_and(|(_, number)| number == typed)
    };
    let whole: Vec<&ItemId> = found.iter().filter(is_whole).copied().collect();
    if whole.is_empty() { found } else { whole }
}

pub fn checked(repo: Option<&str>) -> Result<Option<&str>> {
    match repo.map(str::trim) {
        Some(name) if !is_repo_name(name) => {
            Err(Problem::usage(format!("{name:?} is not a repository."), "Give it as owner/repo."))
        }
        repo => Ok(repo),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_may_be_cut_at_either_end() {
        let ids = ["comment-4012", "comment-4013", "review-77", "review-77-a1b2"].map(ItemId::from);
        for (typed, expected) in [
            ("comment-4012", &["comment-4012"][..]),
            ("13", &["comment-4013"]),
            ("401", &["comment-4012", "comment-4013"]),
            ("Review-77", &["review-77"]),
            ("77", &["review-77"]),
            ("review-77-a", &["review-77-a1b2"]),
            (" A1B2 ", &["review-77-a1b2"]),
            ("01", &[]),
            ("", &[]),
        ] {
            let found = Vec::from_iter(matching_ids(typed, ids.iter()).into_iter().map(ItemId::as_str));
            assert_eq!(found, expected, "{typed}");
        }
    }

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

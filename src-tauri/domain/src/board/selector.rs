//! What people type for a pull request: `owner/repo#7`, or the URL of one or of its comments.

use url::Url;

use crate::board::{Board, Item};
use crate::model::{FeedbackKind, Host, Problem, PullKey, Result, is_repo_name};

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

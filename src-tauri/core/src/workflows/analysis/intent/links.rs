//! Finds the issues that a description refers to.

use regex::regex;
use url::Url;

use super::criteria::visible;
use crate::model::{Pull, PullKey, is_repo_name};

#[derive(Debug, PartialEq)]
pub enum Link {
    /// On the pull request's host. Issues are named as pull requests are.
    Issue(PullKey),
    /// The address of a ticket that Redress has no account for.
    Elsewhere(String),
}

pub fn links(pull: &Pull) -> Vec<Link> {
    let issue = |repo: &str, number: &str| {
        let (host, number) = (pull.key.host.clone(), number.parse().ok()?);
        is_repo_name(repo).then(|| Link::Issue(PullKey { host, repo: repo.to_owned(), number }))
    };
    let ticket_path = regex!(r"/(issues/\d+|(browse|issue)/[A-Z][A-Z0-9]*-\d+|_workitems/edit/\d+)\b");
    let own = Url::parse(&pull.url).ok();
    let from_url = |text: &str| {
        let url = Url::parse(text.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_'])).ok()?;
        let is_here = own.as_ref().is_some_and(|own| (own.host(), own.port()) == (url.host(), url.port()));
        match url.path_segments()?.collect::<Vec<_>>()[..] {
            [owner, name, "issues", number, ..] if is_here => issue(&format!("{owner}/{name}"), number),
            _ => (!is_here && ticket_path.is_match(url.path())).then(|| Link::Elsewhere(url.to_string())),
        }
    };
    let text = visible(&pull.body);
    // Code and addresses are matched whole, so that a `#1` inside them is no reference.
    let reference = regex!(
        r#"`[^`\n]*`|(?<url>https?://[^\s<>()\[\]"'`]+)|(?<before>[\w./&-]*)#(?<number>[1-9][0-9]{0,8})\b"#
    );
    let found = reference.captures_iter(&text).filter_map(|found| match found.name("url") {
        Some(url) => from_url(url.as_str()),
        None => match found.name("before")?.as_str().trim_start_matches(['-', '/']) {
            "" => issue(&pull.key.repo, &found["number"]),
            repo => issue(repo, &found["number"]),
        },
    });
    found.collect()
}

//! Reading what people type for a pull request: `owner/repo#7`, a URL, or inside a clone a number or nothing.

use std::path::Path;

use crate::board::{Selector, parse};
use crate::git;
use crate::model::{FeedbackKind, Host, Problem, ProblemCode, PullKey, PullState, Result};
use crate::services::Services;
use crate::wire::{AddPull, Located};
use crate::workflows::stacks::branches::{known_branch, named_branch};
use crate::workflows::sync;

pub async fn add_pull(services: &Services, request: AddPull) -> Result<PullKey> {
    sync::add_pull(services, &select_as_typed(services, &request.text)?.pull).await
}

pub async fn locate(services: &Services, request: AddPull) -> Result<Located> {
    let mut selector = select(services, &request.text)?;
    // A comment that is not in the cache may be newer than the last sync.
    if !services.boards.load_selected(&selector).is_ok_and(|board| board.is_synced && board.is_followed()) {
        selector.pull = add_pull(services, request).await?;
    }
    let board = services.boards.load_selected(&selector)?;
    let named = board.items.iter().filter(|item| selector.part.is_some() && selector.holds(&board, item));
    // A review's address means its body before its threads.
    let item = named.min_by_key(|item| item.feedback.kind != FeedbackKind::Review);
    Ok(Located { pull: board.key().clone(), id: item.map(|item| item.id().clone()) })
}

/// A repository's former name stands for its new one.
pub fn select(services: &Services, text: &str) -> Result<Selector> {
    services.boards.current_selector(&select_as_typed(services, text)?)
}

/// Keeps a former name as it is, for asking the forge, which alone knows whether another repository has taken it.
pub fn select_as_typed(services: &Services, text: &str) -> Result<Selector> {
    if let Some(branch) = named_branch(services, text.trim()) {
        return branch.map(Selector::from);
    }
    let mut selector = parse(text.trim(), &Host::parse(&services.accounts.default_host()?)?.name)
        .ok_or_else(|| {
            Problem::usage(
                format!("{text:?} is not a pull request."),
                "Give owner/repo#7, or the URL of a pull request, a review or a comment.",
            )
        })?;
    let mut cached = services.home.cached_keys()?;
    cached.extend(services.boards.former_keys()?.into_iter().map(|(old, _)| old));
    let wanted = &selector.pull;
    let elsewhere = |key: &&PullKey| PullKey { host: key.host.clone(), ..wanted.clone() } == **key;
    // With no host named anywhere, the cache knows which one is meant.
    let is_open_to_any = !text.contains("/pull/") && services.accounts.variable("REDRESS_HOST").is_none();
    let known = cached.iter().find(|key| *key == wanted);
    if let Some(key) = known.or_else(|| cached.iter().find(elsewhere).filter(|_| is_open_to_any)) {
        selector.pull = key.clone();
    }
    Ok(selector)
}

/// The pull request of the branch that is checked out in `dir`, or else that branch if it was opened.
/// `ask` also asks the forge.
pub async fn select_current(services: &Services, dir: &Path, ask: bool) -> Result<Selector> {
    match pull_of_branch(services, dir, ask).await {
        Err(problem) => known_branch(services, dir).await?.map(Selector::from).ok_or(problem),
        found => found,
    }
}

/// The pull request with this number in the repository that `dir` is a clone of, or that the clone is a fork of.
pub async fn select_number(services: &Services, dir: &Path, number: u64) -> Result<Selector> {
    let outside = |detail: &str| {
        let cause = format!("A number alone names a pull request only inside its clone. {detail}");
        Problem::usage(cause, format!("Give it as owner/repo#{number}."))
    };
    let remotes = git::remote_repositories(&services.home.environment, dir).await;
    let remotes = remotes.map_err(|problem| outside(&problem.cause))?;
    let (names, mut cached) = (services.home.renames().read()?, Vec::new());
    for key in services.home.cached_keys()?.into_iter().filter(|key| key.number == number) {
        let fork = services.home.db.pull(&key)?.and_then(|pull| pull.head_repo).map(|repo| repo.name);
        let repos = Vec::from_iter(
            names.before(&key.host, &key.repo).into_iter().chain([key.repo.clone()]).chain(fork),
        );
        let rank =
            remotes.iter().position(|remote| repos.iter().any(|repo| is_same(remote, &key.host, repo)));
        cached.extend(rank.filter(|_| !key.is_local()).map(|rank| (rank, key)));
    }
    if let Some((_, key)) = cached.into_iter().min_by_key(|(rank, _)| *rank) {
        return Ok(key.into());
    }
    let accounts = services.accounts.list()?;
    let key = remotes.iter().find_map(|remote| {
        let account = accounts.iter().find(|account| is_same(remote, &account.host, &remote.1))?;
        Some(PullKey { host: account.host.clone(), repo: remote.1.clone(), number })
    });
    let key = key.ok_or_else(|| outside("No remote here is on a host that you are signed in to."))?;
    services.boards.current_selector(&key.into())
}

/// Ports are ignored, since SSH and the web use different ones.
fn is_same(remote: &(String, String), host: &str, repo: &str) -> bool {
    let bare = |host: &str| host.split(':').next().unwrap_or(host).to_lowercase();
    bare(&remote.0) == bare(host) && remote.1.eq_ignore_ascii_case(repo)
}

async fn pull_of_branch(services: &Services, dir: &Path, ask: bool) -> Result<Selector> {
    let checkout = git::current_branch(&services.home.environment, dir).await?;
    let is_remote =
        |host: &str, repo: &str| checkout.remotes.iter().any(|remote| is_same(remote, host, repo));
    let names = services.home.renames().read()?;
    let mut under_former_name = None;
    for key in services.home.cached_keys()? {
        let Some(pull) = services.home.db.pull(&key)?.filter(|pull| pull.state == PullState::Open) else {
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
    for host in services.accounts.hosts()?.iter().filter(|_| ask) {
        for (_, repo) in checkout.remotes.iter().filter(|(_, repo)| is_remote(host, repo)) {
            let found = services.accounts.forge(host).await?.pulls_from(repo, &checkout.branch).await?;
            if let Some(key) = found.into_iter().next() {
                return Ok(key.into());
            }
        }
    }
    let cause = format!("No open pull request is known for the branch {}.", checkout.branch);
    Err(Problem::new(ProblemCode::NotFound, cause, "Name one, as owner/repo#7 or by its URL."))
}

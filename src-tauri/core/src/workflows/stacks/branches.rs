//! Local branches. Each is a pull request on the host `local`, and its notes are that one's findings.

use std::path::Path;

use crate::git::LocalRepo;
use crate::model::{
    Attempt, LOCAL_HOST, LocalBranch, Problem, PullKey, Result, Scope, StackState, Timestamp, digest,
    is_repo_name,
};
use crate::services::Services;
use crate::services::accounts::local::{not_open, read};
use crate::services::jobs::background::Trigger;
use crate::trace::OrLog;
use crate::wire::{OpenRepository, SetBase};
use crate::workflows::stacks::status::{refresh, retarget_notes};

/// The numbers of local branches: far above any pull request's, and still exact in JavaScript.
const NUMBERS: std::ops::Range<u64> = 1 << 40..1 << 52;
/// Giving one of these as the base forgets the base that was picked before.
const UPSTREAM: [&str; 2] = ["@{upstream}", "@{u}"];

/// A branch with its repository.
pub struct Opened {
    pub key: PullKey,
    pub repo: LocalRepo,
    pub branch: LocalBranch,
}

/// Follows the branch that is checked out in `dir`. A `base` is remembered in place of its upstream.
pub async fn open_branch(services: &Services, dir: &Path, base: Option<&str>) -> Result<PullKey> {
    let opened = branch_in(services, dir, base).await?;
    follow_branch(services, &opened).await?;
    Ok(opened.key)
}

pub async fn open_repository(services: &Services, request: OpenRepository) -> Result<PullKey> {
    let typed = request.dir.trim().trim_matches(['"', '\'']);
    open_branch(services, &services.home.environment.in_home(typed).unwrap_or_else(|| typed.into()), None)
        .await
}

pub async fn set_base(services: &Services, request: SetBase) -> Result<()> {
    let mut opened = opened(services, &request.pull).await?;
    opened.set_base(request.base.as_deref().unwrap_or(UPSTREAM[0])).await?;
    follow_branch(services, &opened).await
}

/// Brings the inbox up to date with commits that were made elsewhere. The Branches view shows any failure.
pub async fn read_branches_again(services: &Services) {
    for (key, _) in services.home.branches().or_log().unwrap_or_default() {
        let before = services.home.db.pull(&key).or_log().flatten();
        if services.home.db.work(&key).or_log().is_some_and(|work| !work.is_removed)
            && refresh(services, &key).await.or_log().is_some_and(|now| Some(now) != before)
        {
            services.jobs.pull_changed(&key);
            services.jobs.emit(Trigger::FeedbackChanged);
        }
    }
}

/// The branch in `dir` as it is now, if it has been opened before.
pub async fn known_branch(services: &Services, dir: &Path) -> Result<Option<PullKey>> {
    let Ok(opened) = branch_in(services, dir, None).await else { return Ok(None) };
    if !services.boards.is_synced(&opened.key)? || services.home.db.work(&opened.key)?.is_removed {
        return Ok(None);
    }
    follow_branch(services, &opened).await?;
    Ok(Some(opened.key))
}

/// Reads `owner/repo@branch`, which is how a branch that was opened is written.
pub fn named_branch(services: &Services, text: &str) -> Option<Result<PullKey>> {
    let (repo, name) = text.split_once('@').filter(|(repo, _)| is_repo_name(repo))?;
    Some(services.home.branches().and_then(|mut branches| {
        let repo = &services.boards.current_repo(repo)?;
        branches.retain(|(key, branch)| key.repo.eq_ignore_ascii_case(repo) && branch.name == name);
        match &branches[..] {
            [(key, _)] => Ok(key.clone()),
            [] => Err(not_open()),
            _ => Err(Problem::usage(
                format!("Several clones have the branch {text}."),
                "Run the command inside one of them, with @ for the pull request.",
            )),
        }
    }))
}

pub async fn opened(services: &Services, key: &PullKey) -> Result<Opened> {
    let branch = services.home.db.work(key)?.branch.ok_or_else(not_open)?;
    let repo = LocalRepo::open(&services.home.environment, &branch.dir).await?;
    Ok(Opened { key: key.clone(), repo, branch })
}

/// The branch that is checked out in `dir`. Nothing is stored.
pub async fn branch_in(services: &Services, dir: &Path, base: Option<&str>) -> Result<Opened> {
    let repo = LocalRepo::open(&services.home.environment, dir).await?;
    let name = repo.branch().await?;
    if repo.head(&name).await?.is_none() {
        let cause = format!("The branch {name} has no commits yet.");
        return Err(Problem::blocked(cause, "Make the first commit, then open it again."));
    }
    let hash = u64::from_str_radix(&digest(&[&repo.common.to_string_lossy(), &name], 15), 16);
    let number = NUMBERS.start + hash.unwrap_or_default() % (NUMBERS.end - NUMBERS.start);
    // The first name stays, so that adding a remote loses no review.
    let key =
        match services.home.cached_keys()?.into_iter().find(|key| key.is_local() && key.number == number) {
            Some(key) => key,
            None => {
                let repo = repo.remote_name(&name).await?.unwrap_or_else(|| folder_name(&repo));
                let repo = services.boards.current_repo(&repo)?;
                PullKey { host: LOCAL_HOST.to_owned(), repo, number }
            }
        };
    let branch = LocalBranch {
        dir: repo.dir.clone(),
        name,
        ..services.home.db.work(&key)?.branch.unwrap_or_default()
    };
    let mut opened = Opened { key, repo, branch };
    if let Some(base) = base {
        opened.set_base(base).await?;
    }
    Ok(opened)
}

async fn follow_branch(services: &Services, Opened { key, repo, branch }: &Opened) -> Result<()> {
    let pull = read(repo, key, branch).await?;
    let was_removed = services.home.db.update_work(key, |work| {
        let kept = work.branch.get_or_insert_default();
        (kept.dir, kept.name, kept.base) = (branch.dir.clone(), branch.name.clone(), branch.base.clone());
        std::mem::take(&mut work.is_removed)
    })?;
    if services.home.db.put_pull(&pull)? || was_removed {
        services.jobs.pull_changed(key);
    }
    retarget_notes(services, &pull).await
}

pub fn new_attempt(key: &PullKey, scope: Scope, paths: Vec<String>, started_at: Timestamp) -> Attempt {
    let id = digest(&[&key.to_string(), &format!("{scope:?}"), &started_at.to_string()], 32);
    let (reviewed, notes) = Default::default();
    Attempt { id, status: StackState::Reviewing, started_at, scope, paths, reviewed, notes }
}

impl Opened {
    async fn set_base(&mut self, base: &str) -> Result<()> {
        self.branch.base = match base.trim() {
            base if UPSTREAM.contains(&base) => None,
            base => Some(self.repo.base_named(base).await?),
        };
        Ok(())
    }
}

/// `local/<folder>`, after the main work tree, with whatever a repository's name may not hold replaced.
fn folder_name(repo: &LocalRepo) -> String {
    let main = repo.common.parent().filter(|_| repo.common.ends_with(".git")).unwrap_or(&repo.common);
    let name = main.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter), "-");
    Some(format!("local/{name}"))
        .filter(|name| is_repo_name(name))
        .unwrap_or_else(|| "local/repository".into())
}

//! Builds the sample project's repositories and pull requests from its script.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Oid, Repository, RepositoryInitOptions, Signature, Time};
use jiff::{SignedDuration, Timestamp};

use super::history::{self, commit_id};
use super::state::State;
use super::{Kind, SAMPLE_HOST, VIEWER, author, damaged, script};
use crate::model::{self, Comment, HeadRepo, LineRange, NodeId, Place, Pull, PullKey, Review, Thread};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAIN: &str = "main";
const MAIN_AGE: SignedDuration = SignedDuration::from_hours(24 * 20);
/// Comments are numbered from here, so that their ids look like a real forge's.
const FIRST_NUMBER: u64 = 2_084_400;

pub fn project(dir: &Path) -> model::Result<State> {
    let mut state = State::starting_after(FIRST_NUMBER);
    for (repository, pulls) in script::FILES {
        add_repository(dir, &mut state, repository, pulls).map_err(damaged)?;
    }
    Ok(state)
}

fn add_repository(dir: &Path, state: &mut State, repository: &str, pulls: &[&str]) -> Result<()> {
    let script::Repository { repo: name, message, files, later } = serde_saphyr::from_str(repository)?;
    let path = dir.join(format!("{name}.git"));
    let mut options = RepositoryInitOptions::new();
    options.bare(true).external_template(false).initial_head(MAIN);
    let repo = Repository::init_opts(&path, &options)?;
    let mut config = repo.config()?;
    // GitHub serves any commit by its hash, and runs none of the person's global hooks.
    config.set_bool("uploadpack.allowAnySHA1InWant", true)?;
    config.set_str("core.hooksPath", "hooks")?;
    let base = commit(
        &repo,
        MAIN,
        None,
        &script::Commit { message, ago: MAIN_AGE, by: None, files, edits: Vec::new() },
    )?;
    later.iter().try_fold(base, |tip, step| commit(&repo, MAIN, Some(tip), step))?;

    let head_repo = HeadRepo { name, url: path.display().to_string(), can_push: true };
    for text in pulls {
        let script: script::Pull = serde_saphyr::from_str(text)?;
        let base = match &script.base {
            Some(parent) => repo.refname_to_id(&format!("refs/heads/{parent}"))?,
            None => base,
        };
        let mut builder =
            PullBuilder { repo: &repo, base, commits: Vec::new(), pull: blank(&script, &head_repo), state };
        builder.build(&script)?;
        let mut pull = builder.pull;
        history::refresh(&mut pull)?;
        state.pulls.push(pull);
    }
    Ok(())
}

fn blank(script: &script::Pull, repo: &HeadRepo) -> Pull {
    let key = PullKey { host: SAMPLE_HOST.to_owned(), repo: repo.name.clone(), number: script.number };
    Pull {
        id: NodeId(format!("pull-{}", key.label())),
        url: format!("https://{SAMPLE_HOST}/{}/pull/{}", key.repo, key.number),
        key,
        title: script.title.clone(),
        body: script.body.clone(),
        opened_at: script.commits.first().map(|first| Timestamp::now() - first.ago),
        author: author(VIEWER),
        viewer: VIEWER.to_owned(),
        head_branch: script.branch.clone(),
        head_repo: Some(repo.clone()),
        base_branch: script.base.as_deref().unwrap_or(MAIN).to_owned(),
        repo_url: repo.url.clone(),
        ..Pull::default()
    }
}

/// One pull request while it is being built.
struct PullBuilder<'a> {
    repo: &'a Repository,
    base: Oid,
    commits: Vec<Oid>,
    pull: Pull,
    state: &'a mut State,
}

impl PullBuilder<'_> {
    fn build(&mut self, script: &script::Pull) -> Result<()> {
        for step in &script.commits {
            let parent = self.commits.last().copied().unwrap_or(self.base);
            self.commits.push(commit(self.repo, &script.branch, Some(parent), step)?);
        }
        // A symbolic reference follows every push with no hook.
        let (head, branch) =
            (format!("refs/pull/{}/head", script.number), format!("refs/heads/{}", script.branch));
        self.repo.reference_symbolic(&head, &branch, false, "")?;
        for review in &script.reviews {
            self.review(review)?;
        }
        for said in &script.comments {
            let comment = self.comment(Kind::Conversation, &said.by, said.ago, &said.body);
            self.pull.comments.push(comment);
        }
        Ok(())
    }

    fn review(&mut self, script: &script::Review) -> Result<()> {
        let commit = script.commit.map_or(self.commits.last(), |nth| self.commits.get(nth.wrapping_sub(1)));
        let commit = *commit.ok_or("a review names no commit of its pull request")?;
        let mut body = script.body.clone();
        for (name, place) in &script.places {
            let lines = find(&history::file(self.repo, commit, &place.path)?, &place.text)?;
            body = body.replace(&format!("{{{{{name}}}}}"), &format!("{}-{}", lines.start, lines.end));
        }
        let review = self.comment(Kind::Review, &script.by, script.ago, &body);
        for thread in &script.threads {
            let first = self.comment(Kind::Thread, &script.by, script.ago, &thread.body);
            let id = NodeId(format!("thread-{}", first.number));
            let mut comments = vec![Comment { review: Some(review.number.clone()), ..first }];
            comments
                .extend(thread.replies.iter().map(|it| self.comment(Kind::Thread, &it.by, it.ago, &it.body)));
            let place = self.place(commit, thread)?;
            let is_resolved = thread.resolved;
            self.pull.threads.push(Thread {
                id,
                place,
                is_resolved,
                can_reply: true,
                can_resolve: true,
                comments,
            });
        }
        self.pull.reviews.push(Review {
            comment: review,
            state: script.state,
            commit: Some(commit_id(commit)),
        });
        Ok(())
    }

    fn place(&self, commit: Oid, script: &script::Thread) -> Result<Place> {
        let read = |commit| history::file(self.repo, commit, &script.path);
        let (old, new) = (read(self.base)?, read(commit)?);
        let lines = find(&new, &script.text)?;
        let hunk = history::hunk_to(&old, &new, lines.end)?;
        Ok(Place {
            path: script.path.clone(),
            original_lines: Some(lines),
            original_commit: Some(commit_id(commit)),
            diff_hunk: hunk.ok_or_else(|| format!("{:?} is outside the diff", script.text))?,
            ..Place::default()
        })
    }

    fn comment(&mut self, kind: Kind, by: &str, ago: SignedDuration, body: &str) -> Comment {
        let comment = kind.comment(&self.pull, self.state.next_number(), by, body.trim_end());
        Comment { created_at: comment.created_at - ago, ..comment }
    }
}

fn commit(repo: &Repository, branch: &str, parent: Option<Oid>, script: &script::Commit) -> Result<Oid> {
    let mut files: BTreeMap<String, String> = script.files.clone();
    for edit in &script.edits {
        let text = history::file(repo, parent.ok_or("the first commit has nothing to edit")?, &edit.path)?;
        let text = files.entry(edit.path.clone()).or_insert(text);
        find(text, &edit.old)?;
        *text = text.replace(&edit.old, &edit.new);
    }
    let mut update = TreeUpdateBuilder::new();
    for (path, text) in &files {
        update.upsert(path.as_str(), repo.blob(text.as_bytes())?, FileMode::Blob);
    }
    let parent = parent.map(|parent| repo.find_commit(parent)).transpose()?;
    let before = match &parent {
        Some(parent) => parent.tree()?,
        None => repo.find_tree(repo.treebuilder(None)?.write()?)?,
    };
    let tree = repo.find_tree(update.create_updated(repo, &before)?)?;
    let time = Time::new((Timestamp::now() - script.ago).as_second(), 0);
    let name = script.by.as_deref().unwrap_or(VIEWER);
    let by = Signature::new(name, &format!("{name}@{SAMPLE_HOST}"), &time)?;
    let (branch, message) = (format!("refs/heads/{branch}"), format!("{}\n", script.message));
    Ok(repo.commit(Some(&branch), &by, &by, &message, &tree, &Vec::from_iter(&parent))?)
}

/// The lines that the one occurrence of `text` touches.
fn find(file: &str, text: &str) -> Result<LineRange> {
    let text = text.trim_end();
    let found = file.split_once(text).filter(|(_, after)| !after.contains(text));
    let (before, _) = found.ok_or_else(|| format!("{text:?} does not occur exactly once"))?;
    let breaks = |text: &str| u32::try_from(text.matches('\n').count());
    let start = breaks(before)? + 1;
    Ok(LineRange { start, end: start + breaks(text)? })
}

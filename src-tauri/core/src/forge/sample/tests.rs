//! The sample project is true to its repositories, and behaves as GitHub does.

use std::collections::HashSet;
use std::sync::Mutex;

use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Repository};
use tempfile::TempDir;

use super::*;
use crate::ci_log::{Diagnosis, Failure, Reader, TroubleKind};
use crate::forge::CheckReader;
use crate::model::{CiState, LineRange, Thread, newest};

fn sample() -> (TempDir, Sample) {
    let home = TempDir::new().unwrap();
    let sample = Sample::open(&home.path().join("data/sample")).unwrap();
    (home, sample)
}

async fn all(sample: &Sample) -> Vec<Pull> {
    let pulls = Mutex::new(Vec::new());
    let mine = sample.survey(true, &[]).await.unwrap().mine;
    sample.read(&mine, &|batch| pulls.lock().unwrap().extend(batch)).await.unwrap();
    pulls.into_inner().unwrap().into_iter().map(|it| it.pull).collect()
}

async fn first(sample: &Sample) -> Pull {
    sample.pull(&"sample.invalid/ACME/shop#482".parse().unwrap()).await.unwrap()
}

fn repository(pull: &Pull) -> Repository {
    Repository::open_bare(&pull.head_repo.as_ref().unwrap().url).unwrap()
}

fn file(pull: &Pull, path: &str) -> String {
    history::file(&repository(pull), pull.head.as_str().parse().unwrap(), path).unwrap()
}

fn thread_on<'a>(pull: &'a Pull, words: &str) -> &'a Thread {
    pull.threads.iter().find(|thread| thread.comments[0].body.contains(words)).unwrap()
}

fn push(pull: &Pull, path: &str, text: &str) {
    let repo = repository(pull);
    let head = repo.find_commit(pull.head.as_str().parse().unwrap()).unwrap();
    let mut update = TreeUpdateBuilder::new();
    update.upsert(path, repo.blob(text.as_bytes()).unwrap(), FileMode::Blob);
    let tree = repo.find_tree(update.create_updated(&repo, &head.tree().unwrap()).unwrap()).unwrap();
    let (branch, me) = (format!("refs/heads/{}", pull.head_branch), head.author());
    repo.commit(Some(&branch), &me, &me, "Edit", &tree, &[&head]).unwrap();
}

#[tokio::test]
async fn a_check_follows_the_code_and_a_flaky_one_passes_when_it_is_run_again() {
    let (_home, sample) = sample();
    let failed = async |name: &str| {
        let pull = sample.pull(&format!("sample.invalid/acme/{name}").parse().unwrap()).await.unwrap();
        let results = sample.checks(std::slice::from_ref(&pull)).await.unwrap().remove(0).results;
        let check = newest(results).0.into_iter().find(|check| check.state == CiState::Failed)?;
        let mut reader = Reader::default();
        let mut feed = |chunk: &[u8]| {
            reader.feed(chunk).unwrap();
            Ok(())
        };
        sample.job_log(&pull, check.job.unwrap().id, &mut feed).await.unwrap();
        let diagnosis = reader.finish().unwrap().diagnose(&Default::default());
        Some((pull, check, diagnosis))
    };
    let failing_line = |pull: &Pull, diagnosis: &Diagnosis| {
        let Failure { path, line, .. } = &diagnosis.failures[0];
        file(pull, path.as_ref().unwrap()).lines().nth(line.unwrap() as usize - 1).unwrap().trim().to_owned()
    };
    let replace = |pull: &Pull, path, old, new| push(pull, path, &file(pull, path).replace(old, new));

    let (pull, _, diagnosis) = failed("shop#482").await.unwrap();
    assert_eq!(failing_line(&pull, &diagnosis), "orders.setStatus(event.orderId, status);");
    replace(&pull, "src/payments/webhook.ts", "orders.setStatus", "await orders.setStatus");
    assert!(failed("shop#482").await.is_none() && failed("shop#479").await.is_none());

    let pull = all(&sample).await.remove(1);
    let suggested = thread_on(&pull, "stock limit").comments[0].body.lines().nth(2).unwrap().to_owned();
    push(&pull, "src/cart/merge.ts", &suggested);
    let (pull, _, diagnosis) = failed("shop#479").await.unwrap();
    assert!(failing_line(&pull, &diagnosis).ends_with("toBe(13);"));
    replace(&pull, "src/cart/merge.test.ts", "toBe(13)", "toBe(12)");
    assert!(failed("shop#479").await.is_none());

    let (pull, check, diagnosis) = failed("ui-kit#57").await.unwrap();
    assert_eq!(diagnosis.trouble.unwrap().kind, TroubleKind::Network);
    let rerun = check.rerun(&pull).unwrap();
    sample.rerun(&pull, &rerun).await.unwrap();
    assert!(
        rerun.has_arrived(sample.run_state(&pull, rerun.run).await.unwrap())
            && failed("ui-kit#57").await.is_none()
    );
}

#[tokio::test]
async fn every_thread_points_at_the_line_that_its_hunk_ends_on() {
    let (_home, sample) = sample();
    let pulls = all(&sample).await;
    assert_eq!(
        pulls.iter().map(|pull| pull.key.number).collect::<Vec<_>>(),
        [482, 479, 466, 131, 128, 57, 51, 52, 53]
    );
    let mut outdated = Vec::new();
    for pull in &pulls {
        assert!((1..=4).contains(&pull.commits.len()) && pull.commits.last() == Some(&pull.head));
        assert!(pull.reviews.iter().all(|review| !review.comment.body.contains("{{")));
        for place in pull.threads.iter().map(|thread| &thread.place) {
            let last = &place.diff_hunk.lines().last().unwrap()[1..];
            match place.lines {
                Some(lines) => {
                    assert_eq!(file(pull, &place.path).lines().nth(lines.end as usize - 1), Some(last))
                }
                None => outdated.push(place.path.as_str()),
            }
        }
    }
    assert_eq!(outdated, ["src/payments/retry.ts", "src/auth/sign-in.ts"]);
}

#[tokio::test]
async fn a_push_moves_the_head_and_moves_or_outdates_threads() {
    let (_home, sample) = sample();
    let (before, path) = (first(&sample).await, "src/payments/retry.ts");
    let text = file(&before, path).replace("(attempt - 1)", "attempt");
    push(&before, path, &format!("// One.\n// Two.\n{text}"));

    let after = first(&sample).await;
    assert_eq!(after.commits, [before.commits.clone(), vec![after.head.clone()]].concat());
    assert!(thread_on(&after, "Cap the backoff").place.is_outdated);
    let lines = |pull| thread_on(pull, "declined card").place.lines;
    assert_eq!([lines(&before), lines(&after)], [12, 14].map(|end| Some(LineRange { start: end, end })));
    assert_eq!(repository(&after).refname_to_id("refs/pull/482/head").unwrap().to_string(), after.head.0);
}

#[tokio::test]
async fn deleting_the_branch_closes_the_pull_request() {
    let (_home, sample) = sample();
    let pull = first(&sample).await;
    assert_eq!(
        sample.pulls_from("acme/shop", "retry-payments").await.unwrap(),
        std::slice::from_ref(&pull.key)
    );
    repository(&pull).find_reference("refs/heads/retry-payments").unwrap().delete().unwrap();
    assert_eq!(first(&sample).await.state, PullState::Closed);
    assert_eq!(sample.pulls_onto("acme/shop", "main").await.unwrap().len(), 2);
}

#[tokio::test]
async fn writes_last_even_when_the_folder_moves() {
    let (home, sample) = sample();
    let pull = first(&sample).await;
    let id = &pull.threads[0].id;
    let reply = sample.reply(&pull, id, "Fixed").await.unwrap();
    let comment = sample.comment(&pull, "Thanks").await.unwrap();
    sample.resolve(&pull, id).await.unwrap();
    let older = sample.create_issue("acme/shop", "One", "First").await.unwrap();
    let newer = sample.create_issue("acme/shop", "Two", "Second").await.unwrap();
    assert!(reply.number < comment.number && !reply.is_pending && newer.url.ends_with("/issues/484"));

    fs::rename(&sample.dir, home.path().join("moved")).unwrap();
    let sample = Sample::open(&home.path().join("moved")).unwrap();
    let thread = sample.thread(&pull, id).await.unwrap().thread;
    assert_eq!((thread.is_resolved, thread.comments.last()), (true, Some(&reply)));
    assert_eq!(first(&sample).await.comments.last(), Some(&comment));
    assert_eq!(sample.my_issues("acme/shop").await.unwrap(), [newer, older]);
}

#[tokio::test]
async fn a_pending_review_swallows_a_reply() {
    let (_home, sample) = sample();
    let pull = first(&sample).await;
    let comment = Kind::Review.comment(&pull, 9_000_000, VIEWER, "");
    let draft = Review { comment, state: ReviewState::Pending, commit: None };
    sample.edit(|pulls| pulls[0].reviews.push(draft)).unwrap();
    let reply = sample.reply(&pull, &pull.threads[0].id, "Fixed").await.unwrap();
    assert_eq!((reply.is_pending, reply.review.as_deref()), (true, Some("9000000")));
    assert!(reply.number.parse::<u64>().unwrap() > 9_000_000);
}

#[tokio::test]
async fn an_empty_sample_knows_no_id() {
    let home = TempDir::new().unwrap();
    let (sample, id) = (Sample::empty(home.path()).unwrap(), NodeId::from("none"));
    assert_eq!(all(&sample).await, []);
    let pull = Pull::default();
    let problems = [
        sample.thread(&pull, &id).await.unwrap_err(),
        sample.reply(&pull, &id, "Hello").await.unwrap_err(),
        sample.comment(&pull, "Hello").await.unwrap_err(),
        sample.resolve(&pull, &id).await.unwrap_err(),
        sample.request_review(&pull, &[]).await.unwrap_err(),
        sample.create_issue("acme/shop", "One", "").await.unwrap_err(),
    ];
    assert_eq!(problems.map(|problem| problem.code), [ProblemCode::NotFound; 6]);
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("notes.txt"), "mine").unwrap();
    assert_eq!(Sample::open(home.path()).unwrap_err().code, ProblemCode::Storage);
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
}

#[test]
fn racing_openers_share_one_sample_and_lose_no_write() {
    let home = TempDir::new().unwrap();
    let dir = home.path().join("sample");
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let sample = Sample::open(&dir).unwrap();
                for _ in 0..5 {
                    let pull = Pull { id: "pull-acme/shop#466".into(), ..Pull::default() };
                    runtime.block_on(sample.comment(&pull, "Hello")).unwrap();
                }
            });
        }
    });
    let pulls = runtime.block_on(all(&Sample::open(&dir).unwrap()));
    assert_eq!(pulls[2].comments.iter().map(|comment| &comment.number).collect::<HashSet<_>>().len(), 20);
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1);
}

/// What tests need in order to play the forge's other users.
impl Sample {
    /// As `open`, but a new one has no repositories and no pull requests.
    pub fn empty(dir: &Path) -> Result<Self> {
        Self::open_or_create(dir, |_| Ok(State::default()))
    }

    /// Changes the pull requests, as other people would. They are given as a reader would see them.
    /// While one is open and `head_repo` holds its branches, its head, commits and lines come from there.
    pub fn edit<R>(&self, change: impl FnOnce(&mut Vec<Pull>) -> R) -> Result<R> {
        State::update(&self.dir, |state| {
            state.pulls.iter_mut().try_for_each(history::refresh)?;
            Ok(change(&mut state.pulls))
        })
    }
}

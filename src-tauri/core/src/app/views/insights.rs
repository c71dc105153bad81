//! What the person's decisions add up to. They are read from the analysis files, which outlive the cache.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::board::Board;
use crate::model::{
    Analysis, Author, Feedback, ItemId, Place, Problem, PullState, Result, Source, Suppression,
};
use crate::reading::looks_like_bot;
use crate::rules::checks;
use crate::rules::insights::{self, PostedReplies, Record, Repeat};
use crate::services::Services;
use crate::services::clones::shared_suppressions;
use crate::trace::OrLog;
use crate::wire::{InsightsView, OnItem, RepeatedDecline, ShowInsights, View};

const MOST_REPEATS: usize = 20;
/// The rules of an analysis that say that the comment no longer applies.
const MOOT: [&str; 4] = ["already-fixed", "R4", "code-gone", "withdrawn"];

pub async fn insights(services: &Services, request: ShowInsights) -> Result<InsightsView> {
    let (mut boards, mut records, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    let posted = PostedReplies::of(&services.home.db.runs("", u32::MAX)?);
    for (_, board) in services.boards.load_all()? {
        match board {
            Ok(board) => {
                records.extend(records_of(services, &board, &posted, &mut problems)?);
                boards.push(board);
            }
            Err(problem) => problems.push(problem),
        }
    }
    name_bots(&mut records);
    let repos = records.iter().map(|record| (record.pull.repo.to_lowercase(), record.pull.repo.clone()));
    let with_flakes = boards.iter().filter(|board| !board.pull.checks.flakes.is_empty());
    let repos =
        repos.chain(with_flakes.map(|board| (board.key().repo.to_lowercase(), board.key().repo.clone())));
    let repos: BTreeMap<String, String> = repos.collect();

    let since = request.days.map(|days| services.home.now().as_second() - i64::from(days) * 86_400);
    let is_wanted = |record: &&Record| {
        request.repo.as_ref().is_none_or(|repo| repo.eq_ignore_ascii_case(&record.pull.repo))
            && since.is_none_or(|since| record.is_waiting || record.at().as_second() >= since)
    };
    let chosen: Vec<&Record> = records.iter().filter(is_wanted).collect();
    let flakes =
        boards.iter().flat_map(|board| board.pull.checks.flakes.iter().map(|flake| (board.key(), flake)));
    let flakes = flakes.filter(|(pull, flake)| {
        request.repo.as_ref().is_none_or(|repo| repo.eq_ignore_ascii_case(&pull.repo))
            && since.zip(flake.at).is_none_or(|(since, at)| at.as_second() >= since)
    });
    let all_repeats = insights::repeats(&chosen);
    let (mut repeats, mut rules) = (Vec::new(), HashMap::new());
    for repeat in all_repeats.iter().take(MOST_REPEATS) {
        let repo = &repeat.declines[0].pull.repo;
        if !rules.contains_key(repo) {
            rules.insert(repo, rules_of(services, repo, &boards).await?);
        }
        repeats.push(repeated(repeat, &rules[repo], &boards));
    }
    Ok(InsightsView {
        figures: insights::figures(&chosen),
        repeats,
        more_repeats: all_repeats.len().saturating_sub(MOST_REPEATS) as u32,
        repos: repos.into_values().collect(),
        flaky: checks::flaky(flakes),
        problems,
    })
}

fn records_of(
    services: &Services,
    board: &Board,
    posted: &PostedReplies,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Record>> {
    let mut files = BTreeMap::new();
    for (id, file) in services.home.analyses()?.read_all(board.key())? {
        match file.content {
            Ok(analysis) if analysis.decided.is_some() && !id.is_check() && !id.is_conflict() => {
                drop(files.insert(id, analysis))
            }
            Ok(_) => {}
            Err(problem) => problems.push(problem),
        }
    }
    let record = |feedback: Feedback| Record { pull: board.key().clone(), feedback, ..Record::default() };
    let can_wait = board.is_synced && board.is_followed() && board.pull.state == PullState::Open;
    let mut records = Vec::new();
    for item in
        board.items.iter().filter(|item| !item.is_orphan() && item.check.is_none() && !item.is_conflict())
    {
        // A decision that has lapsed still counts, and its item waits again besides.
        let analysis = files.remove(item.id());
        if item.feedback.source == Source::Change {
            continue;
        }
        let is_waiting = can_wait && item.view == View::Waiting;
        let on_body = item.feedback.answered_at.filter(|_| item.feedback.thread.is_none());
        let answered_at = on_body.or_else(|| posted.answered_at(&board.pull, item.id(), analysis.as_ref()));
        let answered_at = answered_at.filter(|_| analysis.is_some() || item.view != View::SetAside);
        if analysis.is_some() || is_waiting || answered_at.is_some() {
            let known = Record { is_waiting, answered_at, ..record(Feedback::clone(&item.feedback)) };
            records.push(match &analysis {
                Some(analysis) => decided(known, analysis),
                None => known,
            });
        }
    }
    // What is left was followed up, was deleted, or is on a pull request that is not cached.
    for (id, analysis) in &files {
        let answered_at = posted.answered_at(&board.pull, id, Some(analysis));
        records.push(decided(Record { answered_at, ..record(as_filed(id, analysis)) }, analysis));
    }
    Ok(records)
}

/// The private rules, the shared ones as last fetched, and those that a round is about to share.
async fn rules_of(services: &Services, repo: &str, boards: &[Board]) -> Result<Vec<Suppression>> {
    let mut rules = services.home.config.suppressions(repo)?;
    let mut shared = None;
    for board in boards.iter().filter(|board| board.key().repo.eq_ignore_ascii_case(repo)) {
        rules.extend(board.work.suppressions.iter().cloned());
        // The boards come newest first.
        if shared.is_none()
            && let Some((clone, branch)) = services.clones.last_branch(board).await
        {
            shared = shared_suppressions(&clone.history()?, &branch).or_log();
        }
    }
    rules.extend(shared.into_iter().flatten());
    Ok(rules)
}

fn decided(record: Record, analysis: &Analysis) -> Record {
    let Some(decided) = &analysis.decided else { return record };
    Record {
        decision: Some(decided.decision()).filter(|decision| decided.outcome == (*decision).into()),
        decided_at: decided.at,
        reply: decided.reply.clone().or_else(|| analysis.suggested_reply.clone()),
        was_moot: analysis.rule.as_deref().is_some_and(|rule| MOOT.contains(&rule)),
        ..record
    }
}

fn as_filed(id: &ItemId, analysis: &Analysis) -> Feedback {
    let author = |login: String| Author { is_bot: looks_like_bot(&login), login, ..Author::default() };
    let place = |location: &str| Place {
        path: location.rsplit_once(':').map_or(location, |(path, _)| path).to_owned(),
        ..Place::default()
    };
    Feedback {
        id: id.clone(),
        author: analysis.author.clone().map(author).unwrap_or_default(),
        title: analysis.title.clone().unwrap_or_else(|| id.to_string()),
        body: analysis.comment.clone().unwrap_or_default(),
        created_at: analysis.created_at.unwrap_or_default(),
        place: analysis.location.as_deref().map(place),
        ..Feedback::default()
    }
}

/// An analysis file does not say whether its author is a bot, so a login that is a bot's in one record is in all.
fn name_bots(records: &mut [Record]) {
    let name = |author: &Author| author.login.trim_end_matches("[bot]").to_lowercase();
    let authors = records.iter().map(|record| &record.feedback.author);
    let bots: HashSet<String> = authors.filter(|author| author.is_bot).map(name).collect();
    for Record { feedback, .. } in records {
        feedback.author.is_bot = bots.contains(&name(&feedback.author));
    }
}

fn repeated(repeat: &Repeat, rules: &[Suppression], boards: &[Board]) -> RepeatedDecline {
    let newest = repeat.declines[0];
    let mut reviewers: Vec<String> =
        repeat.declines.iter().map(|it| it.feedback.author.login.clone()).collect();
    reviewers.sort();
    reviewers.dedup();
    // A shared rule goes out with a round, so it needs a pull request that is still open.
    let open = boards.iter().filter(|board| board.is_synced && board.pull.state == PullState::Open);
    let is_open = |record: &&Record| open.clone().any(|board| board.key() == &record.pull);
    let open = repeat.declines.iter().copied().find(is_open);
    let example = open.unwrap_or(newest);
    RepeatedDecline {
        repo: newest.pull.repo.clone(),
        title: newest.feedback.title.clone(),
        reviewers,
        declined: repeat.declines.len() as u32,
        pulls: repeat.pulls(),
        covered: repeat.matched_by(rules),
        rule: repeat.rule(rules),
        example: OnItem { pull: example.pull.clone(), id: example.feedback.id.clone() },
        can_share: open.is_some(),
    }
}

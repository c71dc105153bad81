//! Turning a round into the Plan that would go out, and the entries that show it.

use crate::board::{Board, Item, Relations, ResolvedFix, fix_reply, hints};
use crate::model::{
    Author, Choice, CommitId, Decided, Decision, Feedback, FileEdit, FixOutcome, FollowUp, Held, HeldReason,
    ItemId, LineRange, Outcome, Patch, Plan, PlannedCommit, PlannedItem, PlannedUpdate, Problem,
    PublishedWork, Push, Route, first_chars, normalized,
};
use crate::reading::{quotation, quoted};
use crate::round::{
    Commits, after_round, check_proof, claimed_fix_below, naming_its_commit, rests_on_code, settle_hashes,
    update,
};
use crate::rules::code;
use crate::rules::reply::{self, COMMIT, ISSUE};
use crate::wire::{Entry, LeftOut, RestackView};

#[derive(Default)]
pub struct Planned {
    pub plan: Plan,
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    pub restacks: Vec<RestackView>,
}

impl Planned {
    /// An entry names the lead of its group only while the lead goes out too.
    pub(super) fn unlink_hidden_leads(&mut self) {
        let shown: Vec<ItemId> = self.entries.iter().map(|entry| entry.id.clone()).collect();
        for entry in &mut self.entries {
            entry.lead.take_if(|lead| !shown.contains(lead));
        }
    }
}

/// `commits` holds the reason where the branch cannot take fixes, and is absent where none are wanted.
pub fn plan(board: &Board, items: &[&Item], commits: Option<&Result<Commits, Problem>>) -> Planned {
    let mut planned = Planned::default();

    planned.plan.pull = board.key().clone();
    planned.plan.footer.clone_from(&board.settings.footer);
    planned.plan.push =
        ready(commits).ok().filter(|commits| !commits.built.commits.is_empty()).map(|it| push(board, it));
    for item in items {
        let Some(decided) = &item.decided else { continue };
        let left_out = |held: Held| {
            let fix = commits.and_then(|commits| commits.as_ref().ok()?.fixes.of(item.id()));
            let file = ready(commits).ok().and_then(|commits| update::file_of(item, commits));
            let diff = match fix.map(|(_, fix)| &fix.change) {
                Some(ResolvedFix::Patch(patch)) => code::diff(patch),
                Some(_) | None => file.map(|file| file.diff.clone()).unwrap_or_default(),
            };
            LeftOut {
                id: item.id().clone(),
                title: item.feedback.title.clone(),
                outcome: decided.outcome,
                held,
                diff,
                digest: fix.map(|(_, fix)| fix.change.digest()).or_else(|| file?.digest.clone()),
            }
        };
        match entry(board, item, decided, commits, planned.plan.push.is_some()) {
            Ok((item, entry)) => {
                match &item.blocked {
                    Some(problem) => {
                        planned.left_out.push(left_out(Held::new(HeldReason::Blocked, problem.clone())))
                    }
                    None => planned.entries.push(entry),
                }
                planned.plan.items.push(item);
            }
            Err(held) => planned.left_out.push(left_out(*held)),
        }
    }
    // A reviewer is not called back to a pull request on which an answer is still missing.
    if board.work.request_review && planned.left_out.is_empty() && board.doubt.is_none() {
        planned.plan.reviewers = reviewers(board);
    }
    planned.unlink_hidden_leads();
    planned
}

fn push(board: &Board, commits: &Commits) -> Push {
    let successors = commits.branch.commits.iter().map(|old| (old.clone(), after_round(old, commits)));
    Push {
        branch: board.pull.head_branch.clone(),
        head: commits.built.head.clone(),
        commits: (commits.built.commits.iter())
            .map(|it| PlannedCommit { id: it.id.clone(), tree: it.tree.clone(), message: it.message.clone() })
            .collect(),
        replaces: successors.filter(|(old, new)| old != new).collect(),
        update: commits.built.pushed_update().map(|it| PlannedUpdate {
            method: it.method,
            check: it.check,
            base_branch: it.base_branch.clone(),
            onto: it.onto.clone(),
        }),
    }
}

/// Those who reviewed and can be asked again. Bots review again by themselves, except for Copilot.
pub fn reviewers(board: &Board) -> Vec<Author> {
    let pull = &board.pull;
    let mut reviewers: Vec<Author> = Vec::new();
    let may_ask = board.gate.is_none() && pull.refuses_review_request().is_none();
    for author in pull.reviews.iter().map(|review| &review.comment.author).filter(|_| may_ask) {
        let needs_asking = !author.is_bot || author.is_copilot() && pull.can_ask_copilot;
        let is_other = !author.is(&pull.viewer) && !author.is(&pull.author.login);
        if is_other && needs_asking && author.id.is_some() && !reviewers.contains(author) {
            reviewers.push(author.clone());
        }
    }
    reviewers
}

fn entry(
    board: &Board,
    item: &Item,
    decided: &Decided,
    commits: Option<&Result<Commits, Problem>>,
    pushes: bool,
) -> Result<(PlannedItem, Entry), Box<Held>> {
    let (feedback, outcome, decision) = (&item.feedback, decided.outcome, decided.decision());
    if item.is_orphan() && !board.is_body(item.id()) && !item.is_silent() {
        let what = if item.id().is_check() { "check" } else { "comment" };
        let cause = format!("The {what} is not on the pull request.");
        return Err(hold(HeldReason::Blocked, cause, "Undo the decision, or delete its analysis file."));
    }
    if let Some(held) = board.held_in_doubt(item) {
        return Err(Box::new(held));
    }
    let issue = (decided.follow_up && board.gate.is_none() && !item.feedback.source.posts_nothing())
        .then(|| follow_up(board, item));
    if let Some(problem) = issue.as_ref().and_then(|_| board.pull.refuses_issue()) {
        return Err(blocked_by(problem));
    }
    let is_skipped = item.work.choice == Some(Choice::Skip);
    let nowhere = |note: &str| (Route::Nowhere, Some(note.to_owned()));
    let is_silent = decided.is_wordless();
    let rerun = board.planned_rerun(item, pushes)?;
    let (route, route_note) = match board.route(item) {
        _ if rerun.is_some() && pushes => {
            nowhere("No re-run is sent, since the push starts every check afresh.")
        }
        _ if rerun.is_some() => nowhere("Every failed job of its run starts again. Nothing is posted."),
        found if item.check.is_some() || item.is_conflict() => found,
        _ if is_silent && outcome == Outcome::Defer => nowhere("Deferred with no reply."),
        _ if is_silent => nowhere("No reply is sent."),
        (route, _) if route != Route::Nowhere && board.is_answered(item, outcome) => {
            nowhere("The reply has been sent.")
        }
        found => found,
    };
    let speaks = matches!(route, Route::Thread | Route::Conversation) && !is_skipped;

    let draft = board.draft(item, outcome).filter(|_| !is_silent);
    let is_typed = draft.as_ref().is_some_and(|draft| draft.is_typed);
    let typed = draft.as_ref().filter(|draft| draft.is_typed && route != Route::Nowhere);
    let spent = PublishedWork {
        fix: item.work.fix_digest().filter(|_| decision == Decision::Implement),
        draft: typed.map(|draft| normalized(&draft.text).trim().to_owned()),
    };
    let mut text = draft.map(|draft| draft.text).unwrap_or_default();
    let has_draft = !text.is_empty();
    let mut commit = None;
    if speaks && rests_on_code(item, &text) {
        check_proof(board, item, ready(commits)?)?;
    }
    if speaks && let Some(doubt) = claimed_fix_below(board, item).and_then(|it| it.doubt.clone()) {
        return Err(blocked_by(doubt));
    }
    if item.is_resolution() {
        commit = Some(update::resolved_in(item, ready(commits)?)?);
    } else if decision == Decision::Implement {
        let (fixed_in, generated) = fixed_in(board, item, ready(commits)?)?;
        text = if text.is_empty() { generated } else { naming_its_commit(&text) };
        commit = Some(fixed_in);
    }
    let unknown_hash_hint = match route != Route::Nowhere && !is_skipped {
        true => settle_hashes(board, item, commits, &mut text, &mut commit)?,
        false => None,
    };
    if let Some(commit) = &commit {
        board.pull.check_holds(commit).map_err(blocked_by)?;
    }
    if issue.is_some() && !text.is_empty() && !text.contains(ISSUE) {
        text = format!("{text}\n\nTracked in {ISSUE}.");
    }
    let mut hints = if has_draft { hints(outcome.draft(), &text) } else { Vec::new() };
    hints.extend(unknown_hash_hint.filter(|_| is_typed));
    if decision == Decision::Implement {
        hints.extend(elsewhere_hint(board, item, ready(commits)?));
    }
    if speaks {
        let unfilled = [commit.is_none().then_some(COMMIT), issue.is_none().then_some(ISSUE)];
        check_reply(outcome, &text, is_typed, &Vec::from_iter(unfilled.into_iter().flatten()))?;
    }

    let resolve = board.resolves(item, outcome);
    let shares_thread = feedback.point.is_some() || !board.thread_mates(item).is_empty();
    if shares_thread && !outcome.stays_open() && board.has_open_points(item) {
        hints.push("The thread stays open until its other points are closed.".to_owned());
    }
    let quote = (speaks && (shares_thread || route == Route::Conversation)).then(|| quote(feedback));
    let mention = quote.as_ref().and_then(|_| mention(&feedback.author));
    let reacts_to = board.thumbs_up_target(item).filter(|_| outcome == Outcome::Done);
    let posted = board.thread_comments(item).iter().filter(|comment| !comment.is_pending);
    let is_swallowed = speaks && route == Route::Thread && board.pull.has_my_pending_review();
    let planned = PlannedItem {
        id: item.id().clone(),
        work: item.work_key().to_owned(),
        spent,
        // A report has no other place for the name of the job that ran again.
        title: match &rerun {
            Some(_) => format!("{}: {}", feedback.author.login, feedback.title),
            None => feedback.title.clone(),
        },
        outcome,
        decided: decided.digest(),
        request: feedback.request_digest.clone(),
        thread: feedback.thread.clone(),
        seen: posted.map(|comment| comment.id.clone()).collect(),
        commit: commit.clone(),
        reply: Some(text.clone()).filter(|text| !text.is_empty() && !is_skipped && route != Route::Nowhere),
        quote: quote.clone(),
        mention: mention.clone(),
        wording: board
            .thread(item)
            .filter(|_| shares_thread)
            .map(|thread| thread.wording(&board.pull.viewer)),
        route: if is_skipped { Route::Nowhere } else { route },
        resolve: resolve && !is_skipped,
        thumbs_up: reacts_to.filter(|_| decided.thumbs_up && !is_skipped).cloned(),
        issue: issue.clone(),
        rerun,
        blocked: is_swallowed.then(Problem::pending_review),
    };
    let entry = Entry {
        id: item.id().clone(),
        title: feedback.title.clone(),
        author: feedback.author.clone(),
        decision,
        outcome,
        lead: item.lead.clone(),
        commit,
        reply: if route == Route::Nowhere { String::new() } else { text },
        quote,
        mention,
        route,
        route_note,
        choice: item.work.choice,
        hints,
        resolve: (board.can_resolve(item) && !outcome.stays_open()).then_some(resolve),
        thumbs_up: reacts_to.map(|_| decided.thumbs_up),
        issue,
    };
    Ok((planned, entry))
}

/// A fix that was made for another item can have been chosen by mistake.
fn elsewhere_hint(board: &Board, item: &Item, commits: &Commits) -> Option<String> {
    let ResolvedFix::Patch(patch) = &commits.fixes.of(item.id())?.1.change else { return None };
    let path =
        Relations { board, branch: &commits.branch, history: &*commits.history }.missed_file(patch, item)?;
    Some(format!("This shared fix changes nothing in {path}. Check that it answers this comment too."))
}

/// A point's first paragraph where that is short, and otherwise the item's own first sentence.
fn quote(feedback: &Feedback) -> String {
    let whole = feedback.point.as_ref().map(|_| quotation(&feedback.body)).unwrap_or_default();
    let first = whole.lines().next().filter(|line| line.len() <= 300 && !line.starts_with("> ```"));
    first.map_or_else(|| quoted(feedback.follow_up_title.as_ref().unwrap_or(&feedback.title)), str::to_owned)
}

/// A bot would take its name for a command, and a deleted account is nobody.
fn mention(author: &Author) -> Option<String> {
    let is_login = author.login.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    (!author.is_bot && is_login && *author != Author::default()).then(|| author.login.clone())
}

/// The commit that holds the item's fix once the round is pushed, and the reply where the person has typed none.
fn fixed_in(board: &Board, item: &Item, commits: &Commits) -> Result<(CommitId, String), Box<Held>> {
    let unprepared = || hold(HeldReason::NoFix, "This fix has not been prepared.", "Retry.");
    let (mut owner, fix) = commits.fixes.of(item.id()).ok_or_else(unprepared)?;
    let own = (owner, fix);
    match &fix.change {
        ResolvedFix::Held(held) => return Err(Box::new(held.clone())),
        ResolvedFix::OnBranch(commit) => {
            update::check_commit_outlasts(commit, commits)?;
            let reply = item.confirmed_reply().unwrap_or_else(|| fix_reply(board, item, own, None));
            return Ok((after_round(commit, commits), reply));
        }
        ResolvedFix::Patch(_) | ResolvedFix::Reword { .. } | ResolvedFix::Shared(_) => {}
    }
    if let Some(FixOutcome::SameAs { item }) = commits.built.outcomes.get(owner) {
        owner = item;
    }
    match commits.built.outcomes.get(owner) {
        Some(FixOutcome::Committed { commits: made, span }) => {
            let patch = &commits.history.patch(span).ok_or_else(Held::unreadable)?;
            check_kept(&fix.change, patch, commits)?;
            update::check_outlasts(patch, commits)?;
            let commit = nearest_commit(board, item, made, commits).ok_or_else(unprepared)?;
            Ok((commit.clone(), fix_reply(board, item, own, Some(patch))))
        }
        Some(FixOutcome::OnBranch) => {
            if let ResolvedFix::Patch(patch) = &fix.change {
                update::check_outlasts(patch, commits)?;
            }
            Ok((after_round(&commits.branch.head, commits), reply::for_fix(board.summary(item), false)))
        }
        Some(FixOutcome::Held(held)) => Err(Box::new(held.clone())),
        Some(FixOutcome::SameAs { .. }) | None => Err(unprepared()),
    }
}

/// A fix can make several commits, and the reply names the one that changes what this item asked about.
fn nearest_commit<'a>(
    board: &Board,
    item: &Item,
    made: &'a [CommitId],
    commits: &Commits,
) -> Option<&'a CommitId> {
    let relations = Relations { board, branch: &commits.branch, history: &*commits.history };
    let Some(site) = (made.len() > 1).then(|| relations.site(item)).flatten() else { return made.last() };
    let distance = |id: &CommitId| {
        let commit = commits.built.commits.iter().find(|commit| commit.id == *id)?;
        let lines = commit.diff.iter().find(|file| file.path == site.path)?.hunks.iter().flatten();
        let changed = lines.filter_map(|line| line.old.xor(line.new));
        let from_site = |line| Some(site.lines?.distance(LineRange { start: line, end: line }));
        Some(changed.filter_map(from_site).min().unwrap_or_default())
    };
    made.iter().rev().min_by_key(|id| distance(id).unwrap_or(u32::MAX))
}

/// "Fixed" is true only of a change that the new head holds. `committed` is the fix after its hooks.
fn check_kept(fix: &ResolvedFix, committed: &Patch, commits: &Commits) -> Result<(), Box<Held>> {
    let tip = commits.built.pushed_update().map(|update| &update.before).or(commits.built.tip());
    let (ResolvedFix::Patch(wanted), Some(tip)) = (fix, tip) else { return Ok(()) };
    let at_tip = |edit: &FileEdit| commits.history.whole_file(tip, &edit.path);
    let cause = match committed.iter().find(|edit| {
        !code::is_kept(edit, at_tip(edit).as_ref()) && wanted.iter().any(|it| it.path == edit.path)
    }) {
        Some(edit) => format!("A later fix replaces what this one changes in {}.", edit.path),
        // What was committed is kept and is what was wanted, which saves comparing whole files word by word.
        None if ResolvedFix::Patch(committed.clone()).digest() == fix.digest() => return Ok(()),
        None if wanted.iter().all(|edit| code::is_undone(edit, at_tip(edit).as_ref())) => {
            "A hook takes this change back, so the commit does not hold it.".to_owned()
        }
        None => return Ok(()),
    };
    let next_step = "Edit the fixes so that this change stays, or decline the item and say what you chose.";
    Err(hold(HeldReason::Conflict, cause, next_step))
}

/// `unfilled` are the placeholders for which this item has no value.
fn check_reply(outcome: Outcome, text: &str, is_typed: bool, unfilled: &[&str]) -> Result<(), Box<Held>> {
    let cause = if text.is_empty() && outcome.is_reply() {
        "The reply is empty.".to_owned()
    } else if text.is_empty() {
        "A decline carries its reason, and this one has none.".to_owned()
    } else if !is_typed && reply::says_nothing(text) {
        // What Redress or its agent wrote passed the whole validator then. This is another tool's text.
        format!("The suggested reply does not pass the validator: {}", reply::validate(text).join(" "))
    } else if let Some(word) = unfilled.iter().find(|word| text.contains(**word)) {
        format!("The reply holds {word}, and there is nothing to put in its place.")
    } else {
        return Ok(());
    };
    Err(hold(HeldReason::NoReply, cause, "Write the reply. In a terminal, give it with --reply."))
}

/// The issue holds all that the reviewers asked, since whoever takes it up has not read the thread.
fn follow_up(board: &Board, item: &Item) -> FollowUp {
    const MAX_QUOTED_CHARS: usize = 20_000;
    let feedback = &item.feedback;
    let comments = board.thread_comments(item).iter();
    let earlier = comments.take_while(|comment| comment.url != feedback.url);
    let earlier = earlier.filter(|it| !it.author.is(&board.pull.viewer) && it.minimized.is_none());
    let bodies = earlier.map(|comment| &comment.body).chain([&feedback.body]);
    let quotes: Vec<String> = bodies.map(|body| quotation(body)).collect();
    let mut quotes = quotes.join("\n\n");
    // Cutting inside a line could leave a code span open, and so let the text after it act.
    while quotes.len() > MAX_QUOTED_CHARS {
        quotes.truncate(quotes[..quotes.floor_char_boundary(MAX_QUOTED_CHARS)].rfind('\n').unwrap_or(0));
    }
    let place = feedback.place.as_ref().map(|place| match place.best_lines() {
        Some(lines) => format!(", at line {} of {}", lines.end, reply::file_name(&place.path)),
        None => format!(", in {}", reply::file_name(&place.path)),
    });
    let (number, place) = (board.key().number, place.unwrap_or_default());
    let body = format!("Deferred from #{number}{place}:\n\n{quotes}\n\n{}", feedback.url);
    let title = item.work.issue_title.clone().unwrap_or_else(|| first_chars(&feedback.title, 200));
    FollowUp { title, body: item.work.issue_body.clone().unwrap_or(body) }
}

pub fn ready(commits: Option<&Result<Commits, Problem>>) -> Result<&Commits, Box<Held>> {
    match commits {
        Some(Ok(commits)) => Ok(commits),
        Some(Err(problem)) => Err(blocked_by(problem.clone())),
        None => Err(hold(HeldReason::Blocked, "The branch has not been read.", "Retry.")),
    }
}

#[track_caller]
pub(super) fn hold(reason: HeldReason, cause: impl Into<String>, next_step: &str) -> Box<Held> {
    Box::new(Held::because(reason, cause, next_step))
}

fn blocked_by(problem: Problem) -> Box<Held> {
    Box::new(Held::new(HeldReason::Blocked, problem))
}

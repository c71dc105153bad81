//! The item view: its thread, analysis and drafts. Its code comes apart, because that can need a fetch.

use crate::board::{Board, Item, agent_fix_view, hints};
use crate::model::{Comment, Decision, Feedback, Outcome, Result};
use crate::reading::{prose, to_html, to_plain};
use crate::rules::queue;
use crate::services::Services;
use crate::services::boards::summaries::Declined;
use crate::wire::{AnalysisView, CommentView, Earlier, ItemView, OnItem, PerDecision};

pub async fn item(services: &Services, request: OnItem) -> Result<ItemView> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let (feedback, built) = (&item.feedback, services.boards.settled_build(&board));
    let draft = |decision: Decision| board.draft(item, decision).map(|draft| draft.text).unwrap_or_default();
    let (route, route_note) = board.route(item);
    let duplicates = board.group(item).into_iter().filter(|other| other.id() != item.id());
    let can_undo = item.decided.is_some() && (item.executed_at.is_none() || item.is_silent());
    let resolves = |draft: Decision| {
        let likely = if draft == Decision::Defer { Outcome::Answer } else { draft.into() };
        board.resolves(item, item.outcome().filter(|it| it.draft() == draft).unwrap_or(likely))
    };
    let says_more = feedback.body.contains('\n') || prose(&feedback.body).trim() != feedback.title;
    Ok(ItemView {
        row: board.row(item, built.as_ref()),
        url: feedback.url.clone(),
        category: feedback.category.clone(),
        reading_note: feedback.reading_note.clone(),
        comments: if item.check.is_some() || item.is_conflict() {
            Vec::new()
        } else {
            comments(&board, item)
        },
        check: board.check_view(item),
        point_html: (feedback.point.is_some() && says_more).then(|| to_html(&feedback.body)),
        can_split: board.check_splittable(item).is_ok(),
        agent_prompt: feedback.agent_prompt.clone(),
        for_agent: super::mcp::request_for_agent(&board, item),
        duplicates: duplicates.map(|other| board.row(other, built.as_ref())).collect(),
        disagreeing: board.disagreeing(item).map(|other| board.row(other, built.as_ref())).collect(),
        analysis: analysis_view(services, &board, item),
        analysis_failure: board.failed_analysis(item).cloned(),
        analysis_problem: item.broken().cloned(),
        has_agent: services.agents.is_on(&board),
        earlier: earlier(services, &board, item)?,
        drafts: PerDecision::new(draft),
        is_typed: PerDecision::new(|decision| board.draft(item, decision).is_some_and(|it| it.is_typed)),
        hints: PerDecision::new(|decision| hints(decision, &draft(decision))),
        saved_replies: board.settings.saved_replies.clone(),
        route,
        route_note,
        resolve: board.can_resolve(item).then(|| PerDecision::new(resolves)),
        until: item.decided.as_ref().and_then(|decided| decided.until),
        follow_up: item.decided.as_ref().is_some_and(|decided| decided.follow_up),
        thumbs_up: board.thumbs_up_target(item).map(|_| item.decided.as_ref().is_some_and(|it| it.thumbs_up)),
        can_undo: can_undo && board.frozen(item).is_none(),
        agent: agent_fix_view(&board, item),
        work_tree: item.work.work_tree.as_ref().map(|open| open.path.display().to_string()),
    })
}

fn analysis_view(services: &Services, board: &Board, item: &Item) -> Option<AnalysisView> {
    let analysis =
        item.analysis().filter(|it| it.recommendation.is_some() || !it.advice.trim().is_empty())?;
    Some(AnalysisView {
        path: item.file.as_ref()?.path.display().to_string(),
        confidence: analysis.confidence,
        rule: analysis.rule.clone(),
        html: to_html(&analysis.advice),
        is_stale: services.boards.is_stale(board, item),
        judgement: analysis.judgement.clone(),
        plan: analysis.plan.clone(),
        question: analysis.question.clone(),
    })
}

fn earlier(services: &Services, board: &Board, item: &Item) -> Result<Option<Earlier>> {
    if let Some((decided, when)) = &item.earlier {
        let is_unsent = item.is_earlier_unsent;
        // A reply to a fix that never went out is still a draft, and is shown as one.
        let is_draft = item.was_overtaken && decided.outcome == Outcome::Implement;
        let reply = decided
            .reply
            .clone()
            .or_else(|| last_answer(board, item).filter(|_| !is_unsent))
            .filter(|_| !is_draft);
        return Ok(Some(Earlier {
            decision: decided.decision(),
            outcome: decided.outcome,
            reply,
            when: (*when).to_owned(),
            is_unsent,
        }));
    }
    if item.decided.is_some() || item.check.is_some() || item.is_conflict() {
        return Ok(None);
    }
    for (other, points) in services.boards.declined_in(&board.key().repo)? {
        for Declined { title, body, reply } in points {
            if queue::same_point(&Feedback { title, body, ..Feedback::default() }, &item.feedback) {
                let (reply, when) = (Some(reply), format!("in {}", other.label()));
                return Ok(Some(Earlier {
                    decision: Decision::Decline,
                    outcome: Outcome::Decline,
                    reply,
                    when,
                    is_unsent: false,
                }));
            }
        }
    }
    Ok(None)
}

/// What the person last wrote in the item's thread, without its marker.
fn last_answer(board: &Board, item: &Item) -> Option<String> {
    let mine = board.thread(item)?.comments.iter().rfind(|comment| comment.author.is(&board.pull.viewer))?;
    let lines: Vec<&str> = mine.body.lines().filter(|line| !crate::model::has_marker(line)).collect();
    Some(lines.join("\n").trim().to_owned())
}

fn comments(board: &Board, item: &Item) -> Vec<CommentView> {
    let view = |comment: &Comment| CommentView {
        author: comment.author.clone(),
        is_me: comment.author.is(&board.pull.viewer),
        html: to_html(&comment.body),
        text: to_plain(&comment.body, &comment.author),
        created_at: comment.created_at,
        is_edited: comment.edited_at.is_some(),
        minimized: comment.minimized.clone(),
    };
    let feedback = &item.feedback;
    match board.thread(item) {
        Some(thread) => thread.comments.iter().filter(|comment| !comment.is_pending).map(view).collect(),
        None => vec![view(&Comment {
            author: feedback.author.clone(),
            body: feedback.point.as_ref().map_or(&feedback.body, |point| &point.whole).clone(),
            created_at: feedback.created_at,
            edited_at: feedback.edited_at,
            ..Comment::default()
        })],
    }
}

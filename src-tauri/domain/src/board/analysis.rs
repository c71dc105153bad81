//! What the rules and the agent still have to analyse, and whose words an agent may read unasked.

use crate::board::{Board, Item};
use crate::model::{Analysis, Author, ItemId, Problem, ProblemCode, SUGGESTION_APPLIES, Source, digest};
use crate::wire::{Analysing, Renew, View};

/// Whose words an agent may be given. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Voices {
    Mine,
    Insiders,
    Anyone,
}

pub fn is_for_rules(item: &Item, renew: Renew, has_judge: bool) -> bool {
    is_due(item, renew, has_judge) && !is_kept(item, renew, has_judge)
}

/// Whether only another tool's advice keeps the item from being analysed.
pub fn is_kept(item: &Item, renew: Renew, has_judge: bool) -> bool {
    renew != Renew::All
        && item.analysis().is_some_and(|file| file.is_foreign)
        && is_due(item, renew, has_judge)
}

fn is_due(item: &Item, renew: Renew, has_judge: bool) -> bool {
    let only_applies = |file: &Analysis| file.rule.as_deref() == Some(SUGGESTION_APPLIES);
    let is_void = item.has_outdated_analysis() && item.analysis().is_some_and(|file| file.by_rules);
    let lacks_advice =
        is_void || item.advice().is_none() || (has_judge && item.analysis().is_some_and(only_applies));
    // A check has rules of its own, whose advice is derived with the board.
    item.view == View::Waiting
        && item.broken().is_none()
        && !item.is_orphan()
        && item.check.is_none()
        && !item.is_conflict()
        && (renew != Renew::Nothing || lacks_advice)
}

impl Board {
    /// Changes when there is something new to analyse.
    pub fn analysis_digest(&self) -> String {
        let waiting = self.items.iter().filter(|item| item.view == View::Waiting);
        let mut parts: Vec<&str> =
            waiting.flat_map(|item| [item.id().as_str(), &item.feedback.request_digest]).collect();
        let settings = format!(
            "{:?} {} {}",
            self.settings.nitpicks,
            self.is_judged_unasked(),
            self.settings.agent_unconfined
        );
        parts.extend([self.pull.head.as_str(), &settings]);
        digest(&parts, 16)
    }

    /// Whether the rules would find anything to do, or to complain of.
    pub fn has_unanalysed(&self) -> bool {
        let has_judge = self.is_judged_unasked();
        self.items.iter().any(|item| item.broken().is_some() || is_for_rules(item, Renew::Nothing, has_judge))
    }

    /// Whether the agent analyses in the background. Someone else's pull request is untrusted text.
    pub fn is_judged_unasked(&self) -> bool {
        self.settings.background_analysis && self.pull.is_mine() && self.has_agent
    }

    pub fn is_from(&self, item: &Item, voices: Voices) -> bool {
        match voices {
            Voices::Mine => self.is_my_own(item),
            Voices::Insiders => self.is_trusted(item),
            Voices::Anyone => true,
        }
    }

    /// Whether the person wrote the item, or has had it implemented as it reads now.
    pub fn is_asked_for(&self, item: &Item) -> bool {
        item.work.asked_for.as_ref() == Some(&item.feedback.request_digest) || self.is_my_own(item)
    }

    /// An imported finding is another tool's text, and so is the description of someone else's pull request.
    fn is_my_own(&self, item: &Item) -> bool {
        let (source, viewer) = (item.feedback.source, &self.pull.viewer);
        let mut writers =
            self.thread_comments(item).iter().map(|it| &it.author).chain([&item.feedback.author]);
        let is_my_comment =
            matches!(source, Source::Thread | Source::Body) && writers.all(|it| it.is(viewer));
        self.pull.is_mine() && (is_my_comment || matches!(source, Source::Note | Source::Change))
    }

    /// Whether everyone who wrote in the item's thread is the person, a collaborator or an installed bot.
    pub fn is_trusted(&self, item: &Item) -> bool {
        let pull = &self.pull;
        let is_insider = |author: &Author| {
            let reviews = pull.reviews.iter().map(|it| &it.comment);
            let mut all = pull.thread_comments().chain(reviews).chain(&pull.comments);
            author.is_bot
                || author.is(&pull.viewer)
                || all.any(|comment| comment.is_by_collaborator && &comment.author == author)
        };
        let writers = self.thread_comments(item).iter().map(|comment| &comment.author);
        // A log holds whatever the code, its dependencies and the network made a job print.
        item.check.is_none()
            && (item.feedback.source.is_local() || writers.chain([&item.feedback.author]).all(is_insider))
    }

    pub fn analysing(&self, item: &Item) -> Option<Analysing> {
        match self.failed_analysis(item) {
            _ if self.analysing.contains(&Subject::Item(item.id().clone())) => Some(Analysing::Running),
            Some(problem) if problem.code == ProblemCode::Cancelled => Some(Analysing::Cancelled),
            Some(_) => Some(Analysing::Failed),
            None => None,
        }
    }

    /// Why the agent's last analysis of an item that still waits gave no verdict.
    pub fn failed_analysis(&self, item: &Item) -> Option<&Problem> {
        self.work.failed_analyses.get(item.id()).filter(|_| item.view == View::Waiting)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Item(ItemId),
    Intent,
}

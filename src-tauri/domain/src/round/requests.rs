//! What a round asks of git: the commits that are wanted, and those that were built.

use crate::board::{Board, Fixes, Item, ResolvedFix};
use crate::model::{Branch, Built, Change, FixRequest, History, Identity, Source};
use crate::reading::BARE_SUGGESTION;
use crate::rules::checks;
use crate::rules::subject;
use crate::wire::FixSource;

/// Stands for the suppressions commit among the round's items.
pub const SUPPRESSIONS: &str = "suppressions";

/// The address by which GitHub knows an account without its e-mail.
pub fn no_reply(host: &str, login: &str, number: Option<&str>) -> Identity {
    let host = host.split(':').next().unwrap_or(host);
    let number = number.map(|number| format!("{number}+")).unwrap_or_default();
    Identity { name: login.to_owned(), email: format!("{number}{login}@users.noreply.{host}") }
}

/// The code side of a round.
pub struct Commits {
    pub history: Box<dyn History>,
    pub branch: Branch,
    pub fixes: Fixes,
    pub built: Built,
}

/// Which fixes to build, and on what.
pub struct BuildRequest<'a> {
    pub board: &'a Board,
    pub items: Vec<&'a Item>,
    /// False where only one review or thread is published, which leaves folding, the update and new rules for later.
    pub is_whole: bool,
    /// Runs failed checks and hooks again.
    pub retry: bool,
}

impl BuildRequest<'_> {
    pub fn needs_commits(&self) -> bool {
        !self.items.is_empty() || (self.is_whole && self.board.changes_branch())
    }
}

pub fn wanted(board: &Board, item: &Item, fixes: &Fixes) -> Option<FixRequest> {
    let (_, fix) = fixes.of(item.id()).filter(|(owner, _)| *owner == item.id())?;
    let has_no_stacks = board.key().is_local() && board.pull.commits.is_empty();
    let is_ordinary =
        has_no_stacks || (board.finding(item).is_some_and(|it| it.is_ordinary) && item.work.target.is_none());
    let change = match &fix.change {
        ResolvedFix::Patch(patch) if is_ordinary => Change::Addition(patch.clone()),
        ResolvedFix::Patch(patch) => Change::Fix(patch.clone()),
        ResolvedFix::Reword { commit, message } => {
            Change::Reword { commit: commit.clone(), message: message.clone() }
        }
        ResolvedFix::OnBranch(_) | ResolvedFix::Shared(_) | ResolvedFix::Held(_) => return None,
    };
    let (feedback, pull, digest) = (&item.feedback, &board.pull, Some(fix.change.digest()));
    let finding = board.finding(item);
    let is_suggestion = fix.source == FixSource::Proposal && feedback.change.is_some();
    let is_agents = item.work.agent.report.is_some() || (fix.source == FixSource::Proposal && !is_suggestion);
    let credited = Some(feedback.change_author.as_ref().unwrap_or(&feedback.author)).filter(|author| {
        is_suggestion
            && finding.is_none()
            && board.settings.co_author
            && !author.is(&pull.viewer)
            && author.login != "ghost"
    });
    let co_author = credited.map(|author| {
        let login = if author.is_bot { format!("{}[bot]", author.login) } else { author.login.clone() };
        no_reply(&pull.key.host, &login, author.number.as_deref())
    });
    let paths: Vec<&str> = match &fix.change {
        ResolvedFix::Patch(patch) => patch.iter().map(|edit| edit.path.as_str()).collect(),
        _ => Vec::new(),
    };
    let summary = board.summary(item).map(str::to_owned);
    let subject = item.work.subject.clone().or(summary.clone()).unwrap_or_else(|| match feedback.source {
        _ if is_suggestion => subject::for_suggestion(&feedback.title, &paths),
        Source::Change => subject::for_own_change(&paths),
        _ => item.check.as_ref().map_or_else(|| subject::for_edit(&paths), |it| checks::subject(&it.failed)),
    });
    let has_words =
        feedback.title != BARE_SUGGESTION && item.check.is_none() && feedback.source != Source::Change;
    Some(FixRequest {
        // The quotation marks keep a title such as "Typo: teh" from being read as a trailer.
        purpose: Some(if has_words {
            format!("Addresses “{}”", feedback.title)
        } else {
            subject.clone()
        }),
        id: item.id().clone(),
        title: if feedback.title == BARE_SUGGESTION { subject.clone() } else { feedback.title.clone() },
        subject,
        summary,
        change,
        target: item.work.target.clone().or_else(|| finding?.target.clone()),
        co_author,
        has_subject: item.work.subject.is_some(),
        sign_off: false,
        anyway: item.work.anyway == digest,
        may_run: board.settings.trust_code || item.work.seen == digest || (pull.is_mine() && !is_agents),
    })
}

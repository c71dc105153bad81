//! The fixes that an item had before, so that replacing one never loses it.

use serde::{Deserialize, Serialize};

use super::{AgentReply, Fix, FixKind, FixReport, ItemId, MAX_TURNS, Work};

/// How many former fixes an item keeps. Each one holds whole files.
const KEPT: usize = 8;

/// A fix with all that belongs to it. Code of the agent's that nobody has read stays unread when it comes back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FormerFix {
    /// Absent for the reviewer's proposal.
    pub fix: Option<Fix>,
    summary: Option<String>,
    seen: Option<String>,
    #[serde(rename = "account")]
    report: Option<FixReport>,
    written_on: Vec<ItemId>,
    reply: Option<AgentReply>,
}

impl Work {
    pub fn current_fix(&self) -> FormerFix {
        FormerFix {
            fix: self.fix.clone(),
            summary: self.summary.clone(),
            seen: self.seen.clone(),
            report: self.agent.report.clone(),
            written_on: self.agent.written_on.clone(),
            reply: self.agent.reply.clone(),
        }
    }

    /// Puts `fix` in place of the current one, which is kept for Undo if there is any.
    pub fn replace_fix(&mut self, fix: Option<Fix>, has_proposal: bool) {
        if self.fix != fix && (self.fix.is_some() || has_proposal) {
            self.keep_former(self.current_fix());
        }
        self.summary.take_if(|_| self.fix != fix);
        self.fix = fix;
    }

    /// Follows a copy of another item's fix, so that code of the agent's stays unread here if it is there.
    pub fn copy_report(&mut self, from: &Self) {
        self.seen.clone_from(&from.seen);
        // The agent mends only the original.
        self.agent.report = from.agent.report.clone().map(|report| FixReport { is_edited: true, ..report });
    }

    /// For an edit or a copy of another tool's proposal, which then has to be read like an agent's patch.
    pub fn mark_unread(&mut self) {
        let (summary, test_scenario, flags, ignored) = Default::default();
        let report =
            FixReport { summary, kind: FixKind::LogicChange, test_scenario, flags, ignored, is_edited: true };
        self.agent.report.get_or_insert(report);
    }

    pub fn keep_former(&mut self, former: FormerFix) {
        self.former_fixes.retain(|kept| kept.fix != former.fix);
        self.former_fixes.push(former);
        self.former_fixes.drain(..self.former_fixes.len().saturating_sub(KEPT));
    }

    /// The fix that Undo brings back.
    pub fn previous_fix(&self) -> Option<&FormerFix> {
        self.former_fixes.iter().rfind(|former| former.fix != self.fix)
    }

    /// The current fix becomes the oldest, so undoing again and again comes back to it and loses none.
    pub fn undo_fix(&mut self) {
        self.former_fixes.retain(|former| former.fix != self.fix);
        let Some(former) = self.former_fixes.pop() else { return };
        self.former_fixes.insert(0, self.current_fix());
        self.restore_fix(former);
        let agent = &mut self.agent;
        // The person chose this version, so the agent does not mend it unasked.
        agent.set_task(None);
        (agent.check_turns, agent.review_turns) = (MAX_TURNS, MAX_TURNS);
    }

    /// Puts `former` in place of the current fix, which is not kept.
    pub(super) fn restore_fix(&mut self, former: FormerFix) {
        let FormerFix { fix, summary, seen, report, written_on, reply } = former;
        self.former_fixes.retain(|kept| kept.fix != fix);
        (self.fix, self.summary, self.seen) = (fix, summary, seen);
        (self.agent.report, self.agent.written_on, self.agent.reply) = (report, written_on, reply);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_walks_back_through_every_fix_and_comes_round() {
        let pushed = |name: &str| Some(Fix::Pushed { commit: crate::model::CommitId(name.to_owned()) });
        let mut work = Work::default();
        for fix in [pushed("a"), pushed("b"), pushed("b"), None, pushed("c")] {
            work.replace_fix(fix, true);
        }
        for expected in [None, pushed("b"), pushed("a"), pushed("c")] {
            assert_eq!(work.previous_fix().unwrap().fix, expected);
            work.undo_fix();
            assert_eq!(work.fix, expected);
        }
    }
}

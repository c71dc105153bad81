//! What the person's own agent proposes for an item. It is kept apart from the item's work until they accept it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Decision, FormerFix, ItemId, Outcome, Patch, PullWork, Resolution, Work, digest};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// The name that the agent's program gives itself.
    pub source: String,
    /// Only a fix can be for more than one.
    pub targets: Vec<ProposalTarget>,
    pub outcome: Outcome,
    /// What a fix does, or the reason for an outcome that sends no words.
    pub summary: Option<String>,
    /// An Implement with no code stands for the fix that the item has already.
    pub code: Option<ProposedCode>,
    pub is_dismissed: bool,
    /// Why its code did not fit at the last sync, since a board has no clone to tell by.
    pub misfit: Option<String>,
}

/// An item as it was when the proposal was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProposalTarget {
    /// The key of its work, which stays the same when a follow-up changes its id.
    pub work: String,
    pub id: ItemId,
    /// Its `Feedback::request_digest`.
    pub request: String,
    /// Names the decision and the fix that it had. Any other decision is the person's answer to the proposal.
    pub decided: Option<String>,
    pub reply: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProposedCode {
    /// `clone` is the checkout that it was read from.
    Patch {
        patch: Patch,
        clone: Option<PathBuf>,
    },
    Resolution {
        resolution: Box<Resolution>,
    },
}

impl Proposal {
    pub fn patch(&self) -> Option<&Patch> {
        match self.code.as_ref()? {
            ProposedCode::Patch { patch, .. } => Some(patch),
            ProposedCode::Resolution { .. } => None,
        }
    }

    pub fn is_fix_of(&self, work: &Work) -> bool {
        matches!(&work.fix, Some(super::Fix::Edit { patch }) if Some(patch) == self.patch())
    }

    pub fn resolution(&self) -> Option<&Resolution> {
        match self.code.as_ref()? {
            ProposedCode::Resolution { resolution } => Some(resolution),
            ProposedCode::Patch { .. } => None,
        }
    }

    /// Changes when anything that the agent said does.
    pub fn version(&self) -> String {
        let Self { source, targets, outcome, summary, code, .. } = self;
        digest(&[&serde_json::json!([source, targets, outcome, summary, code]).to_string()], 16)
    }
}

impl PullWork {
    /// Takes the item with this work key out of its proposals, and drops a proposal that is left with none.
    pub fn forget_proposals(&mut self, work: &str) {
        for proposal in &mut self.proposals {
            proposal.targets.retain(|target| target.work != work);
        }
        self.proposals.retain(|proposal| !proposal.targets.is_empty());
    }
}

/// What accepted proposals have put in place of the person's own work, so that Undo can give that back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Accepted {
    /// The draft before, and the reply that took its place.
    drafts: BTreeMap<Decision, (Option<String>, String)>,
    fix_before: Option<FormerFix>,
    /// The source of each accepted fix, by its `Work::fix_digest`.
    fixes: BTreeMap<String, String>,
}

impl Work {
    /// Call it before the proposal's reply and fix are stored.
    pub fn note_acceptance(&mut self, proposal: &Proposal, reply: Option<&str>) {
        let (draft, fix) = (proposal.outcome.draft(), self.current_fix());
        if let Some(reply) = reply {
            let drafts = &mut self.accepted.get_or_insert_default().drafts;
            drafts.insert(draft, (self.drafts.get(&draft).cloned(), reply.to_owned()));
        }
        if let Some(patch) = proposal.patch() {
            let is_own = self.fix_proposed_by().is_none();
            let accepted = self.accepted.get_or_insert_default();
            if is_own {
                accepted.fix_before = Some(fix);
            }
            accepted
                .fixes
                .insert(super::Fix::Edit { patch: patch.clone() }.digest(), proposal.source.clone());
        }
    }

    /// The source of the proposal that the fix came from, unless it has been edited since.
    pub fn fix_proposed_by(&self) -> Option<&str> {
        self.accepted.as_ref()?.fixes.get(&self.fix_digest()?).map(String::as_str)
    }

    /// Gives back what accepting replaced. A reply or a fix that the person has changed since is theirs, and stays.
    pub fn undo_acceptance(&mut self) {
        let is_proposed_fix = self.fix_proposed_by().is_some();
        let Some(accepted) = self.accepted.take() else { return };
        for (decision, (before, reply)) in accepted.drafts {
            if self.drafts.get(&decision) == Some(&reply) {
                self.drafts.remove(&decision);
                self.drafts.extend(before.map(|text| (decision, text)));
            }
        }
        if let Some(before) = accepted.fix_before.filter(|_| is_proposed_fix) {
            self.restore_fix(before);
        }
    }
}

//! Whether the code of a proposal fits the branch, the round's fixes and the proposals before it.

use super::Layers;
use crate::board::{Item, Offer, Relations};
use crate::model::{ItemId, Outcome, Patch, Proposal};
use crate::rules::code;

#[derive(Debug, PartialEq)]
pub enum Fit {
    Fits,
    /// It was made on top of another proposal, which has not been accepted.
    Waits,
    /// The reason, as a sentence.
    Misfit(String),
}

impl Fit {
    pub fn of(relations: Relations, Offer { proposal, item, .. }: Offer) -> Self {
        let Relations { board, branch, history } = relations;
        let Some(patch) = proposal.patch() else {
            let is_missing = proposal.implements_own_fix() && relations.patch(item).is_none();
            let reason = "The item has no suggested change that applies to the branch.";
            return if is_missing { Self::Misfit(reason.to_owned()) } else { Self::Fits };
        };
        let reason = match code::replay(patch, &|path| history.whole_file(&branch.head, path)) {
            Ok(left) if left.is_empty() => {
                return Self::Misfit("The branch holds this change already.".to_owned());
            }
            Ok(_) => return Self::Fits,
            Err(reason) => reason,
        };
        let applies_on = |layers: Layers| code::replay(patch, &|path| layers.base(path)).is_ok();
        if applies_on(Layers::under(board, item, branch, history)) {
            Self::Fits
        } else if applies_on(with_proposals(relations, item)) {
            Self::Waits
        } else {
            Self::Misfit(reason)
        }
    }

    pub fn misfit(self) -> Option<String> {
        match self {
            Self::Misfit(reason) => Some(reason),
            Self::Fits | Self::Waits => None,
        }
    }
}

impl Proposal {
    /// Whether it advises the fix that the item has already, which is most often the reviewer's suggestion.
    pub fn implements_own_fix(&self) -> bool {
        self.outcome == Outcome::Implement && self.code.is_none()
    }
}

/// The round's earlier fixes with the other items' open proposals, which an agent's checkout holds too.
pub fn with_proposals<'a>(Relations { board, branch, history }: Relations<'a>, item: &Item) -> Layers<'a> {
    let mut layers = Layers::under(board, item, branch, history);
    for proposal in board.work.proposals.iter().filter(|proposal| !proposal.is_dismissed) {
        let is_others = proposal.targets.iter().all(|target| target.work != item.work_key());
        if is_others && board.offers_of(proposal).any(|offer| board.is_unanswered(offer)) {
            proposal.patch().inspect(|patch: &&Patch| layers.add(patch));
        }
    }
    layers
}

/// The other items whose fix, or whose open proposal, cannot go out beside this proposal's.
pub fn overlapping(relations: Relations, proposal: &Proposal) -> Vec<ItemId> {
    let board = relations.board;
    let patch_of = |Offer { proposal, item, .. }: Offer| match proposal.implements_own_fix() {
        true => relations.patch(item),
        false => proposal.patch().cloned(),
    };
    let Some(own) = board.offers_of(proposal).next().and_then(patch_of) else { return Vec::new() };
    let named = Vec::from_iter(board.offers_of(proposal).flat_map(|offer| board.group(offer.item)));
    let overlaps = |item: &&Item| {
        let proposed = board.offer(item).filter(|offer| !offer.proposal.is_dismissed).and_then(patch_of);
        let theirs = proposed.or_else(|| item.is_fix().then(|| relations.patch(item)).flatten());
        theirs.is_some_and(|theirs| relations.overlap(&own, &theirs))
    };
    let others = board.items.iter().filter(|item| named.iter().all(|it| it.id() != item.id()));
    others.filter(overlaps).map(|item| item.id().clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{ID, Scene, Story};
    use crate::model::{Blob, Decision, FileEdit, Fix, ProposedCode, Work};
    use crate::rules::code::memory::PATH;
    use crate::wire::ProposalState::{self, Dismissed, Open, Stale};

    const FIXED: &str = "a\n20\nc\n";

    fn patch(before: &str, after: &str) -> Patch {
        vec![FileEdit { path: PATH.into(), before: Some(Blob::file(before)), after: Some(Blob::file(after)) }]
    }

    fn proposal(id: &str, patch: Patch) -> Proposal {
        let board = Scene::after(second_thread).board();
        Proposal {
            source: "agent".to_owned(),
            targets: vec![board.proposal_target(board.item(&id.into()).unwrap(), None)],
            outcome: Outcome::Implement,
            summary: None,
            code: Some(ProposedCode::Patch { patch, clone: None }),
            is_dismissed: false,
            misfit: None,
        }
    }

    fn second_thread(scene: &mut Scene) {
        scene.thread(2, "reviewer-b", 3, "Is a capital not clearer?");
    }

    fn proposed(story: Story) -> Scene {
        let mut scene = Scene::after(second_thread);
        scene.inputs.work.proposals.push(proposal(ID, patch("a\n10\nc\n", FIXED)));
        story(&mut scene);
        scene
    }

    #[test]
    fn a_proposal_is_shown_until_the_item_is_decided_and_is_no_fix_of_it() {
        let cases: [(Story, Option<ProposalState>); 7] = [
            (|_| {}, Some(Open)),
            (|it| it.inputs.work.proposals[0].is_dismissed = true, Some(Dismissed)),
            (|it| it.pull.threads[0].comments[0].body += "\n\nRename it too.", Some(Stale)),
            (|it| it.reply("reviewer-a", "Could you make it configurable?"), Some(Stale)),
            (|it| _ = it.decide(Decision::Decline), None),
            (|it| _ = it.decide(Decision::Implement), None),
            (|it| it.pull.threads[0].is_resolved = true, None),
        ];
        for (number, (story, expected)) in cases.into_iter().enumerate() {
            let board = proposed(story).board();
            let item = board.items.iter().find(|item| item.work_key() == "thread-1").unwrap();
            assert_eq!(board.row(item, None).proposal.map(|row| row.state), expected, "case {number}");
            assert_eq!(item.work, Work::default());
        }
    }

    #[test]
    fn a_patch_fits_waits_for_the_one_below_or_no_longer_applies() {
        let fits = |story: Story| {
            let mut scene = proposed(story);
            scene.inputs.work.proposals.push(proposal("comment-2", patch(FIXED, "a\n21\nc\n")));
            let board = scene.board();
            let relations =
                Relations { board: &board, branch: &scene.history.branch, history: &scene.history };
            let fit = |proposal| match Fit::of(relations, board.offers_of(proposal).next().unwrap()) {
                Fit::Fits => "fits",
                Fit::Waits => "waits",
                Fit::Misfit(_) => "misfit",
            };
            Vec::from_iter(board.work.proposals.iter().map(fit))
        };
        assert_eq!(fits(|_| {}), ["fits", "waits"]);
        assert_eq!(fits(|it| it.inputs.work.proposals[0].is_dismissed = true), ["fits", "misfit"]);
        assert_eq!(
            fits(|it| _ = it.history.commit(&[(PATH, Some(Blob::file("a\n99\nc\n")))])),
            ["misfit"; 2]
        );
        assert_eq!(fits(|it| _ = it.history.commit(&[(PATH, Some(Blob::file(FIXED)))])), ["misfit", "fits"]);
        let accept: Story = |it| {
            it.decide(Decision::Implement);
            it.work().fix = Some(Fix::Edit { patch: patch("a\n10\nc\n", FIXED) });
        };
        assert_eq!(fits(accept), ["fits", "fits"]);
    }

    #[test]
    fn undo_gives_back_what_accepting_replaced_and_keeps_what_was_changed_since() {
        let fix = |after| Some(Fix::Edit { patch: patch("a\n10\nc\n", after) });
        let draft = |text: &str| [(Decision::Implement, text.to_owned())].into();
        let mine = Work { fix: fix("mine\n"), drafts: draft("Half a"), ..Work::default() };
        let mut accepted = mine.clone();
        accepted.note_acceptance(&proposal(ID, patch("a\n10\nc\n", FIXED)), Some("Done."));
        accepted.replace_fix(fix(FIXED), false);
        accepted.drafts = draft("Done.");
        assert_eq!(accepted.fix_proposed_by(), Some("agent"));

        let mut edited = Work { fix: fix("edited\n"), drafts: draft("Done, twice."), ..accepted.clone() };
        let expected = Work { accepted: None, ..edited.clone() };
        accepted.undo_acceptance();
        edited.undo_acceptance();
        assert_eq!([accepted, edited], [mine, expected]);
    }
}

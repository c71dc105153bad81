//! The stacked pull requests' part of a Plan.

use super::Planned;
use crate::model::{Held, ItemId, Outcome, Pull, Restack};
use crate::wire::{LeftOut, RestackView};

/// What a round does with one of the person's pull requests above it.
pub enum Restacking {
    Unchosen,
    Made(Restack),
    /// `digest` names the files that it would have had.
    Held {
        held: Held,
        digest: Option<String>,
    },
}

impl Planned {
    /// A parent has to be added before its children.
    pub fn add_restack(&mut self, child: &Pull, restacking: Restacking) {
        let mut view = RestackView {
            pull: child.key.clone(),
            number: child.key.number,
            title: child.title.clone(),
            branch: child.head_branch.clone(),
            base_branch: child.base_branch.clone(),
            head: child.head.clone(),
            is_chosen: !matches!(restacking, Restacking::Unchosen),
            check: None,
            commits: Vec::new(),
            problem: None,
        };
        match restacking {
            Restacking::Unchosen => {}
            Restacking::Made(restack) => {
                view.check = restack.check;
                (view.head, view.commits) = (restack.push.head.clone(), restack.push.commits.clone());
                self.plan.restacks.push(restack);
            }
            Restacking::Held { held, digest } => {
                view.problem = Some(held.problem.clone());
                self.left_out.push(LeftOut {
                    id: ItemId::of_restack(child.key.number),
                    title: format!("Restack {}", child.label()),
                    outcome: Outcome::Implement,
                    held,
                    diff: Vec::new(),
                    digest,
                });
            }
        }
        self.restacks.push(view);
    }
}

//! The stacked pull requests' part of a Plan.

use super::Planned;
use crate::model::{Held, HeldReason, ItemId, Outcome, Problem, Pull, Restack};
use crate::wire::{LeftOut, RestackView};

impl Planned {
    /// `made` is absent where the person leaves it as it is. A parent has to be added before its children.
    pub fn add_restack(&mut self, child: &Pull, made: Option<Result<Restack, Problem>>) {
        let mut view = RestackView {
            pull: child.key.clone(),
            number: child.key.number,
            title: child.title.clone(),
            branch: child.head_branch.clone(),
            base_branch: child.base_branch.clone(),
            head: child.head.clone(),
            is_chosen: made.is_some(),
            commits: Vec::new(),
            problem: None,
        };
        match made {
            None => {}
            Some(Ok(restack)) => {
                (view.head, view.commits) = (restack.push.head.clone(), restack.push.commits.clone());
                self.plan.restacks.push(restack);
            }
            Some(Err(problem)) => {
                view.problem = Some(problem.clone());
                self.left_out.push(LeftOut {
                    id: ItemId::of_restack(child.key.number),
                    title: format!("Restack {}", child.label()),
                    outcome: Outcome::Implement,
                    held: Held::new(HeldReason::Blocked, problem),
                    diff: Vec::new(),
                    digest: None,
                });
            }
        }
        self.restacks.push(view);
    }
}

//! Puts an agent's requests for permission to the person in the window.

use std::collections::BTreeMap;

use async_trait::async_trait;
use tokio::sync::oneshot;

use crate::agent::{Person, Request};
use crate::app::board::Board;
use crate::app::wire::{AgentRequest, AnswerAgent};
use crate::app::{App, locked};
use crate::model::{Result, Running};

/// The requests that wait for an answer. An id is never used twice, so a late click allows nothing else.
#[derive(Default)]
pub(in crate::app) struct Questions {
    last_id: u32,
    open: BTreeMap<u32, (AgentRequest, oneshot::Sender<bool>)>,
}

impl App {
    pub async fn agent_requests(&self) -> Result<Vec<AgentRequest>> {
        Ok(locked(&self.questions).open.values().map(|(request, _)| request.clone()).collect())
    }

    pub async fn answer_agent(&self, answer: AnswerAgent) -> Result<()> {
        if let Some((_, waiting)) = locked(&self.questions).open.remove(&answer.id) {
            let _ = waiting.send(answer.allow);
        }
        Ok(())
    }
}

pub(super) struct Window<'a> {
    app: &'a App,
    board: &'a Board,
    step: &'a Running,
    agent: String,
}

impl<'a> Window<'a> {
    pub fn new(app: &'a App, board: &'a Board, step: &'a Running, agent: &str) -> Self {
        Self { app, board, step, agent: agent.to_owned() }
    }
}

#[async_trait(?Send)]
impl Person for Window<'_> {
    async fn allows(&self, request: &Request) -> bool {
        let (sender, answer) = oneshot::channel();
        let item = self.step.item().and_then(|id| self.board.items.iter().find(|item| *item.id() == id));
        let _shown = {
            let mut questions = locked(&self.app.questions);
            questions.last_id += 1;
            let id = questions.last_id;
            let shown = AgentRequest {
                id,
                agent: self.agent.clone(),
                pull: self.board.key().clone(),
                item: item.map(|item| item.feedback.title.clone()),
                wish: request.wish.to_owned(),
                detail: request.detail.clone(),
            };
            questions.open.insert(id, (shown, sender));
            Shown { app: self.app, id }
        };
        self.app.changed();
        answer.await.unwrap_or(false)
    }
}

/// Takes the question off the screen however the wait ends.
struct Shown<'a> {
    app: &'a App,
    id: u32,
}

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        locked(&self.app.questions).open.remove(&self.id);
        self.app.changed();
    }
}

//! Puts an agent's requests for permission to the person in the window.

use std::collections::BTreeMap;
use std::sync::Mutex;

use async_trait::async_trait;
use tokio::sync::oneshot;

use crate::agent::{Person, Request};
use crate::board::Board;
use crate::log::{StepHandle, locked};
use crate::model::Result;
use crate::services::agents::Agents;
use crate::services::jobs::Jobs;
use crate::trace::OrLog;
use crate::wire::{AgentRequest, AnswerAgent};

/// The requests that wait for an answer. An id is never used twice, so a late click allows nothing else.
#[derive(Default)]
pub struct Questions {
    last_id: u32,
    open: BTreeMap<u32, (AgentRequest, oneshot::Sender<bool>)>,
}

impl Agents {
    /// From now on, an agent's request for permission waits for the person.
    pub fn ask_the_person(&self) {
        self.questions.get_or_init(Default::default);
    }

    pub async fn agent_requests(&self) -> Result<Vec<AgentRequest>> {
        let Some(questions) = self.questions.get() else { return Ok(Vec::new()) };
        Ok(locked(questions).open.values().map(|(request, _)| request.clone()).collect())
    }

    pub async fn answer_agent(&self, answer: AnswerAgent) -> Result<()> {
        if let Some((_, waiting)) = self.questions.get().and_then(|it| locked(it).open.remove(&answer.id)) {
            waiting.send(answer.allow).or_log();
        }
        Ok(())
    }
}

pub struct WindowPrompt<'a> {
    pub jobs: &'a Jobs,
    pub questions: &'a Mutex<Questions>,
    pub board: &'a Board,
    pub step: &'a StepHandle,
    pub agent: String,
}

#[async_trait(?Send)]
impl Person for WindowPrompt<'_> {
    async fn allows(&self, request: &Request) -> bool {
        let (sender, answer) = oneshot::channel();
        let item = self.step.item().and_then(|id| self.board.items.iter().find(|item| *item.id() == id));
        let _shown = {
            let mut questions = locked(self.questions);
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
            Shown { window: self, id }
        };
        self.jobs.pull_changed(self.board.key());
        // A question that is withdrawn unanswered allows nothing.
        answer.await == Ok(true)
    }
}

/// Takes the question off the screen however the wait ends.
struct Shown<'a> {
    window: &'a WindowPrompt<'a>,
    id: u32,
}

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        locked(self.window.questions).open.remove(&self.id);
        self.window.jobs.pull_changed(self.window.board.key());
    }
}

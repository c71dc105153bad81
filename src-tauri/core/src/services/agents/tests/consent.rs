//! Requests for permission, cancelling, and the limits that involve waiting.

use std::time::Duration;

use serde_json::json;

use super::{Bench, until};
use crate::agent::Access;

use crate::git::testing::Rig;
use crate::model::{ProblemCode, Timestamp};
use crate::process::Clock;
use crate::wire::{AgentRequest, AnswerAgent};

impl Bench {
    async fn with_window() -> Self {
        let mut rig = Rig::new(&[], &[("Add the cart", &[("cart.txt", "cart\n")])]);
        rig.environment.clock = Clock::manual(Timestamp::now());
        let bench = Self::on(rig).await;
        bench.app.services.agents.ask_the_person();
        bench
    }

    async fn request(&self) -> AgentRequest {
        until(async || self.app.agent_requests().await.unwrap().pop()).await
    }

    async fn answer(&self, id: u32, allow: bool) {
        self.app.answer_agent(AnswerAgent { id, allow }).await.unwrap();
    }
}

#[tokio::test]
async fn with_no_window_only_edits_inside_are_allowed() {
    let bench = Bench::new(&[]).await;
    let asks = json!([
        { "ask": { "kind": "edit", "paths": ["cart.txt"] } },
        { "ask": { "kind": "edit", "paths": ["../index"] } },
        { "ask": { "command": "make all", "refused": [{ "stop": "cancelled" }] } },
    ]);
    bench.script(json!({ "rules": [{ "match": { "source": "refused" }, "steps": [] }, { "steps": asks }] }));
    bench.job(Access::Edit).await.unwrap();
    assert_eq!(bench.column("permission", "answer"), ["allow_once", "reject_once", "reject_once"]);
    assert_eq!(bench.entries("prompt").len(), 2);
    assert!(
        bench.logged().contains(&"Refused, because there is no window in which to ask you: make all".into())
    );
}

#[tokio::test]
async fn the_person_answers_each_request_and_may_outwait_the_time_limit() {
    let bench = Bench::with_window().await;
    bench.set("agent_seconds", "8");
    bench.plays(
        json!([{ "ask": { "command": "make a", "title": "Harmless" } }, { "ask": { "command": "make b" } }]),
    );
    let person = async {
        let first = bench.request().await;
        assert_eq!((&*first.wish, &*first.detail), ("run a command", "make a"));
        bench.rig.environment.clock.advance(Duration::from_secs(9));
        bench.answer(first.id, true).await;
        let second = bench.request().await;
        bench.answer(first.id, true).await;
        bench.answer(second.id, false).await;
    };
    tokio::join!(bench.job(Access::Edit), person).0.unwrap();
    assert_eq!(bench.column("permission", "answer"), ["allow_once", "reject_once"]);
}

#[tokio::test]
async fn the_time_that_the_agent_takes_counts_against_its_limit() {
    let bench = Bench::with_window().await;
    bench.set("agent_seconds", "8");
    bench.plays(json!([{ "waitFor": bench.rig.home.join("never") }]));
    let time = async {
        until(async || bench.entries("prompt").pop()).await;
        bench.rig.environment.clock.advance(Duration::from_secs(9));
    };
    let problem = tokio::join!(bench.job(Access::Edit), time).0.unwrap_err();
    assert!(problem.cause.contains('8'), "{problem}");
}

#[tokio::test]
async fn cancelling_tells_the_agent_and_withdraws_its_request() {
    let bench = Bench::with_window().await;
    bench.plays(json!([{ "ask": { "command": "make" } }]));
    let person = async {
        bench.request().await;
        bench.log.cancel.cancel();
    };
    let (outcome, ()) = tokio::join!(bench.job(Access::Edit), person);
    assert_eq!(outcome.unwrap_err().code, ProblemCode::Cancelled);
    assert!(bench.app.agent_requests().await.unwrap().is_empty());
    assert_eq!(bench.entries("cancel").len(), 1);
}

#[tokio::test]
async fn a_job_that_waits_its_turn_sends_nothing_once_the_agent_is_switched_off() {
    let bench = Bench::new(&[]).await;
    let go = bench.rig.home.join("go");
    bench.app.services.home.config.set(None, "agent_parallel", Some("1")).unwrap();
    bench.plays(json!([{ "waitFor": go }]));
    let person = async {
        let is_waiting = || bench.logged().iter().any(|line| line.starts_with("Waiting for another run"));
        until(async || is_waiting().then(|| bench.entries("prompt").pop()).flatten()).await;
        bench.set("agent", "");
        std::fs::write(&go, "").unwrap();
    };
    let (first, second, ()) = tokio::join!(bench.job(Access::Read), bench.job(Access::Read), person);
    first.unwrap();
    assert!(second.unwrap_err().cause.contains("No agent is switched on"));
    assert_eq!(bench.entries("start").len(), 1);
}

//! One running agent: starts it, takes its turns, answers its requests, and holds it to its limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::time::timeout;

use super::acp::{Answer, Event, Link, Stop};
use super::confined::{self, Workplace};
use super::failure::{Failure, FailureContext, sentence};
use super::tool::{Permission, Tool};
use super::transcript::{Transcript, shortened};
use super::{Launch, Person, node};
use crate::log::StepHandle;
use crate::model::{Problem, ProblemCode, Result};
use crate::platform;
use crate::process::confinement::Sandbox;
use crate::process::{Duplex, Received};
use crate::trace::OrLog;

/// For one turn: all that the agent prints, which includes its tools' output, and its own words.
const PRINTED_BYTES: usize = 64 << 20;
const SAID_BYTES: usize = 4 << 20;
/// A banner or a warning on the wrong stream is harmless.
const STRAY_LINES: usize = 100;
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(60);
/// How long a cancelled agent gets to stop by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How often the agent is told to go on after a refusal ended its turn.
const CONTINUATIONS: usize = 2;

/// Dropping it kills the agent and everything that the agent started.
pub struct Run<'a> {
    launch: Launch,
    checkout: PathBuf,
    step: &'a StepHandle,
    person: Option<&'a dyn Person>,
    child: Duplex,
    /// After `child`, so that the agent is killed before its login is looked at for the last time.
    sandbox: Option<Sandbox>,
    link: Link,
    transcript: Transcript<'a>,
    session: Option<String>,
    name: Option<String>,
    how_to_sign_in: String,
    limit: Duration,
    /// Only the time in which Redress waits for the agent counts.
    spent: Duration,
    strays: (usize, Option<String>),
    was_refused: bool,
    problem: Option<Problem>,
}

impl<'a> Run<'a> {
    /// With no `person`, whatever needs their consent is refused.
    pub async fn start(
        launch: Launch,
        place: Workplace<'_>,
        limit: Duration,
        person: Option<&'a dyn Person>,
        step: &'a StepHandle,
    ) -> Result<Self> {
        let checkout = place.checkout;
        let real = platform::real_path(checkout).map_err(|error| Problem::io("open", checkout, &error))?;
        let link = Link::new().await.ok_or_else(|| {
            Problem::new(ProblemCode::Program, "No connection to the agent could be made.", "Try again.")
        })?;
        let (sandbox, child) = confined::start(&launch, place, step).await?;
        let mut run = Self {
            how_to_sign_in: launch
                .sign_in
                .unwrap_or("Sign in with the agent's own program, then try again.")
                .to_owned(),
            launch,
            checkout: real,
            step,
            person,
            child,
            sandbox,
            link,
            transcript: Transcript::new(step, checkout),
            session: None,
            name: None,
            limit,
            spent: Duration::ZERO,
            strays: (0, None),
            was_refused: false,
            problem: None,
        };
        match run.open(checkout).await {
            Ok(()) => Ok(run),
            Err(failure) => Err(run.fail(failure).await),
        }
    }

    /// As the agent names itself, with its version.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.launch.title)
    }

    /// One turn. A failure ends the agent, and every later turn gives the same problem.
    pub async fn ask(&mut self, prompt: &str) -> Result<String> {
        if let Some(problem) = &self.problem {
            return Err(problem.clone());
        }
        match self.turn(prompt).await {
            Ok(reply) => Ok(reply),
            Err(failure) => Err(self.fail(failure).await),
        }
    }

    /// Ends the agent, and gives the cost that it reported, in dollars.
    pub async fn end(mut self) -> f64 {
        if self.problem.is_none() {
            self.child.stop().await;
        }
        self.transcript.dollars
    }

    async fn open(&mut self, checkout: &Path) -> Result<(), Failure> {
        let handshake = timeout(HANDSHAKE_LIMIT, self.wait(self.link.initialize())).await;
        let handshake = handshake.map_err(|_| Failure::Silent(HANDSHAKE_LIMIT))??;
        if !handshake.speaks_our_version {
            return Err(Failure::OtherVersion);
        }
        if let (None, Some(advice)) = (self.launch.sign_in, handshake.how_to_sign_in) {
            self.how_to_sign_in += &format!(" It suggests: {}", sentence(&advice));
        }
        self.name = handshake.name.map(|name| shortened(&name, 100));
        self.transcript.note(&format!("Agent: {}", self.name()));

        let opened = self.wait(self.link.open(checkout, self.launch.meta.clone())).await?;
        if let Some(mode) = self.launch.mode.filter(|mode| opened.modes.iter().any(|offered| offered == mode))
        {
            self.wait(self.link.set_mode(&opened.session, mode)).await?;
        }
        self.session = Some(opened.session);
        self.transcript.end_turn();
        Ok(())
    }

    async fn turn(&mut self, mut prompt: &str) -> Result<String, Failure> {
        let session = self.session.clone().unwrap_or_default();
        for _ in 0..=CONTINUATIONS {
            self.was_refused = false;
            match self.wait(self.link.prompt(&session, prompt)).await? {
                Stop::Done => return Ok(self.transcript.end_turn()),
                // Codex ends its turn at a refusal.
                Stop::Cancelled if self.was_refused => prompt = include_str!("../../prompts/refused.md"),
                Stop::Cancelled => break,
                Stop::Declined => return Err(Failure::Declined),
                Stop::OutOfRoom => return Err(Failure::OutOfRoom),
            }
        }
        Err(Failure::GaveUp)
    }

    /// Attends to the agent until it answers. A line is read only when all before it are dealt with.
    async fn wait<T>(&mut self, mut answer: Answer<T>) -> Result<T, Failure> {
        self.child.allow(PRINTED_BYTES);
        let clock = self.launch.environment.clock.clone();
        let mut deadline = clock.instant() + self.limit.saturating_sub(self.spent);
        let answered = loop {
            tokio::select! {
                biased;
                () = self.step.cancel().cancelled() => return Err(Failure::Cancelled),
                () = clock.sleep_until(deadline) => return Err(Failure::OutOfTime(self.limit)),
                event = self.link.next() => deadline += self.handle(event).await?,
                answered = &mut answer => break answered,
                received = self.child.next() => self.on_output(received)?,
            }
        };
        self.spent = self.limit.saturating_sub(deadline.saturating_duration_since(clock.instant()));
        answered
    }

    fn on_output(&mut self, received: Received) -> Result<(), Failure> {
        let line = match received {
            Received::Line(line) => line,
            Received::Flood => return Err(Failure::Flood),
            Received::Ended => return Err(Failure::Ended),
        };
        let line = crate::model::without_bom(&line).trim();
        if !line.is_empty() && !self.link.receive(line) {
            let shown = shortened(line, 200);
            self.transcript.note(&format!("Not the protocol: {shown}"));
            self.strays = (self.strays.0 + 1, Some(shown));
        }
        if self.strays.0 > STRAY_LINES { Err(Failure::Unintelligible) } else { Ok(()) }
    }

    /// Gives the time that was spent waiting for the person.
    async fn handle(&mut self, event: Event) -> Result<Duration, Failure> {
        let mut waited = Duration::ZERO;
        match event {
            Event::Send(line) => self.child.send(&line),
            Event::Said(text) => self.transcript.text(&text, false),
            Event::Thought(text) => self.transcript.text(&text, true),
            Event::Retried => self.transcript.drop_message(),
            Event::Tool(report) => self.on_tool(report),
            Event::Usage(usage) => self.transcript.usage(usage),
            Event::Asks(report, question) => {
                let tool = self.transcript.tool(report);
                question.answer(self.permits(&tool, &mut waited).await?);
            }
            Event::Broken => return Err(Failure::Unintelligible),
        }
        if self.transcript.bytes > SAID_BYTES { Err(Failure::Flood) } else { Ok(waited) }
    }

    fn on_tool(&mut self, mut report: Tool) {
        let output = report.failure.take();
        let tool = self.transcript.tool(report);
        let Some((sandbox, output)) = self.sandbox.as_ref().zip(output) else { return };
        let text = format!("{}\n{output}", tool.request().detail);
        confined::hidden_path(sandbox, &text).iter().for_each(|it| self.transcript.note(&it.to_string()));
    }

    async fn permits(&mut self, tool: &Tool, waited: &mut Duration) -> Result<bool, Failure> {
        let request = tool.request();
        let reason = match (tool.permission(self.launch.access, &self.checkout), self.person) {
            (Permission::Allow, _) => return Ok(true),
            (Permission::Refuse(reason), _) => reason,
            (Permission::Ask, None) => "there is no window in which to ask you",
            (Permission::Ask, Some(person)) => {
                self.transcript.note(&format!("Waiting for you: it wants to {}", request.wish));
                let since = self.launch.environment.clock.instant();
                let is_allowed = tokio::select! {
                    is_allowed = person.allows(&request) => is_allowed,
                    () = self.step.cancel().cancelled() => return Err(Failure::Cancelled),
                    () = self.child.exit() => return Err(Failure::Ended),
                };
                *waited = self.launch.environment.clock.instant() - since;
                if is_allowed {
                    self.transcript.note(&format!("You allowed: {}", request.detail));
                    return Ok(true);
                }
                "you said no"
            }
        };
        self.was_refused = true;
        self.transcript.note(&format!("Refused, because {reason}: {}", request.detail));
        Ok(false)
    }

    async fn fail(&mut self, failure: Failure) -> Problem {
        if matches!(failure, Failure::Cancelled | Failure::OutOfTime(_)) {
            timeout(GRACE, self.wind_down()).await.or_log();
        }
        self.transcript.end_turn();
        let output = self.child.stop().await;
        let is_breakdown = matches!(failure, Failure::Ended | Failure::Error(_) | Failure::Silent(_));
        let mut problem = failure.problem(&FailureContext {
            title: &self.launch.title,
            how_to_sign_in: &self.how_to_sign_in,
            stray: self.strays.1.as_deref(),
            output: &output,
        });
        if let Some(sandbox) = &self.sandbox {
            confined::explain(sandbox, &mut problem);
        }
        let problem = if is_breakdown { node::blame_if_old(&self.launch, problem).await } else { problem };
        self.problem.insert(problem).clone()
    }

    /// Asks the agent to stop, so that it ends its own commands and its request to the model.
    async fn wind_down(&mut self) {
        let Some(session) = &self.session else { return };
        self.link.cancel(session);
        loop {
            tokio::select! {
                biased;
                event = self.link.next() => match event {
                    Event::Send(line) => self.child.send(&line),
                    Event::Usage(usage) => self.transcript.usage(usage),
                    Event::Asks(_, question) => question.answer(false),
                    Event::Said(_) | Event::Thought(_) | Event::Retried | Event::Tool(_) => {}
                    Event::Broken => return,
                },
                received = self.child.next() => match received {
                    Received::Line(line) => _ = self.link.receive(&line),
                    Received::Flood | Received::Ended => return,
                },
            }
        }
    }
}

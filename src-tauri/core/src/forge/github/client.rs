//! Sends operations one at a time: reads that shrink and try again, and writes that go once.

mod lacking;
mod rest;

use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Mutex, MutexGuard, OnceCell};
use tracing::{Instrument, Span, debug, error_span, field, info, warn};

pub use self::rest::RestAnswer;
use super::answer::{Answer, Failure, Fault, Response, not_github, quote};
use super::cutting::without_empty_ids;
use super::document::document;
use super::pace::{Pace, PageSize};
use super::shared_limits::SharedLimits;
use super::transport::{self, Connection};
use super::trial::Notes;
use crate::forge::Budget;
use crate::log::locked;
use crate::model::{Host, Problem, ProblemCode, Result, Token, digest};
use crate::process::Environment;
use crate::trace::{OrLog, describe};

const UNAVAILABLE: &str = "answered with HTTP 503";
/// A hold from another process that ends this soon is waited out, which spares a script an error.
const SHORT_HOLD: SignedDuration = SignedDuration::from_secs(5);

pub struct Request {
    pub query: String,
    pub variables: Value,
}

pub struct Client {
    pub host: Host,
    /// Names the proxy and the certificates.
    environment: Environment,
    /// The last `X-OAuth-Scopes` header. A fine-grained token has none.
    pub scopes: std::sync::Mutex<Option<String>>,
    pub token: Token,
    /// Made on first use, because loading certificates is slow and the inbox opens from the cache.
    connection: OnceCell<Connection>,
    /// Held for the whole of a request, since GitHub asks for one at a time.
    pace: Mutex<Pace>,
    /// The file in which processes share the limits that they have met.
    shared: Option<PathBuf>,
    /// A fault for each optional field that the server has been found to lack.
    absent: std::sync::Mutex<Vec<Fault>>,
    /// Present in a trial, which notes every answer and may not write.
    pub notes: std::sync::Mutex<Option<Notes>>,
}

impl Client {
    pub fn new(host: Host, token: Token, environment: Environment, limits: Option<&Path>) -> Self {
        // Another token may be another person's, whose limits are their own.
        let shared = limits.map(|folder| folder.join(digest(&[&host.name, token.expose()], 12) + ".json"));
        let (scopes, connection, pace, absent, notes) = Default::default();
        Self { host, environment, scopes, token, connection, pace, shared, absent, notes }
    }

    /// A client of its own, so that a trial asks for every field anew and notes no answer to a sync.
    /// This one asks anew as well, or it could go on without a field that the trial has found.
    pub fn for_trial(&self) -> Self {
        locked(&self.absent).clear();
        let fresh = Self::new(self.host.clone(), self.token.clone(), self.environment.clone(), None);
        Self { shared: self.shared.clone(), notes: Some(Notes::default()).into(), ..fresh }
    }

    pub async fn budget(&self) -> Budget {
        self.pace.lock().await.budget
    }

    /// Reads data that may be partial: the caller must heed the faults.
    pub async fn read_partial(&self, operation: &str, variables: Value) -> Result<Answer> {
        let shape = |page: PageSize| {
            let (query, mut variables) = (document(operation), variables.clone());
            for (name, size) in [("threads", page.size), ("size", page.size), ("wide", page.wide())] {
                if query.contains(&format!("${name}:")) {
                    variables[name] = size.into();
                }
            }
            Request { query, variables }
        };
        Ok(self.read_shaped(operation, &shape).await?.0)
    }

    /// As `read_partial`, for a request that depends on the page size. Also gives the size that was answered.
    pub async fn read_shaped(
        &self,
        operation: &str,
        shape: &(dyn Fn(PageSize) -> Request + Sync),
    ) -> Result<(Answer, PageSize)> {
        let mut pace = self.wait_for_turn().await;
        let (mut lost, mut too_large) = (None, None);
        for &page in pace.page_sizes(operation, Timestamp::now()) {
            let Request { query, variables } = shape(page);
            self.refuse_while_held(&pace)?;
            match self.send_sparing(&mut pace, operation, &query, &variables).await {
                Ok(answer) => {
                    if let Some(notes) = locked(&self.notes).as_mut() {
                        notes.answered(&self.host.name, operation, &answer);
                    }
                    if too_large.is_some_and(|large: Value| large != variables) {
                        pace.shrank_to(operation, page, Timestamp::now());
                        self.save_limits(&pace);
                    }
                    return Ok((answer, page));
                }
                Err(Failure::Lost(how)) => {
                    lost = Some(how);
                    too_large.get_or_insert(variables);
                }
                Err(Failure::Unavailable) => lost = Some(UNAVAILABLE.to_owned()),
                Err(Failure::Limited(until)) => return Err(self.hold(&mut pace, until)),
                Err(Failure::Foreign) => return Err(not_github(&self.host)),
                Err(Failure::Rejected(problem)) => return Err(problem),
            }
        }
        Err(Problem::new(
            ProblemCode::Unreachable,
            format!("{} {}, even for a small request.", self.host.name, lost.unwrap_or_default()),
            "Try again in a few minutes; GitHub or your network may be having trouble.",
        ))
    }

    /// Reads data that is whole, or fails.
    pub async fn read(&self, operation: &str, variables: Value) -> Result<Value> {
        let Answer { data, faults } = self.read_partial(operation, variables).await?;
        faults.into_iter().find(Fault::loses_data).map_or(Ok(data), |fault| Err(fault.problem))
    }

    /// Sends a mutation once, and gives what its answer holds at `pointer`.
    pub async fn write<T: DeserializeOwned>(
        &self,
        operation: &str,
        variables: Value,
        pointer: &str,
    ) -> Result<T> {
        let mut pace = self.begin_write().await?;
        let query = self.without_absent(&document(operation));
        let outcome = self.send(&mut pace, operation, &query, &variables).await;
        pace.write_ended(Timestamp::now());
        let how = match outcome {
            Ok(Answer { data, mut faults }) => {
                if let Some(done) = data.pointer(pointer).and_then(|done| T::deserialize(done).ok()) {
                    return Ok(done);
                }
                // An error below the mutation's own field arose after it had run.
                let refused = faults.iter().all(|fault| fault.is_refusal && fault.path.len() <= 1);
                match faults.pop() {
                    Some(fault) if refused => return Err(fault.problem),
                    Some(_) | None => "gave an answer that does not say what it did".to_owned(),
                }
            }
            Err(Failure::Lost(how)) => how,
            Err(Failure::Unavailable) => UNAVAILABLE.to_owned(),
            Err(Failure::Foreign) => "gave an answer that cannot be read".to_owned(),
            Err(Failure::Limited(until)) => return Err(self.hold(&mut pace, until)),
            Err(Failure::Rejected(problem)) => return Err(problem),
        };
        Err(self.outcome_unknown(&how))
    }

    async fn begin_write(&self) -> Result<MutexGuard<'_, Pace>> {
        if locked(&self.notes).is_some() {
            return Err(Problem::blocked("A trial may not write.", "Report it as a fault in Redress."));
        }
        let mut pace = self.wait_for_turn().await;
        self.refuse_while_held(&pace)?;
        let pause = pace.write_pause(Timestamp::now()).map_err(|until| self.limited(until))?;
        // Tests would spend most of their time in this pause, so a debug build lets them skip it.
        if !(cfg!(debug_assertions) && self.environment.get("REDRESS_NO_WRITE_PAUSE").is_some()) {
            tokio::time::sleep(pause).await;
        }
        pace.write_started(Timestamp::now());
        Ok(pace)
    }

    /// `how` completes "The host …".
    fn outcome_unknown(&self, how: &str) -> Problem {
        Problem::new(
            ProblemCode::OutcomeUnknown,
            format!("{} {how}, so the change may or may not have been made.", self.host.name),
            "Try again: Redress first looks whether it arrived, and sends nothing twice.",
        )
    }

    async fn connection(&self) -> Result<&Connection> {
        let connect = || async { transport::connect(&self.host, &self.token, &self.environment) };
        self.connection.get_or_try_init(connect).await
    }

    /// What `data` holds at `pointer`, or `None` where that is null or lies below a null.
    pub fn take<T: DeserializeOwned>(&self, data: &mut Value, pointer: &str) -> Result<Option<T>> {
        let value = data.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| self.unexpected_answer(&error.to_string()))
    }

    pub fn unexpected_answer(&self, detail: &str) -> Problem {
        Problem::new(
            ProblemCode::Refused,
            format!(
                "{} sent something that Redress cannot use: {}.",
                self.host.name,
                quote(detail, &self.token)
            ),
            "Try again. If it happens again, report it as a fault in Redress.",
        )
    }

    async fn send(
        &self,
        pace: &mut Pace,
        operation: &str,
        query: &str,
        variables: &Value,
    ) -> Result<Answer, Failure> {
        let span = error_span!("request", host = %self.host.name, %operation, status = field::Empty);
        debug!(parent: &span, "started");
        let since = Instant::now();
        let outcome = self.exchange(pace, operation, query, variables).instrument(span.clone()).await;
        let ms = since.elapsed().as_millis();
        span.in_scope(|| match &outcome {
            Ok(Answer { faults, .. }) => match faults.first() {
                Some(first) => warn!(ms, errors = faults.len(), first = %describe(&first.problem), "ended"),
                None => info!(ms, points_spent = pace.budget.spent, "ended"),
            },
            Err(Failure::Rejected(problem)) => warn!(ms, problem = %describe(problem), "failed"),
            Err(Failure::Limited(until)) => warn!(ms, ?until, "met a rate limit"),
            Err(Failure::Lost(_) | Failure::Unavailable) => warn!(ms, "got no usable answer"),
            Err(Failure::Foreign) => warn!(ms, "got an answer that is not GraphQL"),
        });
        outcome
    }

    async fn exchange(
        &self,
        pace: &mut Pace,
        operation: &str,
        query: &str,
        variables: &Value,
    ) -> Result<Answer, Failure> {
        let (host, token) = (&self.host, &self.token);
        let octocrab = &self.connection().await.map_err(Failure::Rejected)?.graphql;
        let failed = |error: octocrab::Error| transport::failure(&error, host, token);
        let query = without_empty_ids(query, variables);
        let request = json!({ "operationName": operation, "query": query, "variables": variables });
        let mut response = octocrab._post(super::graphql_url(host), Some(&request)).await.map_err(failed)?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        Span::current().record("status", status.as_u16());
        if let Some(scopes) = headers.get("x-oauth-scopes") {
            *locked(&self.scopes) = scopes.to_str().ok().map(str::to_owned);
        }
        let body = match octocrab.body_to_string(response).await {
            Ok(body) => body,
            Err(error) if status.is_success() => return Err(failed(error)),
            // The status says enough.
            Err(_) => String::new(),
        };
        let response =
            Response { host, token, status, headers: &headers, body: &body, now: Timestamp::now() };
        let answer = response.read();
        let cost = answer.as_ref().ok().and_then(|answer| answer.data.pointer("/rateLimit/cost")?.as_u64());
        let spent = pace.budget.spent.saturating_add(cost.unwrap_or(1));
        pace.budget = Budget { spent, low_until: response.low_until() };
        let (answer, before) = (answer?, pace.shared_limits.clone());
        pace.answered();
        if let Some(until) = response.spent_until() {
            pace.hold(Some(until), response.now);
        }
        if pace.shared_limits != before {
            self.save_limits(pace);
        }
        Ok(answer)
    }

    async fn wait_for_turn(&self) -> MutexGuard<'_, Pace> {
        let mut pace = self.pace.lock().await;
        let now = Timestamp::now();
        let held_until =
            self.shared.as_deref().and_then(|path| pace.shared_limits.learn(SharedLimits::load(path), now));
        let left = held_until.map(|until| until.duration_since(now));
        if let Some(left) = left.filter(|left| left.is_positive() && *left <= SHORT_HOLD) {
            tokio::time::sleep(left.unsigned_abs()).await;
        }
        pace
    }

    fn hold(&self, pace: &mut Pace, named: Option<Timestamp>) -> Problem {
        let until = pace.hold(named, Timestamp::now());
        self.save_limits(pace);
        self.limited(until)
    }

    /// If the file cannot be written, each process learns from GitHub for itself.
    fn save_limits(&self, pace: &Pace) {
        if let Some(path) = &self.shared {
            pace.shared_limits.save(path).or_log();
        }
    }

    fn refuse_while_held(&self, pace: &Pace) -> Result<()> {
        pace.held_until(Timestamp::now()).map_or(Ok(()), |until| Err(self.limited(until)))
    }

    fn limited(&self, until: Timestamp) -> Problem {
        let cause = format!("The rate limit of {} is reached.", self.host.name);
        let next_step = format!(
            "Try again after {}.",
            until.to_zoned_datetime(TimeZone::system()).strftime("%H:%M:%S %Z")
        );
        Problem { retry_at: Some(until), ..Problem::new(ProblemCode::RateLimited, cause, next_step) }
    }
}

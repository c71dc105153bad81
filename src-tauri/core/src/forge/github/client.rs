//! Sends operations one at a time: reads that shrink and try again, and writes that go once.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use octocrab::Octocrab;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};

use super::answer::{Answer, Failure, Fault, Response, not_github, quote};
use super::document::document;
use super::pace::Pace;
use super::transport;
use crate::model::{Host, Problem, ProblemCode, Result, Token};
use crate::process::Environment;

pub struct Client {
    pub host: Host,
    /// Names the proxy and the certificates.
    pub environment: Environment,
    /// The last `X-OAuth-Scopes` header. A fine-grained token has none.
    pub scopes: std::sync::Mutex<Option<String>>,
    token: Token,
    /// Made on first use, because loading certificates is slow and the inbox opens from the cache.
    octocrab: OnceCell<Octocrab>,
    /// Held for the whole of a request, since GitHub asks for one at a time.
    pace: Mutex<Pace>,
}

impl Client {
    pub fn new(host: Host, token: Token) -> Self {
        Self {
            host,
            environment: Environment::default(),
            scopes: Default::default(),
            token,
            octocrab: OnceCell::new(),
            pace: Mutex::default(),
        }
    }

    /// Reads data that may be partial: the caller must heed the faults.
    pub async fn read_partial(&self, operation: &str, mut variables: Value) -> Result<Answer> {
        let query = document(operation);
        let mut pace = self.pace.lock().await;
        let mut lost = None;
        for page in pace.page_sizes(Timestamp::now()) {
            let sizes = [("pulls", page.pulls), ("size", page.size)];
            let mut is_paged = false;
            for (name, size) in sizes.into_iter().filter(|(name, _)| query.contains(&format!("${name}:"))) {
                variables[name] = size.into();
                is_paged = true;
            }
            self.refuse_while_held(&pace)?;
            match self.send(&mut pace, operation, &query, &variables).await {
                Ok(answer) => {
                    if is_paged && lost.is_some() {
                        pace.shrank_to(page, Timestamp::now());
                    }
                    return Ok(answer);
                }
                Err(Failure::Lost(how)) => lost = Some(how),
                Err(Failure::Limited(until)) => return Err(self.limited(pace.hold(until, Timestamp::now()))),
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
        let mut pace = self.pace.lock().await;
        self.refuse_while_held(&pace)?;
        tokio::time::sleep(pace.write_pause(Timestamp::now()).map_err(|until| self.limited(until))?).await;
        pace.write_started(Timestamp::now());
        let outcome = self.send(&mut pace, operation, &document(operation), &variables).await;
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
            Err(Failure::Foreign) => "gave an answer that cannot be read".to_owned(),
            Err(Failure::Limited(until)) => return Err(self.limited(pace.hold(until, Timestamp::now()))),
            Err(Failure::Rejected(problem)) => return Err(problem),
        };
        Err(Problem::new(
            ProblemCode::OutcomeUnknown,
            format!("{} {how}, so the change may or may not have been made.", self.host.name),
            "Try again: Redress first looks whether it arrived, and sends nothing twice.",
        ))
    }

    /// What `data` holds at `pointer`, or `None` where that is null or lies below a null.
    pub fn take<T: DeserializeOwned>(&self, data: &mut Value, pointer: &str) -> Result<Option<T>> {
        let value = data.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| self.senseless(&error.to_string()))
    }

    pub fn senseless(&self, detail: &str) -> Problem {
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
        let (host, token) = (&self.host, &self.token);
        let connect = || async { transport::connect(host, token, &self.environment) };
        let octocrab = self.octocrab.get_or_try_init(connect).await.map_err(Failure::Rejected)?;
        let failed = |error| transport::failure(&error, host, token);
        let request = json!({ "operationName": operation, "query": query, "variables": variables });
        let mut response = octocrab._post(host.graphql_url(), Some(&request)).await.map_err(failed)?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        if let Some((scopes, mut kept)) = headers.get("x-oauth-scopes").zip(self.scopes.lock().ok()) {
            *kept = scopes.to_str().ok().map(str::to_owned);
        }
        let body = match octocrab.body_to_string(response).await {
            Ok(body) => body,
            Err(error) if status.is_success() => return Err(failed(error)),
            // The status says enough.
            Err(_) => String::new(),
        };
        let response =
            Response { host, token, status, headers: &headers, body: &body, now: Timestamp::now() };
        let answer = response.read()?;
        pace.answered();
        if let Some(until) = response.spent_until() {
            pace.hold(Some(until), response.now);
        }
        Ok(answer)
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

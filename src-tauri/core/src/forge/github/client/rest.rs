//! Requests to the REST API, and the download of what it redirects to.

use std::time::{Duration, Instant};

use http::header::{ACCEPT, LOCATION, USER_AGENT};
use http::{Method, StatusCode};
use jiff::Timestamp;
use tracing::{error_span, info, warn};
use url::Url;

use super::{Client, UNAVAILABLE};
use crate::forge::Feed;
use crate::forge::github::answer::{Failure, Response, not_github};
use crate::forge::github::{rest_url, transport};
use crate::model::{Host, Problem, ProblemCode, Result};

/// This has a file sent as it is, and leaves every other answer JSON.
const MEDIA_TYPES: &str = "application/vnd.github.raw+json";
const AGENT: &str = concat!("redress/", env!("CARGO_PKG_VERSION"));
const LARGEST_ANSWER: usize = 32 * 1024 * 1024;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 3;

pub enum RestAnswer {
    Body(Vec<u8>),
    /// The address is signed, so it is a credential. It must reach no log and no error.
    Redirect(Url),
    NotFound,
    Gone,
}

impl Client {
    /// `operation` names the request in the log.
    pub async fn get(&self, operation: &str, url: Url) -> Result<RestAnswer> {
        let mut pace = self.wait_for_turn().await;
        self.refuse_while_held(&pace)?;
        let how = match self.send_rest(operation, Method::GET, url).await {
            Ok(answer) => return Ok(answer),
            Err(Failure::Lost(how)) => how,
            Err(Failure::Unavailable) => UNAVAILABLE.to_owned(),
            Err(Failure::Limited(until)) => return Err(self.hold(&mut pace, until)),
            Err(Failure::Foreign) => return Err(not_github(&self.host)),
            Err(Failure::Rejected(problem)) => return Err(problem),
        };
        let next_step = "Try again in a few minutes; GitHub or your network may be having trouble.";
        Err(Problem::new(ProblemCode::Unreachable, format!("{} {how}.", self.host.name), next_step))
    }

    /// Sends a write once.
    pub async fn post(&self, operation: &str, url: Url) -> Result<RestAnswer> {
        let mut pace = self.begin_write().await?;
        let outcome = self.send_rest(operation, Method::POST, url).await;
        pace.write_ended(Timestamp::now());
        outcome.map_err(|failure| match failure {
            Failure::Lost(how) => self.outcome_unknown(&how),
            Failure::Unavailable => self.outcome_unknown(UNAVAILABLE),
            Failure::Foreign => self.outcome_unknown("gave an answer that cannot be read"),
            Failure::Limited(until) => self.hold(&mut pace, until),
            Failure::Rejected(problem) => problem,
        })
    }

    /// The address of `path` below the repository `repo`. Each part between slashes is escaped.
    pub fn repo_url(&self, repo: &str, path: &str, query: &[(&str, &str)]) -> Result<Url> {
        let mut url = Url::parse(&rest_url(&self.host)).map_err(|_| not_github(&self.host))?;
        let parts = ["repos"].into_iter().chain(repo.split('/')).chain(path.split('/'));
        url.path_segments_mut().map_err(|()| not_github(&self.host))?.pop_if_empty().extend(parts);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        Ok(url)
    }

    /// Streams a signed address into `feed`, and says whether there was a file. No token goes with the request.
    pub async fn download(&self, mut url: Url, feed: &mut Feed<'_>) -> Result<bool> {
        let http = &self.connection().await?.http;
        for _ in 0..MOST_REDIRECTS {
            let is_loopback =
                Host::parse(&url.origin().ascii_serialization()).is_ok_and(|it| it.is_loopback());
            if !(url.scheme() == "https" || self.host.plain && is_loopback) {
                return Err(self.unexpected_answer("a log's address that is not HTTPS"));
            }
            // The library's errors quote the address, so only their kind is told.
            let storage = url.host_str().unwrap_or_default().to_owned();
            let failed = |how: &str| {
                let cause = format!("{storage}, where GitHub keeps its logs, {how}.");
                let next_step =
                    "Sync again later. If it keeps failing, check that your network allows that host.";
                Problem::new(ProblemCode::Unreachable, cause, next_step)
            };
            let request = http.get(url.clone()).header(USER_AGENT, AGENT).timeout(DOWNLOAD_TIMEOUT);
            let mut response = request.send().await.map_err(|_| failed("could not be reached"))?;
            info!(status = response.status().as_u16(), "asked for a log");
            if let Some(next) = redirect(&response) {
                url = next;
                continue;
            }
            match response.status() {
                StatusCode::OK => {}
                StatusCode::NOT_FOUND => return Ok(false),
                status => return Err(failed(&format!("answered with HTTP {}", status.as_u16()))),
            }
            while let Some(chunk) = response.chunk().await.map_err(|_| failed("broke off the download"))? {
                feed(&chunk)?;
            }
            return Ok(true);
        }
        Err(self.unexpected_answer("a log's address that keeps redirecting"))
    }

    async fn send_rest(&self, operation: &str, method: Method, url: Url) -> Result<RestAnswer, Failure> {
        let (host, token) = (&self.host, &self.token);
        let http = &self.connection().await.map_err(Failure::Rejected)?.http;
        let span = error_span!("request", host = %host.name, %operation);
        let failed = |error: reqwest::Error| {
            warn!(parent: &span, "got no usable answer");
            transport::failure(&error.without_url(), host, token)
        };
        let since = Instant::now();
        let mut request = http.request(method.clone(), url).bearer_auth(token.expose());
        if method == Method::POST {
            request = request.body("{}");
        }
        let request = request.header(USER_AGENT, AGENT).header(ACCEPT, MEDIA_TYPES);
        let mut response = request.send().await.map_err(failed)?;
        let status = response.status();
        info!(parent: &span, status = status.as_u16(), ms = since.elapsed().as_millis(), "ended");
        match status {
            StatusCode::NOT_FOUND => return Ok(RestAnswer::NotFound),
            StatusCode::GONE => return Ok(RestAnswer::Gone),
            _ => {}
        }
        if let Some(url) = redirect(&response).filter(|_| status == StatusCode::FOUND) {
            return Ok(RestAnswer::Redirect(url));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_ANSWER {
                return Err(Failure::Rejected(self.unexpected_answer("an answer of more than 32 MB")));
            }
        }
        if status.is_success() {
            return Ok(RestAnswer::Body(body));
        }
        let (headers, body) = (response.headers(), &String::from_utf8_lossy(&body));
        Err(Response { host, token, status, headers, body, now: Timestamp::now() }.failure())
    }
}

fn redirect(response: &reqwest::Response) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    response.url().join(location.to_str().ok()?).ok()
}

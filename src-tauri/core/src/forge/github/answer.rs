//! Reads one HTTP response: data, GraphQL errors, or the reason why it holds neither.

use http::{HeaderMap, StatusCode};
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::access::token_limits;
use super::features::{Feature, OptionalField, optional};
use crate::model::{Host, Need, Problem, ProblemCode, Token, first_chars, one_line};

const LONGEST_QUOTE: usize = 400;

pub const UPGRADE: &str = "This server may be too old for Redress; ask its administrator to upgrade it.";

/// Beside the optional fields, those that a pull request is still whole without where the token is refused them.
const DISPENSABLE: [&str; 7] =
    ["headRef", "headRepository", "originalCommit", "checks", "baseChecks", "base", "awaited"];

#[derive(Debug)]
pub struct Answer {
    pub data: Value,
    pub faults: Vec<Fault>,
}

/// One entry of a response's `errors`.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Where in the data. It is empty for a fault of the whole query.
    pub path: Vec<Value>,
    pub problem: Problem,
    /// GitHub named a reason for not doing it, as opposed to breaking on the way.
    pub is_refusal: bool,
    /// The field that it is about, for a person to read.
    pub field: Option<String>,
    /// The optional field that it is about or lies below.
    pub optional: Option<OptionalField>,
    /// The server's schema has no such field.
    pub is_absent: bool,
}

impl Fault {
    pub fn loses_data(&self) -> bool {
        let mut fields = self.path.iter().filter_map(Value::as_str);
        self.optional.is_none() && !fields.any(|field| DISPENSABLE.contains(&field))
    }

    pub fn feature(&self) -> Option<Feature> {
        self.optional.map(|(_, feature)| feature)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// A rate limit, with its end if GitHub named one.
    Limited(Option<Timestamp>),
    /// The request went out and no usable answer came back. The text completes "The host …".
    Lost(String),
    /// Lost too, but in an outage, which says nothing about the request's size.
    Unavailable,
    /// A success status on something that is not GraphQL.
    Foreign,
    /// The request was certainly not carried out.
    Rejected(Problem),
}

pub struct Response<'a> {
    pub host: &'a Host,
    pub token: &'a Token,
    pub status: StatusCode,
    pub headers: &'a HeaderMap,
    pub body: &'a str,
    pub now: Timestamp,
}

impl Response<'_> {
    pub fn read(&self) -> Result<Answer, Failure> {
        let parsed = serde_json::from_str::<Value>(self.body);
        if !self.status.is_success() {
            return Err(self.bad_status(&parsed.unwrap_or_default()));
        }
        let mut json = match parsed {
            Ok(json) => json,
            Err(error) if error.is_eof() => return Err(Failure::Lost("cut its answer short".to_owned())),
            Err(_) => return Err(Failure::Foreign),
        };
        let data = json.get_mut("data").map(Value::take);
        let errors = json["errors"].as_array().map(Vec::as_slice).unwrap_or_default();
        if let Some(until) = errors.iter().chain([&json]).find_map(|error| self.limit(error)) {
            return Err(Failure::Limited(until));
        }
        if errors.iter().any(is_overload) {
            return Err(Failure::Lost("gave up on the request before it was finished".to_owned()));
        }
        if errors.is_empty() && !data.as_ref().is_some_and(Value::is_object) {
            return Err(Failure::Foreign);
        }
        let faults = errors.iter().map(|error| self.fault(error)).collect();
        Ok(Answer { data: data.unwrap_or_default(), faults })
    }

    /// What a status that is no success means.
    pub fn failure(&self) -> Failure {
        self.bad_status(&serde_json::from_str(self.body).unwrap_or_default())
    }

    /// When the hourly budget returns, if this response says that none is left.
    pub fn spent_until(&self) -> Option<Timestamp> {
        self.reset().filter(|_| self.is_spent())
    }

    /// The same, if no more than a twentieth is left.
    pub fn low_until(&self) -> Option<Timestamp> {
        let number = |name: &str| self.header(name)?.parse::<u64>().ok();
        let is_low = number("x-ratelimit-remaining")? <= number("x-ratelimit-limit")? / 20;
        self.reset().filter(|_| is_low).map(|reset| reset.min(self.now + SignedDuration::from_hours(1)))
    }

    fn bad_status(&self, json: &Value) -> Failure {
        let (host, status) = (&self.host.name, self.status.as_u16());
        let error = json.pointer("/errors/0").filter(|error| error["message"].is_string()).unwrap_or(json);
        let rejected = |code, cause: String, next: &str| Failure::Rejected(Problem::new(code, cause, next));
        match (status, self.limit(error).or_else(|| self.limit(json))) {
            (401, _) => rejected(
                ProblemCode::SignedOut,
                format!("{host} rejected the token: it is wrong, expired or revoked."),
                "Sign in again with a valid token.",
            ),
            (503, _) => Failure::Unavailable,
            (408 | 500.., _) => Failure::Lost(format!("answered with HTTP {status}")),
            (_, Some(until)) => Failure::Limited(until),
            (403 | 429, None) if status == 429 || self.is_spent() || self.retry_after().is_some() => {
                Failure::Limited(self.retry_after().or_else(|| self.spent_until()))
            }
            (300..=399, None) => rejected(
                ProblemCode::Unreachable,
                format!("{host} redirected the request, and Redress does not send your token elsewhere."),
                "If this network has a sign-in page, sign in there; otherwise check the host's name.",
            ),
            (407, None) => rejected(
                ProblemCode::Unreachable,
                format!("The proxy on the way to {host} asks for credentials."),
                "Put them in your proxy settings (HTTPS_PROXY), then try again.",
            ),
            (404 | 405, None) => Failure::Rejected(not_github(self.host)),
            (_, None) if error["message"].is_string() => Failure::Rejected(self.fault(error).problem),
            (_, None) => rejected(
                ProblemCode::Refused,
                format!("{host} answered with HTTP {status} and gave no reason."),
                "Check the host's name, and that no proxy or firewall blocks it.",
            ),
        }
    }

    /// `Some` if the error is a rate limit in any of its spellings, holding its end where that is known.
    fn limit(&self, error: &Value) -> Option<Option<Timestamp>> {
        let message = text(&error["message"]).to_lowercase();
        let secondary =
            ["secondary rate limit", "abuse detection", "submitted too quickly", "login attempts"]
                .iter()
                .any(|words| message.contains(words));
        let primary = message.contains("api rate limit")
            || labels(error).any(|label| label.to_lowercase().contains("rate_limit"));
        // Every response carries a reset, but it ends only the hourly budget.
        let reset = if secondary { self.spent_until() } else { self.reset() };
        (primary || secondary).then(|| self.retry_after().or(reset))
    }

    fn fault(&self, error: &Value) -> Fault {
        let host = &self.host.name;
        let said = quote(text(&error["message"]), self.token);
        let is = |wanted| labels(error).any(|label| label == wanted);
        let needs_sso = error["extensions"]["saml_failure"] == true || said.contains("SAML");
        let mut code = ProblemCode::Refused;
        let mut needs = None;
        let next_step = if needs_sso {
            let url = self.sso_url().unwrap_or_else(|| format!("{}/settings/tokens", self.host.web_url()));
            needs = Some(Need::Sso { url: url.clone() });
            format!(
                "Authorise your token for that organisation's single sign-on (SSO) at {url} and try again."
            )
        } else if is("NOT_FOUND") {
            code = ProblemCode::NotFound;
            "Check that it still exists and that your token can see its repository.".to_owned()
        } else if is("INSUFFICIENT_SCOPES") {
            needs = Some(Need::Scope);
            "Sign in again with a token that has the repo scope, and any other that is named.".to_owned()
        } else if is("FORBIDDEN") || self.status == StatusCode::FORBIDDEN {
            permission_step(path(error).first().map(text).unwrap_or_default(), self.token)
        } else if is("undefinedField") {
            UPGRADE.to_owned()
        } else {
            "Look at it on GitHub, then try again.".to_owned()
        };
        let is_refusal =
            labels(error).next().is_some() || path(error).is_empty() && error["locations"].is_array();
        let is_absent = is("undefinedField");
        let [kind, absent] = ["typeName", "fieldName"].map(|key| error["extensions"][key].as_str());
        // A field that is outside the token's scopes is named only in the message.
        let out_of_scope = said.split("' field requires").next().filter(|_| needs == Some(Need::Scope));
        let named = absent.or_else(|| Some(out_of_scope?.rsplit_once('\'')?.1));
        let steps = || named.into_iter().chain(path(error).iter().rev().filter_map(Value::as_str));
        let field = steps().find(|step| !step.starts_with("node"));
        Fault {
            path: path(error).to_vec(),
            field: field
                .map(|field| quote(&kind.map_or(field.to_owned(), |it| format!("{it}.{field}")), self.token)),
            // Items are named by their comments' numbers, so those must not come and go with a refusal.
            optional: steps().find_map(optional).filter(|it| is_absent || it.1 != Feature::CommentIds),
            is_absent,
            problem: Problem { needs, ..Problem::new(code, format!("{host} answered: {said}."), next_step) },
            is_refusal: is_refusal && !is_breakdown(error),
        }
    }

    fn sso_url(&self) -> Option<String> {
        let (_, url) = self.header("x-github-sso")?.split_once("url=")?;
        url.starts_with(&format!("{}/", self.host.web_url())).then(|| quote(url, self.token))
    }

    fn retry_after(&self) -> Option<Timestamp> {
        let value = self.header("retry-after")?;
        match value.parse() {
            Ok(seconds) => self.now.checked_add(SignedDuration::from_secs(seconds)).ok(),
            Err(_) => DateTimeParser::new().parse_timestamp(value).ok(),
        }
    }

    fn reset(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.header("x-ratelimit-reset")?.parse().ok()?).ok()
    }

    fn is_spent(&self) -> bool {
        self.header("x-ratelimit-remaining") == Some("0")
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
    }
}

pub fn not_github(host: &Host) -> Problem {
    Problem::new(
        ProblemCode::Unreachable,
        format!(
            "{} answered, but not as GitHub does: {} is no GraphQL API.",
            host.name,
            super::graphql_url(host)
        ),
        "Check the host's name. If this network has a sign-in page, sign in there first.",
    )
}

/// Another program's words as part of one sentence of ours: one line, bounded, and without the token.
pub fn quote(words: &str, token: &Token) -> String {
    let words = words.replace(token.expose(), "[token]").replace(char::is_control, " ");
    first_chars(one_line(&words).trim_end_matches('.'), LONGEST_QUOTE)
}

fn permission_step(field: &str, token: &Token) -> String {
    let role = match field {
        "requestReviews" => {
            "Requesting a review takes triage or write access to the repository. If you have that, the cause is your token. "
        }
        _ => "",
    };
    if let Some(limits) = token_limits(token) {
        return format!("{role}{limits}");
    }
    let permission = match field {
        "resolveReviewThread" => "Contents: write and Pull requests: write",
        "createIssue" => "Issues: write",
        "addComment" | "addPullRequestReviewThreadReply" | "requestReviews" | "requestCopilotCodeReview" => {
            "Pull requests: write"
        }
        _ => "Contents: read and Pull requests: read",
    };
    format!("{role}Use a token that the repository's owner allows, with the repo scope or with {permission}.")
}

fn is_overload(error: &Value) -> bool {
    labels(error).any(|label| matches!(label, "RESOURCE_LIMITS_EXCEEDED" | "MAX_NODE_LIMIT_EXCEEDED"))
        || is_breakdown(error) && path(error).is_empty()
}

fn is_breakdown(error: &Value) -> bool {
    // The message of a labelled error can quote any name, so it counts only where there is no label.
    let words = labels(error).next().unwrap_or(text(&error["message"])).to_lowercase();
    let signs = ["internal", "unavailable", "something went wrong", "timeout", "timedout", "in time"];
    signs.iter().any(|sign| words.contains(sign))
}

/// GitHub puts an error's kind in any of three places.
fn labels(error: &Value) -> impl Iterator<Item = &str> {
    [&error["type"], &error["code"], &error["extensions"]["code"]].into_iter().filter_map(Value::as_str)
}

/// The path of an invalid query leads through its text, from a first step such as "fragment Header", and is left out.
fn path(error: &Value) -> &[Value] {
    let is_in_data = !text(&error["path"][0]).contains(' ');
    error["path"].as_array().filter(|_| is_in_data).map(Vec::as_slice).unwrap_or_default()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

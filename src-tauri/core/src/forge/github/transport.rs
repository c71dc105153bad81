//! The HTTP client, and what each way of failing to connect means.

use std::error::Error;
use std::io;
use std::time::Duration;

use octocrab::Octocrab;
use octocrab::service::middleware::retry::RetryConfig;

use super::answer::{Failure, quote};
use crate::model::{Host, Problem, ProblemCode, Result, Token};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// GitHub gives up after 10 seconds, so a longer silence is the network's.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(25);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(120);
/// A write on a connection that the server is just closing has an unknown outcome, so idle ones go early.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// A client that never repeats a request and never follows a redirect. It needs a Tokio runtime.
pub fn connect(host: &Host, token: &Token) -> Result<Octocrab> {
    // This fails only if a provider is installed already, which serves as well.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is small and builds everywhere")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut http = reqwest::Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(SILENCE_TIMEOUT)
        .timeout(TOTAL_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never());
    if host.is_loopback() {
        http = http.no_proxy();
    }
    if host.plain {
        http = http.tls_certs_only([]);
    }
    let failed = |error: &(dyn Error + 'static)| {
        Problem::new(
            ProblemCode::Unreachable,
            format!("Could not set up a connection to {}: {}.", host.name, root_cause(error, token)),
            "Check the host's name, the proxy settings, and that the system's certificates are installed.",
        )
    };
    let http = http.build().map_err(|error| failed(&error))?;
    let mut builder = Octocrab::builder().add_retry_config(RetryConfig::None);
    builder = builder.personal_token(token.expose().to_owned());
    // Octocrab sends the token to the base's authority alone.
    builder = builder.base_uri(host.graphql_url()).map_err(|error| failed(&error))?;
    builder.build_with_reqwest(http).map_err(|error| failed(&error))
}

pub fn failure(error: &octocrab::Error, host: &Host, token: &Token) -> Failure {
    let request = causes(error).find_map(|cause| cause.downcast_ref::<reqwest::Error>());
    match request {
        Some(request) if request.is_connect() => Failure::Rejected(unconnected(request, host, token)),
        Some(request) if request.is_timeout() => Failure::Lost("did not answer in time".to_owned()),
        _ => Failure::Lost(format!("broke off its answer ({})", root_cause(error, token))),
    }
}

/// No connection was made, so nothing was sent.
pub fn unconnected(error: &(dyn Error + 'static), host: &Host, token: &Token) -> Problem {
    let (name, detail) = (&host.name, root_cause(error, token));
    // The connector's own error types are private, which leaves their words.
    let says = |words| causes(error).any(|cause| cause.to_string().starts_with(words));
    let has = |kind| causes(error).any(|cause| cause.downcast_ref().map(io::Error::kind) == Some(kind));
    let (cause, next_step) = if says("tunnel error") {
        (
            format!("The proxy did not connect to {name}: {detail}."),
            "Check your proxy settings (HTTPS_PROXY and NO_PROXY), then try again.",
        )
    } else if says("dns error") {
        (
            format!("Could not find {name}: there is no network, or no host has that name."),
            "Check your network connection and the host's spelling, then try again.",
        )
    } else if causes(error).any(|cause| cause.is::<rustls::Error>()) {
        (
            format!("Could not make a secure (TLS) connection to {name}: {detail}."),
            "Check the host's name. If your company has its own certificate authority, add it to the system's.",
        )
    } else if has(io::ErrorKind::ConnectionRefused) {
        (
            format!("Could not reach {name}: the connection was refused."),
            "Check the host's name and port, and that the server is running, then try again.",
        )
    } else if has(io::ErrorKind::NetworkUnreachable) || has(io::ErrorKind::NetworkDown) {
        (format!("Could not reach {name}: there is no network."), "Connect to a network, then try again.")
    } else {
        (
            format!("Could not reach {name}: {detail}."),
            "Check your network connection, and your VPN if the host needs one, then try again.",
        )
    };
    Problem::new(ProblemCode::Unreachable, cause, next_step)
}

fn root_cause(error: &(dyn Error + 'static), token: &Token) -> String {
    quote(&causes(error).last().unwrap_or(error).to_string(), token)
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| {
        // The `source` of an I/O error skips the error that it wraps.
        match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as &(dyn Error + 'static)),
            None => error.source(),
        }
    })
}

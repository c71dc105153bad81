//! The HTTP client, and what each way of failing to connect means.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use octocrab::Octocrab;
use octocrab::service::middleware::retry::RetryConfig;

use super::answer::{Failure, quote};
use crate::disk;
use crate::model::{Host, Problem, ProblemCode, Result, Token};
use crate::process::Environment;
use crate::trace::OrLog;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// GitHub gives up after 10 seconds, so a longer silence is the network's.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(25);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(120);
/// A write on a connection that the server is just closing has an unknown outcome, so idle ones go early.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// The two share their sockets. `http` holds no token, so it sends one only where a request is given it.
pub struct Connection {
    pub graphql: Octocrab,
    pub http: reqwest::Client,
}

/// A client that never repeats a request and never follows a redirect. It needs a Tokio runtime.
pub fn connect(host: &Host, token: &Token, environment: &Environment) -> Result<Connection> {
    // This fails only if a provider is installed already, which serves as well.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is small and builds everywhere")]
    if rustls::crypto::CryptoProvider::get_default().is_none() {
        rustls::crypto::ring::default_provider().install_default().or_log();
    }
    let mut http = reqwest::Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(SILENCE_TIMEOUT)
        .timeout(TOTAL_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never());
    if host.plain {
        // A proxy could read the token.
        http = http.no_proxy().tls_certs_only([]);
    } else {
        http = http.tls_certs_merge(certificates(environment));
        http = match proxy(environment)? {
            Some(proxy) => http.proxy(proxy),
            None if host.is_loopback() || environment.proxy().is_some() => http.no_proxy(),
            None => http,
        };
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
    builder = builder.base_uri(super::graphql_url(host)).map_err(|error| failed(&error))?;
    let graphql = builder.build_with_reqwest(http.clone()).map_err(|error| failed(&error))?;
    Ok(Connection { graphql, http })
}

/// The HTTP library reads only the process's own variables, which lack the login shell's.
fn proxy(environment: &Environment) -> Result<Option<reqwest::Proxy>> {
    let exceptions = environment.proxy_exceptions().unwrap_or_default();
    let Some(address) = environment.proxy().filter(|_| exceptions.trim() != "*") else { return Ok(None) };
    // The library's error would quote the address, with its password.
    let proxy = reqwest::Proxy::https(address.trim()).map_err(|_| {
        let next_step = "Set HTTPS_PROXY to an address such as http://proxy.example.com:8080.";
        Problem::new(ProblemCode::Unreachable, "The proxy's address cannot be read.", next_step)
    })?;
    Ok(Some(proxy.no_proxy(reqwest::NoProxy::from_string(exceptions))))
}

/// Those of `SSL_CERT_FILE` and `SSL_CERT_DIR`. One that TLS cannot use is left out, so that it spoils no other.
fn certificates(environment: &Environment) -> Vec<reqwest::Certificate> {
    use rustls::pki_types::CertificateDer;
    use rustls::pki_types::pem::PemObject;
    let folders = environment.get("SSL_CERT_DIR").into_iter().flat_map(std::env::split_paths);
    let listed = folders.flat_map(|folder| disk::entries(&folder));
    let files = listed.chain(environment.get("SSL_CERT_FILE").map(PathBuf::from));
    let mut found = Vec::new();
    for bytes in files.filter(|file| file.is_file()).filter_map(|file| std::fs::read(file).or_log()) {
        for der in
            CertificateDer::pem_slice_iter(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).flatten()
        {
            if rustls::RootCertStore::empty().add(der.clone()).is_ok() {
                found.extend(reqwest::Certificate::from_der(&der).ok());
            }
        }
    }
    found
}

pub fn failure(error: &(dyn Error + 'static), host: &Host, token: &Token) -> Failure {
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
            "Check the host's name. If your company has its own certificate authority, add it to the system's \
             or name its file in SSL_CERT_FILE.",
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
    let problem = Problem::new(ProblemCode::Unreachable, cause, next_step);
    // Most errors of the HTTP client quote the URL or the proxy's address, so only these two kinds are kept.
    match (
        causes(error).find_map(|it| it.downcast_ref::<rustls::Error>()),
        causes(error).find_map(|it| it.downcast_ref::<io::Error>()),
    ) {
        (Some(tls), _) => problem.caused_by(tls.clone()),
        (None, Some(io)) => problem.caused_by_io(io),
        (None, None) => problem,
    }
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

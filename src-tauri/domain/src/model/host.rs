//! A GitHub host, an account on it, and its token.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::{Problem, Result};

/// The default host, which an analysis file that names none is taken to be on.
pub const GITHUB_COM: &str = "github.com";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    /// Lower case, with the port if it is not the scheme's own.
    pub name: String,
    /// Plain http, which only loopback may use.
    pub plain: bool,
}

impl Host {
    /// Reads a host name or a base URL.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let hint = "Give a name such as github.com, or a URL such as https://github.example.com.";
        let invalid = || Problem::usage(format!("{text:?} is not a host."), hint);
        let full = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
        let url = Url::parse(&full).map_err(|_| invalid())?;
        let name = url.host_str().ok_or_else(invalid)?;
        let name = if matches!(name, "www.github.com" | "api.github.com") { GITHUB_COM } else { name };
        let plain = match url.scheme() {
            "https" => false,
            "http" if is_loopback(&url) => true,
            "http" => {
                let cause = format!("Plain http would send your token to {name} unencrypted.");
                return Err(Problem::usage(cause, "Use https; http is for loopback addresses only."));
            }
            _ => return Err(invalid()),
        };
        let name = url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"));
        Ok(Self { name, plain })
    }

    pub fn web_url(&self) -> String {
        format!("{}://{}", if self.plain { "http" } else { "https" }, self.name)
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.web_url()).is_ok_and(|url| is_loopback(&url))
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The owner of a token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Viewer {
    pub login: String,
    pub name: Option<String>,
    /// The numeric id, which a no-reply address starts with.
    pub number: Option<String>,
}

/// A secret. It cannot be serialised or displayed, and its debug form hides it.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    pub fn new(text: &str) -> Result<Self> {
        let text = super::without_bom(text.trim());
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            let cause = "That is not a token: it is empty, or holds spaces or unusual characters.";
            return Err(Problem::usage(cause, "Copy the token again and paste it whole."));
        }
        Ok(Self(text.to_owned()))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        assert!(Host::parse("http://git.acme.example").unwrap_err().cause.contains("unencrypted"));
        assert!(Host::parse("http://localhost.acme.example").is_err());
    }
}

//! Where a pull request's branch is, and how git gets there.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use url::Url;

use super::{Config, Git, Repo, Setting};
use crate::model::{HeadRepo, Problem, Result, Token, is_repo_name};
use crate::process::{Environment, Program};
use crate::trace::OrLog;

const NETWORK: &[&str] = &["core.sshcommand", "credential.", "http.", "lfs.", "protocol.", "ssh.", "url."];

#[derive(Clone, Debug)]
pub struct Remote {
    pub repo: HeadRepo,
    pub branch: String,
    pub token: Option<Token>,
    /// The forge's next step after a refusal, given the token and the reason that a rejected push came with.
    pub advice: fn(Option<&Token>, Option<&str>) -> Option<&'static str>,
}

impl Remote {
    pub(super) fn branch_ref(&self) -> Result<String> {
        let name = format!("refs/heads/{}", self.branch);
        if git2::Reference::is_valid_name(&name.replace('\0', " ")) {
            return Ok(name);
        }
        let cause = format!("{:?} is not a branch name.", self.branch);
        Err(Problem::usage(cause, "Sync the pull request again."))
    }

    /// Whether a URL in the person's settings leads to this repository.
    pub(super) async fn is_at(&self, url: &str, config: &Config, environment: &Environment) -> bool {
        let rewritten = config.rewrite(url, false);
        if [url, &rewritten].contains(&self.repo.url.as_str()) {
            return true;
        }
        let Some(ours) = Address::parse(&self.repo.url) else { return false };
        for address in [url, &rewritten].map(Address::parse).into_iter().flatten() {
            if address.repo.eq_ignore_ascii_case(&self.repo.name)
                && address.is_on(&ours.host, environment).await
            {
                return true;
            }
        }
        false
    }
}

/// A remote's URL, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct Address {
    /// In lower case, with the port for http. Empty for a local path.
    pub host: String,
    /// `owner/name`.
    pub repo: String,
    is_ssh: bool,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (host, path, is_ssh) = if text.contains("://") {
            let url = Url::parse(text).ok()?;
            let is_ssh = url.scheme().contains("ssh");
            let host = url.host_str().unwrap_or_default();
            let port = url.port().filter(|_| !is_ssh).map(|port| format!(":{port}")).unwrap_or_default();
            (format!("{host}{port}"), url.path().to_owned(), is_ssh)
        } else {
            // One letter before the colon is a Windows drive.
            match text.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/')) {
                Some((host, path)) => (host.rsplit('@').next()?.to_owned(), path.to_owned(), true),
                None => (String::new(), text.replace('\\', "/"), false),
            }
        };
        let path = path.trim_end_matches('/');
        let mut parts = path.strip_suffix(".git").unwrap_or(path).rsplit('/');
        let (name, owner) = (parts.next()?, parts.next()?);
        let repo = format!("{owner}/{name}");
        is_repo_name(&repo).then(|| Self { host: host.to_ascii_lowercase(), repo, is_ssh })
    }

    /// The forge's name for the host, where this is an alias in the person's SSH settings.
    pub async fn real_host(&self, environment: &Environment) -> String {
        let mut host = self.host.clone();
        if self.is_ssh && host != crate::model::GITHUB_COM {
            let ssh =
                Program::new(environment, "ssh").args(["-G", "--", &host]).limit(Duration::from_secs(10));
            let settings = ssh.run().await.or_log().unwrap_or_default().text();
            if let Some(name) = settings.lines().find_map(|line| line.strip_prefix("hostname ")) {
                host = name.to_ascii_lowercase();
            }
        }
        match host.as_str() {
            "ssh.github.com" | "www.github.com" => crate::model::GITHUB_COM.to_owned(),
            _ => host,
        }
    }

    async fn is_on(&self, host: &str, environment: &Environment) -> bool {
        // SSH has a port of its own, and a local path is only ever the very same path.
        let host = if self.is_ssh { host.rsplit_once(':').map_or(host, |(name, _)| name) } else { host };
        !host.is_empty() && (self.host == host || self.real_host(environment).await == host)
    }
}

/// The URL by which git reaches a remote, with the settings and the token that it needs there.
pub(super) struct Route {
    pub remote: Remote,
    pub url: String,
    /// After `insteadOf`.
    pub real_url: String,
    pub has_token: bool,
    lent: Vec<Setting>,
    access: Vec<Setting>,
}

impl Route {
    /// For a command in Redress's clone. It must run no hooks, because they would inherit the token.
    pub fn apply<'a>(&self, git: Git<'a>) -> Git<'a> {
        self.authorise(git.settings(self.lent.clone()))
    }

    /// For a command in the linked clone, which has the lent settings already.
    pub fn authorise<'a>(&self, git: Git<'a>) -> Git<'a> {
        let git = git.settings([("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", "120")]);
        let git = git.settings(self.access.clone()).env("GCM_INTERACTIVE", "never");
        if !self.has_token {
            return git;
        }
        // No password dialog for a bad token, and no token in a trace that the person has switched on.
        let git = git.env("GIT_ASKPASS", "").env("GIT_TRACE_REDACT", "1").env("LFS_DEBUG_HTTP", "0");
        git.env("GIT_TRACE2_CONFIG_PARAMS", "").env("GIT_TRACE2_ENV_VARS", "")
    }
}

impl Repo {
    pub(super) async fn route(&self, remote: &Remote, config: &Config, pushing: bool) -> Route {
        let mut url = remote.repo.url.clone();
        let push_urls = if pushing { config.named("remote", "pushurl") } else { Vec::new() };
        for (_, candidate) in push_urls.into_iter().chain(config.named("remote", "url")) {
            if self.linked.is_some() && remote.is_at(candidate, config, &self.environment).await {
                url = without_login(candidate);
                break;
            }
        }
        let real_url = config.rewrite(&url, pushing);
        let origin = |url: &str| Url::parse(url).ok().filter(is_http).map(|url| url.origin());
        let is_forge = origin(&real_url).is_some() && origin(&real_url) == origin(&remote.repo.url);
        let token = remote.token.as_ref().filter(|_| is_forge);
        let mut access = token.map(|token| access(&real_url, token, config)).unwrap_or_default();
        // The API trusts these certificates, and most builds of git do not read the variables.
        for (variable, key) in [("SSL_CERT_FILE", "http.sslcainfo"), ("SSL_CERT_DIR", "http.sslcapath")] {
            let path = self.environment.get(variable).filter(|_| config.get(key).is_none());
            let path = path.filter(|path| std::path::Path::new(path).exists());
            access.extend(path.map(|path| (key.to_owned(), path.to_owned())));
        }
        let real_url = without_login(&real_url);
        let (has_token, lent) = (token.is_some(), config.lent(NETWORK));
        Route { remote: remote.clone(), url, real_url, has_token, lent, access }
    }
}

fn access(url: &str, token: &Token, config: &Config) -> Vec<Setting> {
    let credentials = BASE64_STANDARD.encode(format!("x-access-token:{}", token.expose()));
    let scoped = config.named("http", "extraheader");
    let mut headers = config.all("http.extraheader").chain(scoped.iter().map(|(_, header)| *header));
    let has_another = headers.any(|header| header.to_ascii_lowercase().starts_with("authorization:"));

    let mut settings = vec![("credential.helper".to_owned(), String::new())];
    let url = without_login(url);
    let plain = url.trim_end_matches('/').trim_end_matches(".git");
    // LFS adds `.git` to a URL that lacks it.
    for url in [plain.to_owned(), format!("{plain}.git")] {
        // After a redirect, git would send the header to the new place too.
        settings.push((format!("http.{url}.followRedirects"), "false".to_owned()));
        if url.starts_with("http:") {
            // Plain http is for loopback, and a proxy could read the token.
            settings.push((format!("http.{url}.proxy"), String::new()));
        }
        if has_another {
            settings.push((format!("http.{url}.extraHeader"), String::new()));
        }
        settings.push((format!("http.{url}.extraHeader"), format!("Authorization: Basic {credentials}")));
    }
    settings
}

fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Some people keep a token in a remote's URL. It must not reach an argument, a hook or the log.
pub(super) fn without_login(text: &str) -> String {
    match Url::parse(text).ok().filter(|url| is_http(url) && url.authority().contains('@')) {
        Some(mut url) => {
            // Both calls fail only for a URL with no host.
            url.set_password(None).or_log();
            url.set_username("").or_log();
            url.into()
        }
        None => text.to_owned(),
    }
}

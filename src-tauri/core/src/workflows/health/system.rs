//! The diagnosis of this machine: its way to the network, its programs, and Redress's files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::agent::{Access, Launch, PROFILES, Profile};
use crate::git;
use crate::model::{Problem, Result};
use crate::process::Origin;
use crate::services::Services;
use crate::store::{Doubt, Paths};
use crate::trace::OrLog;
use crate::wire::{Diagnostic, DiagnosticArea as Area, DiagnosticStatus as Status};
use crate::workflows::health::confinement::check_confinement;

pub fn check_network(services: &Services) -> Vec<Diagnostic> {
    let unused = |name, detail| Diagnostic::new(Area::Network, name, Status::Unused, detail);
    let mut checks = vec![match services.home.environment.proxy() {
        Some(address) => Diagnostic::of(Area::Network, "Proxy", proxy_in_words(services, address)),
        None => unused("Proxy", "HTTPS_PROXY is not set."),
    }];
    let names = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter();
    let named: Vec<_> = names.filter_map(|name| Some((name, services.home.environment.get(name)?))).collect();
    if named.is_empty() {
        checks.push(unused("Certificates", "SSL_CERT_FILE is not set, so the system's are trusted."));
    }
    for (name, value) in named {
        checks.push(Diagnostic::of(Area::Network, "Certificates", certificates(name, value)));
    }
    checks
}

/// Only the host and the port are shown, since the rest of the address can be a password.
fn proxy_in_words(services: &Services, address: &str) -> Result<String> {
    let address = address.trim();
    let full = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let url = url::Url::parse(&full).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    // An unescaped slash in a password makes its start read as the host.
    let url = url.filter(|url| !url[url::Position::BeforePath..].contains('@')).ok_or_else(|| {
        Problem::usage(
            "The proxy's address is not an http or https URL.",
            "Set HTTPS_PROXY to one such as http://proxy.example.com:8080, with any password percent-encoded.",
        )
    })?;
    let except = services.home.environment.proxy_exceptions().map(|hosts| format!(", except for {hosts}"));
    let place = &url[url::Position::BeforeHost..url::Position::AfterPort];
    Ok(format!("Requests go through {place}{}.", except.unwrap_or_default()))
}

pub async fn check_programs(services: &Services) -> Vec<Diagnostic> {
    let at = |program: &str| services.home.environment.which(program).map(|path| path.display().to_string());
    let git = git::version(&services.home.environment).await;
    let has_git = git.is_ok();
    let git = git.map(|version| format!("Version {version}, at {}.", at("git").unwrap_or_default()));
    let mut checks = vec![check_shell(services), Diagnostic::of(Area::Programs, "Git", git)];
    if has_git && let Err(problem) = git::require_for_branches(&services.home.environment).await {
        checks.push(Diagnostic::troubled(Area::Programs, "Branches", Status::Warning, problem));
    }
    checks.push(match at("gh") {
        Some(path) => Diagnostic::of(Area::Programs, "GitHub CLI", Ok(format!("At {path}."))),
        None => unused("GitHub CLI", "Not installed. It is only one way to sign in."),
    });
    let repos = services.home.config.repos().or_log().unwrap_or_default();
    if has_git {
        checks.push(check_signing(services, "Signing", None).await);
        for repo in &repos {
            let Some(clone) = services.home.config.settings(Some(repo)).or_log().and_then(|it| it.clone)
            else {
                continue;
            };
            let name = format!("Clone of {repo}");
            checks.push(match services.clones.verify_clone(repo, &clone).await {
                Ok(()) => check_signing(services, &name, Some(&clone)).await,
                Err(problem) => Diagnostic::of(Area::Programs, &name, Err(problem)),
            });
        }
    }
    let installed: Vec<&str> =
        PROFILES.iter().filter(|it| at(it.program).is_some()).map(|it| it.title).collect();
    checks.push(match installed.is_empty() {
        true => unused("Agents", "None of the known ones is installed. Redress works without one."),
        false => {
            Diagnostic::of(Area::Programs, "Agents", Ok(format!("Installed: {}.", installed.join(", "))))
        }
    });
    let agents = Vec::from_iter(repos.iter().filter_map(|repo| check_agent(services, repo)));
    checks.push(check_confinement(services, !agents.is_empty()).await);
    checks.extend(agents);
    checks
}

fn check_shell(services: &Services) -> Diagnostic {
    let name = "Environment";
    let detail = match services.home.environment.origin() {
        Origin::Parent => "PATH and the rest are those that Redress was started with.".to_owned(),
        Origin::LoginShell(shell) => match folders_apart(services) {
            Some(problem) => return Diagnostic::troubled(Area::Programs, name, Status::Warning, problem),
            None => format!("PATH and the rest are those of {}.", shell.display()),
        },
        Origin::SilentShell(shell) => {
            let problem = Problem::blocked(
                format!("{} did not tell its PATH in time, so programs may not be found.", shell.display()),
                "Have its start-up files skip slow work where REDRESS_READING_SHELL is set, and restart Redress.",
            );
            return Diagnostic::troubled(Area::Programs, name, Status::Warning, problem);
        }
    };
    Diagnostic::of(Area::Programs, name, Ok(detail))
}

fn folders_apart(services: &Services) -> Option<Problem> {
    let paths = Paths::of_user().or_log()?;
    let (own, shells) = paths.apart_from_shell(&services.home.environment).into_iter().next()?;
    Some(Problem::blocked(
        format!(
            "The window keeps its files in {}, and the command line in {}.",
            own.display(),
            shells.display()
        ),
        "Quit Redress, rename the folder that you can do without, and start it again. Both then use the other.",
    ))
}

async fn check_signing(services: &Services, name: &str, clone: Option<&Path>) -> Diagnostic {
    let linked = clone.map(|clone| format!("Linked to {}. ", clone.display())).unwrap_or_default();
    let detail = match git::signing(&services.home.environment, clone).await {
        Ok(None) if clone.is_none() => {
            return unused(name, "Your git settings do not ask for signed commits.");
        }
        Ok(None) => Ok(format!("{linked}Commits are not signed.")),
        Ok(Some(kind)) => Ok(format!("{linked}Commits are signed with {kind}.")),
        Err(problem) => Err(problem),
    };
    Diagnostic::of(Area::Programs, name, detail)
}

/// A command line is never quoted, since its arguments can hold a key.
fn check_agent(services: &Services, repo: &str) -> Option<Diagnostic> {
    services.home.config.overridden(Some(repo)).or_log()?.iter().find(|key| *key == "agent")?;
    let setting = services.home.config.settings(Some(repo)).or_log()?.agent?;
    let found = match Launch::new(&setting, Access::Read, &services.home.environment) {
        Ok(launch) => Ok(format!("{} is installed.", launch.title)),
        Err(problem) if Profile::named(&setting).is_some() => Err(problem),
        Err(_) => Err(Problem::blocked(
            "The `agent` setting does not start with a program that is installed.",
            "Choose an agent in the repository's settings, or add the program's folder to PATH.",
        )),
    };
    Some(Diagnostic::of(Area::Programs, &format!("Agent for {repo}"), found))
}

pub fn check_files(services: &Services) -> Vec<Diagnostic> {
    let root = services.home.analysis_root().unwrap_or_else(|_| services.home.paths.sdlc.clone());
    // A database that cannot be read has a line of its own below.
    let pulls = repos_and_authors(services).or_log().unwrap_or_default();
    let repos = Vec::from_iter(pulls.iter().map(|(repo, _)| repo.as_str()));
    let config = check_config(services).and_then(|valid| Ok((valid, services.home.config.doubts(&repos)?)));
    let mut checks = with_doubts("Settings", config);
    checks.extend([
        Diagnostic::of(Area::Files, "Database", check_database(services)),
        Diagnostic::of(Area::Files, "Analysis files", writable(&root)),
    ]);
    let gate = services.home.gate().map(|gate| (gate.summary(), gate.doubts(&pulls)));
    checks.extend(with_doubts("Posting gate", gate));
    let notices = services.jobs.notices().into_iter().chain(services.boards.left_behind_notice());
    checks.extend(notices.map(|notice| Diagnostic::troubled(Area::Files, "Notice", Status::Warning, notice)));
    checks
}

/// A line of the settings or the posting gate can be in doubt because it names one of these, or nearly does.
fn repos_and_authors(services: &Services) -> Result<Vec<(String, String)>> {
    let mut pulls = BTreeSet::new();
    for key in services.home.cached_keys()?.into_iter().filter(|key| !key.is_local()) {
        pulls.extend(services.home.db.pull(&key)?.map(|pull| (key.repo, pull.author.login)));
    }
    Ok(Vec::from_iter(pulls))
}

fn check_config(services: &Services) -> Result<String> {
    services.home.config.settings(None)?;
    for repo in services.home.config.repos()? {
        services.home.config.settings(Some(&repo))?;
        services.home.config.suppressions(&repo)?;
    }
    let path = services.home.paths.config.join("config.toml");
    Ok(format!("{} {}.", path.display(), if path.exists() { "is valid" } else { "is not made yet" }))
}

fn check_database(services: &Services) -> Result<String> {
    let pulls = services.home.cached_keys()?;
    for key in &pulls {
        services.home.db.work(key)?;
    }
    writable(&services.home.paths.data)?;
    Ok(format!("It opens, in {}. Pull requests: {}.", services.home.paths.data.display(), pulls.len()))
}

/// A file is called sound only if none of its lines is in doubt.
fn with_doubts(name: &str, read: Result<(String, Vec<Doubt>)>) -> Vec<Diagnostic> {
    let check = |doubt: Doubt| {
        let status = if doubt.holds_replies { Status::Failed } else { Status::Warning };
        Diagnostic::troubled(Area::Files, name, status, doubt.problem)
    };
    match read {
        Ok((_, doubts)) if !doubts.is_empty() => doubts.into_iter().map(check).collect(),
        read => vec![Diagnostic::of(Area::Files, name, read.map(|(sound, _)| sound))],
    }
}

fn unused(name: &str, detail: &str) -> Diagnostic {
    Diagnostic::new(Area::Programs, name, Status::Unused, detail)
}

fn certificates(name: &str, value: &str) -> Result<String> {
    let is_pem = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains("-----BEGIN CERTIFICATE-----");
    if std::env::split_paths(value).any(|path| path.is_dir()) || fs::read(value).is_ok_and(is_pem) {
        return Ok(format!("Those in {value} are trusted, as {name} says."));
    }
    let cause = format!("{name} names {value}, where no certificate can be read.");
    Err(Problem::blocked(cause, "Point it at your company's certificate in PEM form, or unset it."))
}

/// A folder that is not there yet is made in the nearest one that is.
fn writable(folder: &Path) -> Result<String> {
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(folder);
    tempfile::tempfile_in(nearest).map_err(|error| Problem::io("write in", nearest, &error))?;
    Ok(format!("{} can be written.", folder.display()))
}

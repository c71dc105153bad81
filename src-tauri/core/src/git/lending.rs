//! The settings that the work tree for checks is given, and the file that holds them.
//!
//! They are stored, because the repositories that a hook's tests make would inherit them from the environment.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Config, Setting, unreadable};
use crate::disk;
use crate::model::{Result, digest, pattern};
use crate::trace::OrLog;

/// Lists a digest of each setting that Redress gave, which tells them from those that a script stored.
const GIVEN: &str = "redress.given";

/// Keys that describe the person's own folder, or that Redress sets itself.
static FOLDER_SPECIFIC: LazyLock<Regex> = LazyLock::new(|| {
    let sections =
        "branch|extensions|filter|gc|include|includeif|index|lfs|maintenance|remote|submodule|worktree";
    let core = "bare|filemode|fsmonitor|hookspath|ignorecase|logallrefupdates|precomposeunicode|\
                repositoryformatversion|sparsecheckout|splitindex|symlinks|worktree";
    pattern(&format!(r"^(?:(?:{sections})\.|core\.(?:{core}))"))
});

/// It is matched against `key=value`.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let by_name = r"^[^=]*(?:token|pass|password|secret|api-?key|extraheader)=";
    let in_helper = r"^credential\.[^=]*=.*(?:password|token)";
    pattern(&format!(r"(?is){by_name}|{in_helper}|https?://[^/\s]*@|\b(?:gh[pousr]|github_pat)_\w{{16}}"))
});

/// What the person's clone, or an `includeIf` for its remotes, adds to the global settings.
pub(super) fn lendable(config: &Config) -> Vec<Setting> {
    let mut settings = config.lent(&[""]);
    settings
        .retain(|(key, value)| !FOLDER_SPECIFIC.is_match(key) && !SECRET.is_match(&format!("{key}={value}")));
    settings
}

/// What `git init` and the scripts that ran there have stored in the repository `own`.
pub(super) fn stored_by_scripts(own: &Path) -> Vec<Setting> {
    // A file that cannot be read is made again by the next checkout.
    read(own).or_log().map(|(theirs, _)| theirs).unwrap_or_default()
}

/// Replaces the settings that were given last time, and says whether the remotes are other ones now.
pub(super) fn store(own: &Path, given: Vec<Setting>) -> Result<bool> {
    let (mut settings, earlier) = read(own)?;
    let is_url = |(key, _): &&Setting| key.starts_with("remote.") && key.ends_with(".url");
    let has_new_remotes = !earlier.iter().filter(is_url).eq(given.iter().filter(is_url));
    // Of several URLs git takes the first, so one that a script has set must go.
    settings.retain(|(key, _)| !given.iter().filter(is_url).any(|(name, _)| name == key));
    let record = given.iter().map(mark).collect::<Vec<_>>().join(" ");
    settings.extend(given);
    settings.push((GIVEN.to_owned(), record));
    disk::write(&own.join("config"), to_text(&settings))?;
    Ok(has_new_remotes)
}

/// The scripts' settings, and then the given ones.
fn read(own: &Path) -> Result<(Vec<Setting>, Vec<Setting>)> {
    let mut all: Vec<Setting> = Vec::new();
    let file = git2::Config::open(&own.join("config")).map_err(unreadable)?;
    let listed = file.entries(None).map_err(unreadable)?.for_each(|entry| {
        let value =
            if entry.has_value() { String::from_utf8_lossy(entry.value_bytes()) } else { "true".into() };
        if entry.include_depth() == 0 {
            all.push((String::from_utf8_lossy(entry.name_bytes()).into_owned(), value.into_owned()));
        }
    });
    listed.map_err(unreadable)?;

    let record = all.iter().position(|(key, _)| key == GIVEN).map(|index| all.remove(index).1);
    let mut given = Vec::new();
    for wanted in record.unwrap_or_default().split(' ') {
        given.extend(all.iter().rposition(|setting| mark(setting) == wanted).map(|index| all.remove(index)));
    }
    Ok((all, given))
}

fn mark((key, value): &Setting) -> String {
    digest(&[&key.to_lowercase(), value], 8)
}

pub(super) fn to_text(settings: &[Setting]) -> String {
    let quoted = |text: &str| text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    let entry = |(key, value): &Setting| {
        let (section, name) = key.rsplit_once('.')?;
        let heading = match section.split_once('.') {
            Some((section, middle)) => format!("{section} \"{}\"", quoted(middle)),
            None => section.to_owned(),
        };
        Some(format!("[{heading}]\n\t{name} = \"{}\"\n", quoted(value)))
    };
    settings.iter().filter_map(entry).collect()
}

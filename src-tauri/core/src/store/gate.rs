//! The posting gate: `config.yaml` beside the analysis files can forbid replies.

use std::path::Path;

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::{files, text, yaml};
use crate::model::{Problem, Result};

/// The reason, as a sentence, if posting on this pull request is forbidden.
pub fn posting_gate(sdlc: &Path, repo: &str, pr_author: &str) -> Option<String> {
    // A file that cannot be read may be one that forbids.
    refusal(&sdlc.join("config.yaml"), repo, pr_author).unwrap_or_else(|problem| {
        Some(format!("{} Nothing is posted until that is put right.", problem.cause))
    })
}

fn refusal(path: &Path, repo: &str, pr_author: &str) -> Result<Option<String>> {
    let malformed = |reason: String| Problem::malformed(path, reason);
    let source = match files::read(path)? {
        Some(source) => source,
        None if path.is_symlink() => return Err(malformed("it links to a file that is missing".to_owned())),
        None => return Ok(None),
    };
    let owner = repo.split('/').next().unwrap_or(repo);
    for (key, value) in yaml::mapping(&source, DuplicateKeyPolicy::Error).map_err(malformed)? {
        let name = match text::word(&key).as_str() {
            _ if value.is_null() => continue,
            "postgithubcomments" => match yaml::scalar_text(&value).as_deref().and_then(text::flag) {
                Some(true) => continue,
                Some(false) => return Ok(Some(format!("{} turns {key} off.", path.display()))),
                None => return Err(malformed(format!("{key} is {value}, not true or false"))),
            },
            "excludedowners" => owner,
            "excludedrepos" => repo,
            "excludedauthors" => pr_author,
            _ => continue,
        };
        let listed = names(&value).ok_or_else(|| malformed(format!("{key} is not a list of names")))?;
        if listed.iter().flat_map(|entry| entry.split([',', ' '])).any(|entry| bare(entry) == bare(name)) {
            return Ok(Some(format!("{} lists {name} under {key}.", path.display())));
        }
    }
    Ok(None)
}

fn names(value: &Value) -> Option<Vec<String>> {
    let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    entries.iter().filter(|entry| !entry.is_null()).map(yaml::scalar_text).collect()
}

/// People write `@me`, `robot[bot]` or a URL where GitHub gives the bare name.
fn bare(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let name = name.rsplit("github.com/").next().unwrap_or_default();
    name.trim_matches(['@', '/']).trim_end_matches("[bot]").trim_end_matches(".git").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(config: &[u8]) -> Option<String> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("config.yaml"), config).unwrap();
        posting_gate(dir.path(), "acme/shop", "me")
    }

    #[test]
    fn posting_is_allowed_unless_something_forbids_it() {
        assert_eq!(posting_gate(tempfile::tempdir().unwrap().path(), "acme/shop", "me"), None);
        for config in [
            "",
            "# nothing yet\n",
            "---\n",
            "post_github_comments: yes\nexcluded_owners:\n  # - acme\nexcluded_repos: ~\nexcluded_authors: []\n",
            "excluded_owners: [acme-labs, no, 42]\nexcluded_repos: [acme/shop-old]\nother: {a: 1}\n",
        ] {
            assert_eq!(gate(config.as_bytes()), None, "{config}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (config, expected) in [
            ("post_github_comments: false", "turns post_github_comments off"),
            ("\u{feff}post_github_comments: \"False\"\r\n", "off"),
            ("Post-GitHub-Comments: OFF", "turns Post-GitHub-Comments off"),
            ("post_github_comments: 0", "off"),
            ("post_github_comments: maybe", "not true or false"),
            ("excluded_owners: [other, ACME]", "lists acme under excluded_owners"),
            ("excluded_repos: a/b, https://github.com/Acme/Shop", "lists acme/shop"),
            ("excluded_authors:\n- \"@Me\"\n", "lists me"),
            ("excluded_authors: {me: true}", "not a list"),
            ("excluded_repos: [acme", "line 1"),
            ("post_github_comments:false", "key: value"),
        ] {
            let reason = gate(config.as_bytes()).unwrap_or_default();
            assert!(reason.contains(expected), "{config}: {reason}");
        }
        assert!(gate(b"# caf\xe9").unwrap().contains("UTF-8"));
    }
}

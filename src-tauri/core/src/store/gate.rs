//! The posting gate: `config.yaml` beside the analysis files can forbid replies.
//!
//! Other tools keep their own keys in that file, so an unknown key counts only if it reads like a restriction.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use serde_saphyr::DuplicateKeyPolicy;

use super::near::{self, Doubt, Name};
use super::{files, text, yaml};
use crate::model::{Problem, Result};

const SWITCH: &str = "postgithubcomments";
const KEYS: &str =
    "Use post_github_comments, excluded_owners, excluded_repos or excluded_authors, or remove the line.";

#[derive(Default)]
pub struct Gate {
    rules: Vec<Rule>,
}

struct Rule {
    path: PathBuf,
    line: usize,
    key: String,
    effect: Effect,
}

enum Effect {
    Off,
    Excludes(List, Vec<Name>),
    /// An unknown key that may turn posting off.
    MayBeOff,
    /// An unknown key that may exclude these.
    MayExclude(Vec<Name>),
    /// An unknown key that may exclude all but these.
    MayAllowOnly(Vec<Name>),
    /// A list of exclusions with an entry that is no name.
    Unclear,
}

#[derive(Clone, Copy)]
enum List {
    Owners,
    Repos,
    Authors,
}

impl Gate {
    /// Reads the gate of each folder that has one.
    pub fn read(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut gate = Self::default();
        for folder in folders {
            for path in ["config.yaml", "config.yml"].map(|name| folder.as_ref().join(name)) {
                let malformed = |reason: String| Problem::malformed(&path, reason);
                let source = match files::read(&path)? {
                    Some(source) => source,
                    None if path.is_symlink() => {
                        return Err(malformed("it links to a file that is missing".into()));
                    }
                    None => continue,
                };
                let top = yaml::mapping(&source, DuplicateKeyPolicy::Error).map_err(malformed)?;
                gate.add(&path, &source, &top).map_err(malformed)?;
            }
        }
        Ok(gate)
    }

    /// The reason, as sentences, if posting on this pull request is forbidden or may be.
    pub fn refusal(&self, repo: &str, pr_author: &str) -> Option<String> {
        self.rules.iter().find_map(|rule| rule.refusal(repo, pr_author))
    }

    pub fn doubts(&self) -> Vec<Doubt> {
        self.rules.iter().filter_map(Rule::doubt).collect()
    }

    /// What it restricts, for a diagnosis.
    pub fn summary(&self) -> String {
        let said = self.rules.iter().filter_map(|rule| match &rule.effect {
            Effect::Off => Some(rule.says(&format!("turns {} off", rule.key))),
            Effect::Excludes(_, names) if !names.is_empty() => Some(rule.says(&format!(
                "lists {} under {}",
                crate::model::count(names.len(), "name"),
                rule.key
            ))),
            _ => None,
        });
        let said = said.collect::<Vec<_>>().join(" ");
        if said.is_empty() { "It restricts nothing.".to_owned() } else { said }
    }

    fn add(&mut self, path: &Path, source: &str, entries: &Map<String, Value>) -> Result<(), String> {
        for (key, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
            let line = line_of(source, key);
            match effect(key, value).map_err(|reason| format!("on line {line}, {reason}"))? {
                Some(effect) => {
                    self.rules.push(Rule { path: path.to_owned(), line, key: key.clone(), effect })
                }
                None => value.as_object().map_or(Ok(()), |inner| self.add(path, source, inner))?,
            }
        }
        Ok(())
    }
}

impl Rule {
    fn refusal(&self, repo: &str, pr_author: &str) -> Option<String> {
        let owner = repo.split('/').next().unwrap_or(repo);
        let names_it = |name: &Name| name.covers(repo) || (name.second.is_none() && name.is_login(pr_author));
        let is_in_doubt = match &self.effect {
            Effect::Off => return Some(self.says(&format!("turns {} off", self.key))),
            Effect::Excludes(list, names) => {
                let listed = names.iter().find_map(|name| match (list, &name.second) {
                    (List::Authors, _) => name.is_login(pr_author).then_some(pr_author),
                    (List::Owners, None) => near::fits(&name.first, owner).then_some(owner),
                    (List::Owners | List::Repos, _) => name.covers(repo).then_some(repo),
                });
                return Some(self.says(&format!("lists {} under {}", listed?, self.key)));
            }
            Effect::MayExclude(names) => names.iter().any(names_it),
            Effect::MayAllowOnly(names) => !names.iter().any(names_it),
            Effect::MayBeOff | Effect::Unclear => true,
        };
        self.doubt().filter(|_| is_in_doubt).map(|doubt| doubt.problem.to_string())
    }

    fn doubt(&self) -> Option<Doubt> {
        let (fault, next_step) = match self.effect {
            Effect::Off | Effect::Excludes(..) => return None,
            Effect::Unclear => (
                format!("has an entry under `{}` that is no name", self.key),
                "Write each as a login or as owner/name, where * stands for any text.",
            ),
            Effect::MayBeOff | Effect::MayExclude(_) | Effect::MayAllowOnly(_) => {
                (format!("has the key `{}`, which the posting gate does not know", self.key), KEYS)
            }
        };
        Some(Doubt::new(&self.path, self.line, &fault, next_step, true))
    }

    fn says(&self, what: &str) -> String {
        format!("In {}, line {} {what}.", self.path.display(), self.line)
    }
}

fn effect(key: &str, value: &Value) -> Result<Option<Effect>, String> {
    let word = text::word(key);
    if near::is_near(&word, SWITCH) {
        return match near::switch(value) {
            Some(is_on) => Ok((!is_on).then_some(Effect::Off)),
            None => Err(format!("{key} is {value}, not true or false")),
        };
    }
    if let Some(list) = list_named(&word) {
        let names = entries(value).ok_or_else(|| format!("{key} is not a list of names"))?;
        let names: Option<Vec<Name>> = names.iter().map(|name| Name::read(name)).collect();
        return Ok(Some(names.map_or(Effect::Unclear, |names| Effect::Excludes(list, names))));
    }
    if near::says_no_posting(key, value.get("enabled").unwrap_or(value)) {
        return Ok(Some(Effect::MayBeOff));
    }
    let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
    let names = entries(value).filter(|_| near::switch(value).is_none()).unwrap_or_default();
    let names: Vec<Name> = names.iter().filter_map(|name| Name::read(name)).collect();
    let excludes = has(&["exclu", "except", "block", "blacklist", "deny", "denied", "disallow", "forbid"])
        || has(&["ignore", "skip", "disable", "private", "nopost", "never", "donot", "dont", "mute"]);
    let allows =
        has(&["allow", "whitelist", "includ", "only"]) && has(&["repo", "owner", "org", "author", "list"]);
    Ok(match (excludes, allows) {
        _ if names.is_empty() => None,
        (true, _) => Some(Effect::MayExclude(names)),
        (false, true) => Some(Effect::MayAllowOnly(names)),
        (false, false) => None,
    })
}

/// The list that a key clearly means, in the singular, with a usual synonym or with a slip in it.
fn list_named(word: &str) -> Option<List> {
    const NOUNS: [(&str, List); 8] = [
        ("owners", List::Owners),
        ("orgs", List::Owners),
        ("organizations", List::Owners),
        ("repos", List::Repos),
        ("repository", List::Repos),
        ("repositories", List::Repos),
        ("authors", List::Authors),
        ("users", List::Authors),
    ];
    let spellings = NOUNS.iter().map(|(noun, list)| (format!("excluded{noun}"), *list));
    // "included" is two slips from "excluded", and means the opposite.
    let near = spellings.filter(|(key, _)| near::is_near(word, key) && !word.starts_with("in"));
    near.min_by_key(|(key, _)| strsim::osa_distance(word, key)).map(|(_, list)| list)
}

/// The entries of a list, or of text that holds one. A block of text keeps its bullets and comments.
fn entries(value: &Value) -> Option<Vec<String>> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts: Vec<String> =
        listed.iter().filter(|it| !it.is_null()).map(yaml::scalar_text).collect::<Option<_>>()?;
    let words = texts
        .iter()
        .flat_map(|text| text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)));
    let words =
        words.map(|word| word.trim_start_matches(['-', '•', '–']).replace(['\u{200b}', '\u{feff}'], ""));
    Some(words.filter(|word| !word.is_empty() && !word.starts_with('#')).collect())
}

/// The parser keeps no places, so this is the first line on which the key stands outside a comment.
fn line_of(source: &str, key: &str) -> usize {
    let has_key = |line: &str| {
        let before_colons =
            yaml::without_comment(line).0.split(':').map(|part| part.trim_end_matches([' ', '"', '\'']));
        let mut starts = before_colons.filter_map(|part| part.strip_suffix(key));
        starts.any(|start| !start.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_'))
    };
    text::lines(source).position(has_key).unwrap_or_default() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(config: &[u8]) -> Option<String> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("config.yaml"), config).unwrap();
        posting_gate(dir.path(), "acme/shop", "me")
    }

    fn posting_gate(folder: &Path, repo: &str, author: &str) -> Option<String> {
        Gate::read([folder]).map_or_else(|problem| Some(problem.cause), |gate| gate.refusal(repo, author))
    }

    #[test]
    fn what_is_clear_is_read_and_holds_only_what_it_names() {
        for config in [
            "excluded_repos: |\n  other/one\n  NAME\n",
            "excluded_repos: >\n  - other/one # old\n  - NAME\n",
            "excluded_repos: [“NAME”]",
            "excluded_repos: a/b;\u{a0}‘NAME’",
            "excluded_repos: [https://git.example:8443/NAME/pull/7?x=1]",
            "excluded_repos: [git@git.example:NAME.git]",
            "excluded_repos: [NAME#7]",
            "excluded_repos: [OWNER/*]",
            "excluded_repos: [OWNER/s*p]",
            "excluded_repos: [OWNER]",
            "excluded_owners: [OWNER/*]",
            "excluded_owners: [NAME]",
            "excluded_orgs: [https://github.com/orgs/OWNER/people]",
            "exclude_repos: [NAME]",
            "exlcuded_repos: [NAME]",
            "Excluded Repositories: NAME",
            "github:\n  excluded_repos: [NAME]",
        ] {
            let naming = |owner: &str| config.replace("NAME", "OWNER/shop").replace("OWNER", owner);
            assert!(gate(naming("acme").as_bytes()).is_some_and(|it| it.contains("lists")), "{config}");
            assert_eq!(gate(naming("other").as_bytes()), None, "{config}");
        }
    }

    #[test]
    fn what_may_be_a_restriction_holds_and_names_its_line() {
        for config in [
            "post_github_comment: false",
            "post_comments: no",
            "replies: off",
            "disable_posting: true",
            "dry_run: yes",
            "github: {post_github_comments: “false”}",
            "comments: {enabled: false}",
            "blocklist: [acme/shop]",
            "private_repos: [acme/*]",
            "allowed_repos: [acme/other]",
            "excluded_repos: ['acme/(shop|api)']",
        ] {
            let reason = gate(format!("# Mine\n{config}\n").as_bytes()).unwrap_or_default();
            assert!(reason.contains("line 2"), "{config}: {reason}");
        }
        for config in
            ["post_comments: true", "allowed_repos: [acme/*]", "blocklist: [a/b]", "default_owner: acme"]
        {
            assert_eq!(gate(config.as_bytes()), None, "{config}");
        }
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

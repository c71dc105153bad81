//! The posting gate: `config.yaml` beside the analysis files can forbid replies.
//!
//! Other tools keep their own keys in that file, so an unknown key counts only if it reads like a restriction,
//! or names the repository or its owner.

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
    /// The key and its value. The keys of a mapping under it are rules of their own.
    texts: Vec<String>,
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
    /// Any other unknown key.
    Unknown,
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

    /// The reason, as a sentence, if posting on this pull request is clearly forbidden.
    pub fn refusal(&self, repo: &str, pr_author: &str) -> Option<String> {
        self.rules.iter().find_map(|rule| rule.refusal(repo, pr_author))
    }

    /// The line that may have been meant to forbid it.
    pub fn hold(&self, repo: &str, pr_author: &str) -> Option<Problem> {
        self.rules.iter().find_map(|rule| rule.hold(repo, pr_author)).map(|doubt| doubt.problem)
    }

    /// The lines that hold replies on one of these repositories and authors, or are in doubt whatever they are.
    pub fn doubts(&self, pulls: &[(String, String)]) -> Vec<Doubt> {
        let doubt = |rule: &Rule| {
            pulls.iter().find_map(|(repo, author)| rule.hold(repo, author)).or_else(|| rule.doubt())
        };
        self.rules.iter().filter_map(doubt).collect()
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
        for (key, value) in entries {
            let line = line_of(source, key);
            let effect = effect(key, value).map_err(|reason| format!("on line {line}, {reason}"))?;
            let Some(effect) = effect else { continue };
            let mut texts = vec![key.clone()];
            match value.as_object() {
                Some(inner) => self.add(path, source, inner)?,
                None => texts.extend(near::texts(value)),
            }
            self.rules.push(Rule { path: path.to_owned(), line, key: key.clone(), texts, effect });
        }
        Ok(())
    }
}

impl Rule {
    fn refusal(&self, repo: &str, pr_author: &str) -> Option<String> {
        let owner = repo.split('/').next().unwrap_or(repo);
        match &self.effect {
            Effect::Off => Some(self.says(&format!("turns {} off", self.key))),
            Effect::Excludes(list, names) => {
                let listed = names.iter().find_map(|name| match (list, &name.second) {
                    (List::Authors, _) => name.is_login(pr_author).then_some(pr_author),
                    (List::Owners, None) => near::fits(&name.first, owner).then_some(owner),
                    (List::Owners | List::Repos, _) => name.covers(repo).then_some(repo),
                });
                Some(self.says(&format!("lists {} under {}", listed?, self.key)))
            }
            _ => None,
        }
    }

    fn hold(&self, repo: &str, pr_author: &str) -> Option<Doubt> {
        let names_it = |name: &Name| name.covers(repo) || (name.second.is_none() && name.is_login(pr_author));
        let is_mentioned = self.texts.iter().any(|text| near::mentions(text, repo));
        let is_in_doubt = match &self.effect {
            Effect::Off => false,
            Effect::Excludes(list, names) => {
                let is_near = |name: &Name| match list {
                    List::Authors => near::is_misspelt_login(&name.first, pr_author),
                    List::Owners | List::Repos => name.nearly_covers(repo),
                };
                // The owner's name in a list of authors is about what the owner writes, and nothing else.
                let (meant, is_misread) =
                    if matches!(list, List::Authors) { (pr_author, false) } else { (repo, is_mentioned) };
                let fault = format!("has an entry under `{}` that may mean {meant}", self.key);
                let next_step = "Correct that entry or remove it.";
                return (self.refusal(repo, pr_author).is_none()
                    && (is_misread || names.iter().any(is_near)))
                .then(|| Doubt::new(&self.path, self.line, &fault, next_step, true));
            }
            Effect::MayExclude(names) => {
                is_mentioned || names.iter().any(|name| names_it(name) || name.nearly_covers(repo))
            }
            Effect::MayAllowOnly(names) => !names.iter().any(names_it),
            // `user: me` tells another tool who I am, and says nothing of the repositories that I own.
            Effect::Unknown => {
                is_mentioned && !matches!(&self.texts[..], [_, only] if only.eq_ignore_ascii_case(pr_author))
            }
            Effect::MayBeOff | Effect::Unclear => true,
        };
        is_in_doubt.then(|| self.in_doubt())
    }

    /// Other tools' keys hold many plain words, which are in doubt only where they turn out to be a name.
    fn doubt(&self) -> Option<Doubt> {
        let is_in_doubt = match &self.effect {
            Effect::Off | Effect::Excludes(..) | Effect::Unknown => false,
            Effect::MayExclude(names) => names.iter().any(|name| name.second.is_some()),
            Effect::MayBeOff | Effect::MayAllowOnly(_) | Effect::Unclear => true,
        };
        is_in_doubt.then(|| self.in_doubt())
    }

    fn in_doubt(&self) -> Doubt {
        let (fault, next_step) = match self.effect {
            Effect::Unclear => (
                format!("has an entry under `{}` that is no name", self.key),
                "Write each as a login or as owner/name, where * stands for any text.",
            ),
            _ => (format!("has the key `{}`, which the posting gate does not know", self.key), KEYS),
        };
        Doubt::new(&self.path, self.line, &fault, next_step, true)
    }

    fn says(&self, what: &str) -> String {
        format!("In {}, line {} {what}.", self.path.display(), self.line)
    }
}

fn effect(key: &str, value: &Value) -> Result<Option<Effect>, String> {
    let word = text::word(key);
    if value.is_null() {
        return Ok(Some(Effect::Unknown));
    }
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
    let switch = value.get("enabled").unwrap_or(value);
    if near::says_no_posting(key, switch) || (word == "github" && near::switch(switch) == Some(false)) {
        return Ok(Some(Effect::MayBeOff));
    }
    let names = |value: &Value| -> Vec<Name> {
        let entries = entries(value).filter(|_| near::switch(value).is_none()).unwrap_or_default();
        entries.iter().filter_map(|name| Name::read(name)).collect()
    };
    let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
    let allows =
        has(&["allow", "whitelist", "includ", "only"]) && has(&["repo", "owner", "org", "author", "list"]);
    Ok(Some(match names(value) {
        _ if near::says_leave_out(key) => Effect::MayExclude(names(&near::texts(value).into())),
        names if allows && !names.is_empty() => Effect::MayAllowOnly(names),
        _ => Effect::Unknown,
    }))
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
        Gate::read([folder]).map_or_else(
            |problem| Some(problem.cause),
            |gate| {
                gate.refusal(repo, author).or_else(|| gate.hold(repo, author).map(|problem| problem.cause))
            },
        )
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
            "excluded_repos: [https://api.github.com/repos/NAME]",
            "excluded_repos: [https://git.example/api/v3/repos/NAME/pulls/7]",
            "excluded_owners: [api.github.com/users/OWNER]",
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
            "excluded_repos: [acme/sho?]",
            "excluded_repos: [amce/shop]",
            "excluded_repos: [acne/shop]",
            "excluded_repos: [acme/shopp]",
            "excluded_owners: [amce]",
            "excluded_repos: [https://git.example/scm/acme/shop]",
            "exclude: {repos: [acme/shop]}",
            "exclude: {repos: [shop]}",
            "excluded: {owners: [acme]}",
            "ignore: {authors: [me]}",
            "skip_repos: [{repo: acme/shop}]",
            "repos: {acme/shop: off}",
            "repos: {acme/shop: }",
            "clients: [globex, Acme]",
            "default_owner: acme",
            "note: Keep quiet on git@git.example:acme/shop.git, please.",
            "github: {enabled: false}",
        ] {
            let reason = gate(format!("# Mine\n{config}\n").as_bytes()).unwrap_or_default();
            assert!(reason.contains("line 2"), "{config}: {reason}");
        }
        for config in [
            "post_comments: true",
            "allowed_repos: [acme/*]",
            "blocklist: [a/b]",
            "default_owner: other",
            "exclude: {repos: [acme/api]}",
            "repos: {acme/shop-old: off}",
            "files: ['*', '**/*', shop]",
            "excluded_repos: [acme/shop2, acme/ship, acme/shop-*]",
            "excluded_authors: [acme]",
            "signature: Sent from Acme",
        ] {
            assert_eq!(gate(config.as_bytes()), None, "{config}");
        }
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("config.yaml"), "user: me").unwrap();
        assert_eq!(posting_gate(dir.path(), "me/shop", "me"), None);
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

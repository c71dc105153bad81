//! Finds secrets in text: the tokens that Redress knows, and whatever has the form of a credential.

mod known;
mod screen;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};

pub use known::Known;
pub use screen::{Screen, release_digest};

use crate::model::pattern;

/// What stands in a masked text in place of a secret.
pub const HIDDEN: &str = "[hidden]";

const GITHUB: &str = "a GitHub token";

/// Forms that an issuer has made recognisable on purpose, each with the words for it.
const ISSUED: [(&str, &str); 14] = [
    (GITHUB, r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{22,}"),
    ("a GitLab token", r"glpat-[A-Za-z0-9_-]{20,}"),
    ("an AWS access key", r"(?:AKIA|ASIA)[A-Z0-9]{16}(?-u:\b)"),
    ("a Slack token", r"xox[abeprs]-[0-9]+-[A-Za-z0-9-]{10,}"),
    ("a Slack webhook", r"hooks\.slack\.com/services/T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{20,}"),
    ("a Stripe key", r"[rs]k_live_[A-Za-z0-9]{20,}"),
    ("a Google API key", r"AIza[A-Za-z0-9_-]{35}"),
    ("an npm token", r"npm_[A-Za-z0-9]{36}"),
    ("a PyPI token", r"pypi-AgE[A-Za-z0-9_-]{50,}"),
    ("a Hugging Face token", r"hf_[A-Za-z0-9]{34,}"),
    ("a SendGrid key", r"SG\.[A-Za-z0-9_-]{22}\.[A-Za-z0-9_-]{43}"),
    ("an API key", r"sk-(?:ant|proj|svcacct)-[A-Za-z0-9_-]{32,}|sk-[A-Za-z0-9]{40,}"),
    ("a signed web token", r"eyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{20,}"),
    // Code that only names the first line has no key after it. The line breaks may be escaped, as in JSON.
    (
        "a private key",
        r#"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:[\s"'+,>]|\\[nr])*(?:[A-Za-z-]+: [^\n\\]*))*(?:(?:[\s"'+,>]|\\[nr])*[A-Za-z0-9+/=]{16,})+(?:(?:[\s"'+,>]|\\[nr])*[A-Za-z0-9+/=\s]{0,24}(?:\\[nr])*-----END [A-Z ]*-----)?"#,
    ),
];

/// Places where a secret goes. What stands there counts only if it looks random.
const PLACED: [(&str, &str); 3] = [
    ("a password in a URL", r#"://[^\s/:@"']*:([^\s/@"']{8,})@"#),
    (
        "an authorisation header",
        r#"(?i-u:bearer|authorization["']?[:=] *["']?(?:basic|token)) +([A-Za-z0-9+/_.=~-]{20,})"#,
    ),
    // The name may go on, as SECRET_KEY_BASE does. Anything may follow the value but the bracket of a call.
    (
        "a password or key",
        concat!(
            r"(?i-u:secret|token|pass(?:word|wd|phrase)|credentials?|",
            r"(?:api|access|secret|private|account|app|auth|encryption|master|signing)[_-]?key)",
            r"(?:[_-][A-Za-z0-9]+|[A-Z][a-z0-9]+){0,3}",
            r#"["'`*]*[ \t]*(?::=|=>|[:=])[ \t]*["'`“‘]?"#,
            r"([A-Za-z0-9+/_=!@#%^&*~-]{16,})(?:[^A-Za-z0-9+/_=!@#%^&*~(-]|$)",
        ),
    ),
];

/// A stretch of text that looks like a credential.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CredentialMatch {
    pub range: Range<usize>,
    /// Such as "a GitHub token".
    pub kind: &'static str,
}

/// In the order of the text, with no overlaps.
pub fn find(text: &str) -> Vec<CredentialMatch> {
    static FORMS: LazyLock<Vec<(&str, Regex, bool)>> = LazyLock::new(|| {
        // In a log or in JSON, a colour code or an escaped line break can stand directly before a key.
        let start = r"(?:^|[^A-Za-z0-9]|\\[nrt]|\x1b\[[0-9;]*m)";
        let issued = ISSUED.iter().map(|(kind, form)| (*kind, pattern(&format!("{start}({form})")), true));
        issued.chain(PLACED.iter().map(|(kind, form)| (*kind, pattern(form), false))).collect()
    });
    let mut found: Vec<CredentialMatch> = Vec::new();
    for (kind, form, is_issued) in FORMS.iter() {
        let matches = form.captures_iter(text).filter_map(|captures| {
            let (whole, value) = (captures.get(0)?, captures.get(1)?);
            (!names_a_label(&text[whole.start()..value.start()])).then_some(value)
        });
        let real =
            matches.filter(|it| !is_placeholder(it.as_str()) && (*is_issued || looks_random(it.as_str())));
        found.extend(real.map(|it| CredentialMatch { range: it.range(), kind }));
    }
    found.sort_by_key(|it| it.range.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

pub fn has_github_token(text: &str) -> bool {
    ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"].iter().any(|start| text.contains(start))
        && find(text).iter().any(|found| found.kind == GITHUB)
}

/// The text with `HIDDEN` in place of every known token and all that looks like a credential.
pub fn mask(text: &str, known: &Known) -> String {
    mask_kinds(known.mask(text), |_| true)
}

/// As `mask`, but it leaves the credentials of other services.
pub fn mask_github_tokens(text: &str, known: &Known) -> String {
    let text = known.mask(text);
    if has_github_token(&text) { mask_kinds(text, |kind| kind == GITHUB) } else { text }
}

fn mask_kinds(mut text: String, is_masked: fn(&str) -> bool) -> String {
    for found in find(&text).into_iter().rev().filter(|found| is_masked(found.kind)) {
        text.replace_range(found.range, HIDDEN);
    }
    text
}

/// A name such as `token_id` or `secretHash` is for something that tells of a secret, and gives none away.
fn names_a_label(before_value: &str) -> bool {
    let label = regex!(r"^[\w-]+(?i:id|hash|sha[0-9]*|digest|checksum|address|name|path|file|url)[^\w]*$");
    // Vault's `secret_id` is itself the secret.
    label.is_match(before_value) && !before_value.to_lowercase().replace('_', "").starts_with("secretid")
}

/// What documentation writes where a real value would go.
fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 8] =
        ["example", "xxxxxxxx", "********", "placeholder", "redacted", "changeme", "your_", "your-"];
    let lower = value.to_lowercase();
    value.starts_with(['$', '{', '<'])
        || value.contains("${")
        || WORDS.iter().any(|word| lower.contains(word))
}

/// Names and words keep to one kind of character for long stretches, and generated values do not.
fn looks_random(value: &str) -> bool {
    let kinds: Vec<(bool, bool)> = value
        .bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(|it| (it.is_ascii_digit(), it.is_ascii_uppercase()))
        .collect();
    // A capital that starts a word is no change.
    let is_change =
        |pair: &&[(bool, bool)]| pair[0] != pair[1] && (pair[0], pair[1]) != ((false, true), (false, false));
    let changes = kinds.windows(2).filter(is_change).count();
    let has_digit = kinds.iter().any(|(is_digit, _)| *is_digit);
    let variety = value.bytes().collect::<HashSet<u8>>().len();
    // Most hexadecimal digits are numerals, so by chance one key in twenty has few changes.
    let is_hex =
        kinds.len() >= 32 && value.bytes().filter(u8::is_ascii_alphanumeric).all(|it| it.is_ascii_hexdigit());
    has_digit && (is_hex || changes * 10 >= kinds.len() * 3) && variety >= 8
}

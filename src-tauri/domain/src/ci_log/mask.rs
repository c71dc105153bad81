//! Hides credentials in a log. It is stricter than for a reply, since hiding too much here holds nothing back.

use std::sync::OnceLock;

use regex::bytes::Regex;

use super::{ascii_pattern, assigned};
use crate::rules::credentials::{self, HIDDEN, Known};

/// Each has words, one of which must be in the text in lower case, and a pattern whose groups are the secret.
const PLACES: [(&[&str], &str); 7] = [
    (&["://"], r#"://(?:[^\s/:@"']*:([^\s/"']+)|([A-Za-z0-9_-]{20,}))@"#),
    (
        &["sig=", "signature=", "credential=", "token=", "key=", "jwt=", "password=", "secret="],
        r#"(?i)[?&;](?:[\w-]*(?:signature|credential|token|password|secret|(?:api|access|account)_?key)|sig|key|jwt)=([^\s&;"'<>)]{8,})"#,
    ),
    (
        &["authorization"],
        r#"(?i)authorization["'\]]*\s*(?::|=>?)\s*["'\[]*(?:(?:basic|bearer|token|negotiate|ntlm|apikey) +([^\s"',\]]+)|([\w+/=.-]*\d[\w+/=.-]{7,}))"#,
    ),
    (
        &["cookie:", "-key:", "-token:"],
        r#"(?i)cookie: *[\w.-]+=([^"']{8,})|\b(?:x-[\w-]*(?:key|token)|private-token|job-token): *([^\s"',]{8,})"#,
    ),
    (&["curl "], r#"curl .*(?:-u|--user) ["']?[^\s:]+:([^\s"']+)"#),
    // A short option is a password only for some programs.
    (
        &[" -p", "redis-cli"],
        r#"(?:\b(?:login|sshpass|mongo(?:sh|dump|restore)?) (?:[^|;&\n]*? )??-p[ =]?|\b(?:mysql|mariadb)[a-z-]* (?:[^|;&\n]*? )??-p|redis-cli (?:[^|;&\n]*? )??-a )(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'-][^\s"']*))"#,
    ),
    // Settings in XML, in .netrc and of `config set`, and a password that is piped in.
    (
        &["</", "machine ", " set ", "-stdin"],
        r#"(?i)<[\w.-]*(?:password|passphrase|secret|token|apikey)>([^<\n]+)</|\bmachine \S+ login \S+ password (\S+)|\bconfig(?:ure)? set \S*(?:password|secret|token|(?:access|api)[_-]?key) ["']?([^\s"']+)|\becho ["']?([^\s"']+)["']? *\|.*--password-stdin"#,
    ),
];

/// The text with `[hidden]` in place of every known token and all that looks like a credential.
pub fn mask(text: &str, known: &Known) -> String {
    static PATTERNS: [OnceLock<Regex>; PLACES.len()] = [const { OnceLock::new() }; PLACES.len()];
    let lower = text.to_ascii_lowercase();
    let mut text = if may_hold_credential(text) { credentials::mask(text, known) } else { known.mask(text) };
    for ((words, source), pattern) in PLACES.iter().zip(&PATTERNS) {
        if words.iter().any(|word| lower.contains(word)) {
            text = hide(&text, pattern.get_or_init(|| ascii_pattern(&format!("(?m){source}"))));
        }
    }
    for secret in assigned::secrets(&text).into_iter().rev() {
        text.replace_range(secret, HIDDEN);
    }
    text
}

/// Most lines have no word that is long enough, and are spared the many patterns.
fn may_hold_credential(text: &str) -> bool {
    let is_telling = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    text.split([' ', '\t', '\n', '.', ':', '(', ',', '"']).any(|word| word.len() >= 16 && is_telling(word))
        || text
            .split(['_', '-'])
            .skip(1)
            .any(|rest| rest.bytes().take_while(u8::is_ascii_alphanumeric).count() >= 20)
}

fn hide(text: &str, pattern: &Regex) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for captures in pattern.captures_iter(text.as_bytes()) {
        let Some(secret) = captures.iter().skip(1).flatten().next() else { continue };
        // The CI system's own stars, and a variable's name, give nothing away.
        let is_harmless = [&b"***"[..], b"$", b"[secure", b"[MASKED", b"[hidden"];
        if !is_harmless.iter().any(|start| secret.as_bytes().starts_with(start)) {
            masked.extend([&text[done..text.floor_char_boundary(secret.start()).max(done)], HIDDEN]);
            done = text.ceil_char_boundary(secret.end());
        }
    }
    masked + &text[done..]
}

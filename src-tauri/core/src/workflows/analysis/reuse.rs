//! Questions of reuse: which comments raise one, and a map of the code that could be reused.

use std::sync::LazyLock;

use regex::Regex;

use crate::agent::material::{Code, listed};
use crate::model::pattern;

const MAX_READ_FILES: usize = 400;
const MAX_MAPPED_FILES: usize = 150;
const MAX_NAMES: usize = 20;
const MAX_FILE_BYTES: usize = 200_000;

const SOURCE: [&str; 19] = [
    "ts", "tsx", "js", "jsx", "mjs", "vue", "rs", "go", "py", "rb", "java", "kt", "cs", "swift", "php", "ex",
    "scala", "h", "hpp",
];
const SHARED: [&str; 11] = [
    "shared",
    "common",
    "util",
    "utils",
    "helper",
    "helpers",
    "lib",
    "libs",
    "packages",
    "pkg",
    "components",
];
const UNSHARED: [&str; 12] = [
    "test",
    "tests",
    "spec",
    "__tests__",
    "testdata",
    "vendor",
    "node_modules",
    "dist",
    "build",
    "generated",
    "min",
    "target",
];

static ABOUT_REUSE: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = [
        r"already (exists?|have|has|implemented)",
        r"(isn.t|is) there already",
        r"there(.s| is) an? (helper|util)",
        r"existing (helper|util\w*|function|method|component|hook|type)",
        r"shared (package|module|helper|util\w*)",
        r"re-?us(e|ed|ing|able)",
        r"re-?implement\w*",
        r"duplicat(es|ed|ion|e (code|logic|of))",
        r"extract (this|these|it|an?|into)",
        r"(factor|pull) (this |these |it )?out",
        r"move (this|these|it) (in)?to",
        r"do this elsewhere",
        r"(?-i:DRY)",
    ];
    pattern(&format!(r"(?i)\b({})\b", phrases.join("|")))
});

/// What a file offers to others: what is marked as exported, or stands at the margin where nothing marks that.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "function|const|class|type|interface|enum|fn|struct|trait|record";
    let marked = format!(r"[ \t]*(?:export|pub(?:\(crate\))?|public) (?:[a-z]+ )*?(?:{kinds})");
    pattern(&format!(r"(?m)^(?:{marked}|(?:async )?def|class|module|func|fun|type) ([A-Za-z][A-Za-z0-9_]*)"))
});

pub fn is_raised(comment: &str) -> bool {
    ABOUT_REUSE.is_match(comment)
}

/// Files with the names that they define. Shared folders come first, then the neighbours of `near`.
pub fn map(code: &Code, near: &[&str]) -> String {
    let has = |path: &str, words: &[&str]| {
        path.split(['/', '.', '-']).any(|part| words.iter().any(|word| word.eq_ignore_ascii_case(part)))
    };
    let is_source = |path: &str| {
        !path.contains("_test.") && path.rsplit_once('.').is_some_and(|(_, ending)| SOURCE.contains(&ending))
    };
    let closeness = |path: &str| {
        let shared = |other: &&str| path.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count();
        near.iter().map(shared).max()
    };
    let mut files: Vec<&String> =
        code.files.iter().filter(|path| is_source(path) && !has(path, &UNSHARED)).collect();
    files.sort_by_cached_key(|path| std::cmp::Reverse((has(path, &SHARED), closeness(path))));
    let lines = files.into_iter().take(MAX_READ_FILES).filter_map(|path| {
        let text = code.text(path).filter(|text| text.len() <= MAX_FILE_BYTES)?;
        let names = DEFINITION.captures_iter(&text).filter_map(|found| Some(found.get(1)?.as_str()));
        let names: Vec<&str> = names.take(MAX_NAMES).collect();
        (!names.is_empty()).then(|| format!("{path}: {}", names.join(", ")))
    });
    listed("files and what they define", lines.take(MAX_MAPPED_FILES))
}

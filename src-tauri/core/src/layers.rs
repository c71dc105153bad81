//! The import rules, held against the source. The order of the layers is read from `lib.rs`.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const CORE: &str = "src-tauri/core/src/";

const UI_DOOR: &str = "ui/src/core.ts";

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*//.*$"));
static INLINE_TESTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?ms)^#\[cfg\(test\)\]\n(?:#\[cfg\(unix\)\]\n)?mod \w+(?:;| \{.*?^\})"));

static SPAWN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bprocess::(?:\{[^;]*\b)?Command\b|\bprocess_wrap\b"));
static PLATFORM: LazyLock<Regex> = LazyLock::new(|| {
    let conditions = r"\bcfg(?:_attr)?!?\((?:[^\n]*[(, ])?(?:unix|windows|target_(?:os|family|vendor))\b";
    let modules = r"\b(?:os|signal)::(?:unix|windows|linux|macos|fd)\b|\bconsts::(?:OS|FAMILY)\b";
    let names = r#""(?:/(?:bin|usr|etc|tmp|proc)/|(?:HOME|USERPROFILE|sh|cmd|xdg-open)")"#;
    pattern(&format!("{conditions}|{modules}|{names}"))
});
static DROPPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^ *(?:let _ =|[^=\n]*\.ok\(\);$)"));
static TAURI_CRATE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)(?:^|[."])(?:tauri|redress-desktop)"#));

/// Each module whose parts are layered, with the source that lists them. Workflows are all peers.
const LAYERED: [(&str, &str); 5] = [
    (CORE, include_str!("lib.rs")),
    ("src-tauri/core/src/services/", include_str!("services/mod.rs")),
    ("src-tauri/core/src/workflows/", include_str!("workflows/mod.rs")),
    ("src-tauri/core/src/app/", APP),
    ("src-tauri/domain/src/", include_str!("../../domain/src/lib.rs")),
];
const APP: &str = "pub mod commands;\npub mod terminal;\n\npub mod round;\npub mod select;\npub mod react;\n\npub mod views;\npub mod dispatch;";

/// The paragraphs of `pub mod` lines, from the top.
fn layers(source: &'static str) -> Vec<Vec<&'static str>> {
    let modules = |paragraph: &'static str| {
        paragraph
            .lines()
            .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
            .collect::<Vec<_>>()
    };
    source.split("\n\n").map(modules).filter(|layer| !layer.is_empty()).collect()
}

/// The first name of each path that starts at the module `parent`, in a file that is `depth` modules below that.
fn named_from(parent: &str, code: &str, depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    for root in pattern(&format!(r"\b(?:{parent}|(?:super::)+)")).find_iter(code) {
        if root.as_str() != parent && root.as_str().matches("super").count() != depth {
            continue;
        }
        let (mut open, mut name, mut is_first) = (0, String::new(), true);
        for letter in code[root.end()..].chars() {
            if letter.is_alphanumeric() || letter == '_' {
                name.extend(is_first.then_some(letter));
                continue;
            }
            if !name.is_empty() {
                names.push(std::mem::take(&mut name));
                is_first = false;
            }
            match letter {
                '{' if open > 0 || is_first => open += 1,
                '}' if open > 0 => open -= 1,
                ',' if open == 1 => is_first = true,
                _ => {}
            }
            if open == 0 {
                break;
            }
        }
    }
    names
}

/// The rules that one file breaks. `path` counts from the repository's root.
fn breaches(path: &str, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut forbid = |is_broken: bool, rule: &str| found.extend(is_broken.then(|| format!("{path} {rule}")));
    if path.starts_with("ui/") {
        forbid(
            path != UI_DOOR
                && !path.starts_with("ui/src/testing/")
                && (text.contains("@tauri-apps/") || text.contains("__TAURI")),
            "talks to Tauri",
        );
    } else if path.ends_with("Cargo.toml") {
        forbid(TAURI_CRATE.is_match(text), "depends on Tauri");
    } else if path.ends_with(".rs") {
        let parts: Vec<&str> = path.trim_start_matches(CORE).trim_end_matches(".rs").split('/').collect();
        if parts.iter().any(|part| matches!(*part, "tests" | "testing" | "layers" | "typescript")) {
            return found;
        }
        let text = text.replace("\r\n", "\n");
        let code = COMMENT.replace_all(&INLINE_TESTS.replace_all(&text, ""), "").into_owned();
        let (own, is_pure) = (parts[0], path.starts_with("src-tauri/domain/"));
        let is_platform = parts.contains(&"platform");
        forbid(!is_platform && PLATFORM.is_match(&code), "holds platform code");
        // In the pure layers it is the word that diffs use on every system.
        forbid(!is_platform && !is_pure && code.contains("/dev/null"), "holds platform code");
        forbid(own != "process" && !is_platform && SPAWN.is_match(&code), "starts a program");
        forbid(!is_pure && DROPPED.is_match(&code), "drops a result without `or_log`");
        for (folder, source) in LAYERED {
            let Some(rest) = path.strip_prefix(folder) else { continue };
            let parts: Vec<&str> =
                rest.trim_end_matches(".rs").split('/').filter(|part| *part != "mod").collect();
            let parent =
                format!("crate::{}", folder.strip_prefix(CORE).unwrap_or_default().replace('/', "::"));
            let layers = layers(source);
            let layer = |module: &str| layers.iter().position(|layer| layer.contains(&module));
            for other in named_from(&parent, &code, parts.len())
                .iter()
                .filter(|other| parts.first() != Some(&other.as_str()))
            {
                if let Some((ours, theirs)) = parts.first().and_then(|own| layer(own)).zip(layer(other)) {
                    forbid(theirs < ours, &format!("imports {other}, which is above it"));
                    forbid(theirs == ours, &format!("imports {other}, which is its peer"));
                }
            }
        }
    }
    found
}

fn files(root: &Path, path: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root.join(path)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

#[test]
fn the_source_keeps_the_import_rules() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let sources =
        ["src-tauri/domain/src", "src-tauri/core/src", "src-tauri/cli/src", "src-tauri/src", "ui/src"];
    let manifests = ["src-tauri/core/Cargo.toml", "src-tauri/cli/Cargo.toml"];
    let paths = sources.iter().chain(&manifests).flat_map(|path| files(&root, path));
    let check =
        |path: String| breaches(&path, &String::from_utf8_lossy(&fs::read(root.join(&path)).unwrap()));
    assert_eq!(paths.flat_map(check).collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn each_rule_can_be_broken() {
    let core = |path: &str| format!("{CORE}{path}");
    for (path, text, rule) in [
        (core("store/db.rs"), "use crate::app::App;", "imports app, which is above it"),
        (core("git/push.rs"), "use crate::{model::{A, B}, forge};", "imports forge, which is its peer"),
        (
            core("workflows/sync/mod.rs"),
            "fn f() { super::publish::go() }",
            "imports publish, which is its peer",
        ),
        (
            core("workflows/sync/pass.rs"),
            "use crate::workflows::decide;",
            "imports decide, which is its peer",
        ),
        (core("services/jobs/mod.rs"), "use super::boards::Boards;", "imports boards, which is above it"),
        (core("app/views/item.rs"), "use crate::app::round;", "imports round, which is above it"),
        (
            "src-tauri/domain/src/model/ids.rs".into(),
            "use super::super::rules;",
            "imports rules, which is above it",
        ),
        (core("git/push.rs"), "use std::process::{Command, Stdio};", "starts a program"),
        ("src-tauri/cli/src/main.rs".into(), "tokio::process::Command::new(x)", "starts a program"),
        (core("git/push.rs"), "#[cfg(not(windows))]\nfn f() {}", "holds platform code"),
        (core("git/push.rs"), "use std::os::unix::fs::symlink;", "holds platform code"),
        (core("git/push.rs"), "environment.get(\"HOME\")", "holds platform code"),
        (core("git/push.rs"), "git.args([\"/dev/null\"])", "holds platform code"),
        (core("process/gh.rs"), "Program::new(environment, \"/bin/sh\")", "holds platform code"),
        (core("git/push.rs"), "    let _ = remove_file(path);", "drops a result without `or_log`"),
        (core("git/push.rs"), "    remove_file(path).ok();", "drops a result without `or_log`"),
        ("src-tauri/src/tray.rs".into(), "if cfg!(target_os = \"macos\") {}", "holds platform code"),
        ("src-tauri/cli/Cargo.toml".into(), "[dependencies]\ntauri = \"2\"", "depends on Tauri"),
        ("ui/src/App.tsx".into(), "import { invoke } from \"@tauri-apps/api/core\";", "talks to Tauri"),
    ] {
        assert_eq!(breaches(&path, text), [format!("{path} {rule}")]);
    }
    assert!(
        breaches(&core("git/push.rs"), "use crate::{git, model::{app, sync}};\nuse super::store;").is_empty()
    );
}

//! Proposes `setup` and `check` from the files at a repository's root. The person confirms them.

use serde_json::Value;

use crate::model::{CommitId, History};
use crate::wire::CheckProposal;

/// One ecosystem's part of a proposal. Commands are fixed text: nothing in the repository is copied into them.
struct Found {
    setup: Option<&'static str>,
    check: String,
    evidence: String,
}

struct Root<'a> {
    history: &'a dyn History,
    head: &'a CommitId,
}

impl Root<'_> {
    fn text(&self, path: &str) -> Option<String> {
        Some(self.history.file(self.head, path)?.lossy_text())
    }

    fn has(&self, path: &str) -> bool {
        self.history.file(self.head, path).is_some()
    }

    fn first<'p>(&self, paths: &[&'p str]) -> Option<&'p str> {
        paths.iter().copied().find(|path| self.has(path))
    }
}

/// A repository with several languages gets each one's check. Make is proposed only where none is known.
pub fn propose_checks(history: &dyn History, head: &CommitId) -> Option<CheckProposal> {
    let root = Root { history, head };
    let mut found: Vec<_> = [cargo, node, python, go].iter().filter_map(|find| find(&root)).collect();
    if found.is_empty() {
        found.push(make(&root)?);
    }
    let setups: Vec<_> = found.iter().filter_map(|it| it.setup).collect();
    let (checks, evidence): (Vec<_>, Vec<_>) = found.into_iter().map(|it| (it.check, it.evidence)).unzip();
    Some(CheckProposal {
        setup: (!setups.is_empty()).then(|| setups.join(" && ")),
        check: checks.join(" && "),
        why: format!("The repository has {}.", evidence.join(", and ")),
    })
}

fn cargo(root: &Root<'_>) -> Option<Found> {
    let check = "cargo check --workspace --all-targets".into();
    root.has("Cargo.toml").then(|| Found { setup: None, check, evidence: "Cargo.toml".into() })
}

fn go(root: &Root<'_>) -> Option<Found> {
    root.has("go.mod").then(|| Found { setup: None, check: "go vet ./...".into(), evidence: "go.mod".into() })
}

fn node(root: &Root<'_>) -> Option<Found> {
    const SCRIPTS: [&str; 7] = ["typecheck", "type-check", "check-types", "check", "lint", "test", "build"];
    const TYPE_CHECKS: usize = 4;
    let package: Value = serde_json::from_str(&root.text("package.json")?).unwrap_or_default();
    let declared = package["packageManager"].as_str().unwrap_or_default();
    let uses = |name: &str, locks: &[&str]| match declared.split_once('@') {
        Some((declared, _)) => declared == name,
        None => root.first(locks).is_some(),
    };
    let (setup, run, exec) = if uses("pnpm", &["pnpm-lock.yaml"]) {
        ("pnpm install --frozen-lockfile", "pnpm run", "pnpm exec")
    } else if uses("bun", &["bun.lock", "bun.lockb"]) {
        ("bun install --frozen-lockfile", "bun run", "bun run")
    } else if uses("yarn", &["yarn.lock"]) {
        let is_classic = declared.starts_with("yarn@1.") || (declared.is_empty() && !root.has(".yarnrc.yml"));
        let setup = if is_classic { "yarn install --frozen-lockfile" } else { "yarn install --immutable" };
        (setup, "yarn run", "yarn run")
    } else if root.first(&["package-lock.json", "npm-shrinkwrap.json"]).is_some() {
        ("npm ci", "npm run", "npx --no-install")
    } else {
        ("npm install --no-package-lock", "npm run", "npx --no-install")
    };

    // `npm init` writes a test script that only fails.
    let has_script =
        |name: &&str| package["scripts"][name].as_str().is_some_and(|it| !it.contains("no test specified"));
    let script = |names: &[&str]| {
        let name = names.iter().copied().find(has_script)?;
        Some((format!("{run} {name}"), format!("a {name} script in package.json")))
    };
    let turbo = || {
        // The file may hold comments, so it is searched and not parsed.
        let file = root.first(&["turbo.json", "turbo.jsonc"])?;
        let tasks = root.text(file)?;
        let task = SCRIPTS.iter().find(|task| tasks.contains(&format!("\"{task}\"")))?;
        Some((format!("{exec} turbo run {task}"), format!("a {task} task in {file}")))
    };
    let tsc = || {
        let flag =
            if root.text("tsconfig.json")?.contains("\"references\"") { "--build" } else { "--noEmit" };
        Some((format!("{exec} tsc {flag}"), "tsconfig.json".to_owned()))
    };
    let (check, evidence) =
        turbo().or_else(|| script(&SCRIPTS[..TYPE_CHECKS])).or_else(tsc).or_else(|| script(&SCRIPTS))?;
    Some(Found { setup: Some(setup), check, evidence })
}

fn python(root: &Root<'_>) -> Option<Found> {
    const FILES: [&str; 5] =
        ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt"];
    let file = root.first(&FILES)?;
    let declared: String = FILES.iter().filter_map(|file| root.text(file)).collect();
    let (setup, run) = match root.first(&["uv.lock", "poetry.lock"]) {
        Some("uv.lock") => (Some("uv sync --frozen"), "uv run "),
        Some(_) => (Some("poetry install"), "poetry run "),
        None => (None, "python3 -m "),
    };
    let tools = [
        ("pytest", "pytest.ini", "pytest -q"),
        ("mypy", "mypy.ini", "mypy ."),
        ("ruff", "ruff.toml", "ruff check ."),
    ];
    Some(match tools.into_iter().find(|(name, config, _)| declared.contains(name) || root.has(config)) {
        Some((name, _, command)) => {
            Found { setup, check: format!("{run}{command}"), evidence: format!("{file} and uses {name}") }
        }
        None => Found { setup: None, check: "python3 -m compileall -q .".into(), evidence: file.into() },
    })
}

fn make(root: &Root<'_>) -> Option<Found> {
    let file = root.first(&["GNUmakefile", "makefile", "Makefile"])?;
    let text = root.text(file)?;
    let rules =
        text.lines().filter(|line| !line.starts_with(['\t', '#'])).filter_map(|line| line.split_once(':'));
    let targets: Vec<_> = (rules.filter(|(names, rest)| !names.contains('=') && !rest.starts_with('=')))
        .flat_map(|(names, _)| names.split_whitespace())
        .collect();
    let target = ["check", "test", "lint"].into_iter().find(|target| targets.contains(target))?;
    Some(Found {
        setup: None,
        check: format!("make {target}"),
        evidence: format!("a {target} target in {file}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Blob;

    struct Files<'a>(&'a [(&'a str, &'a str)]);

    impl History for Files<'_> {
        fn has(&self, _: &CommitId) -> bool {
            true
        }

        fn file(&self, _: &CommitId, path: &str) -> Option<Blob> {
            self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| Blob::file(*text))
        }

        fn renamed(&self, _: &CommitId, _: &CommitId, _: &str) -> Option<String> {
            None
        }
    }

    #[track_caller]
    fn check(files: &[(&str, &str)], expected: &str) {
        let proposal = propose_checks(&Files(files), &CommitId::default());
        let shown = proposal.map(|it| format!("{} | {}", it.setup.unwrap_or_default(), it.check));
        assert_eq!(shown.unwrap_or_default().trim(), expected);
    }

    #[test]
    fn each_package_manager_and_tool_is_recognised() {
        let lint = ("package.json", "\u{feff}{\"scripts\":{\"lint\":\"biome ci\"}}\r\n");
        check(&[lint, ("package-lock.json", "")], "npm ci | npm run lint");
        check(&[lint, ("bun.lock", "")], "bun install --frozen-lockfile | bun run lint");
        check(&[lint, ("yarn.lock", "")], "yarn install --frozen-lockfile | yarn run lint");
        check(&[lint, ("yarn.lock", ""), (".yarnrc.yml", "")], "yarn install --immutable | yarn run lint");
        check(
            &[lint, ("tsconfig.json", "{}")],
            "npm install --no-package-lock | npx --no-install tsc --noEmit",
        );
        check(
            &[
                ("package.json", r#"{"packageManager":"pnpm@9.0.0"}"#),
                ("turbo.json", r#"{"tasks":{"lint":{}}}"#),
            ],
            "pnpm install --frozen-lockfile | pnpm exec turbo run lint",
        );
    }

    #[test]
    fn other_languages_are_recognised_and_combined() {
        check(&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")], "uv sync --frozen | uv run pytest -q");
        check(&[("setup.py", "")], "| python3 -m compileall -q .");
        check(
            &[("Cargo.toml", ""), ("go.mod", "")],
            "| cargo check --workspace --all-targets && go vet ./...",
        );
        check(&[("Makefile", "check := no\r\nall test: x\r\n\tcheck: y\r\n")], "| make test");
    }

    #[test]
    fn nothing_is_proposed_without_something_to_run() {
        check(&[("README.md", ""), ("Makefile", "install:\n")], "");
        check(
            &[("package.json", r#"{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}"#)],
            "",
        );
        check(&[("package.json", "[not json")], "");
    }
}

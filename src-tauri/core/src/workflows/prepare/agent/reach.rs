//! Flags the files of an agent's patch that a fix seldom needs, and that a hostile comment would aim for.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Blob, FileEdit, pattern};

const MAX_FLAGS: usize = 20;

static SENSITIVE: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    let ci = r"(\.github/(workflows|actions)|\.circleci|\.buildkite|\.woodpecker|\.gitea|\.forgejo|\.gitlab|\.?ci)/.*
        | \.(gitlab-ci|travis|drone|cirrus|woodpecker)\.ya?ml | jenkinsfile.*
        | (azure-pipelines|bitbucket-pipelines|\.?appveyor|cloudbuild|action)\.ya?ml";
    let hooks = r"(\.husky|\.?git-?hooks|\.hooks|\.lefthook)/.* | \.?lefthook.*\.(ya?ml|toml|json)
        | \.pre-commit-config\.ya?ml | \.(husky|lintstaged)rc.* | \.overcommit\.yml | \.git(attributes|modules)
        | (pre|post)-(commit|push|merge|checkout) | (prepare-)?commit-msg";
    let build = r"(gnu)?makefile | \.?justfile | rakefile | gemfile | (docker|container)file.* | taskfile\.ya?ml
        | package\.json | package-lock\.json | pnpm-.*\.yaml | \.(npmrc|yarnrc.*|pnpmfile\.cjs|envrc)
        | cargo\.toml | build\.(rs|zig|sbt|xml) | \.cargo/.* | go\.mod | composer\.json | pom\.xml | gradlew | mvnw
        | setup\.(py|cfg) | pyproject\.toml | (conftest|noxfile)\.py | tox\.ini | requirements[^/]*\.txt
        | cmakelists\.txt | meson\.build | configure(\.ac)? | (docker-)?compose\.ya?ml | (gulp|grunt)file\.\w+
        | [^/]*\.(mk|cmake|gradle|gradle\.kts|bazel|bzl|nix|csproj|gemspec|lock|sh|bash|ps1|bat|cmd|config\.[cm]?[jt]s)";
    [(ci, "is part of CI"), (hooks, "sets what git runs"), (build, "is part of the build")]
        .map(|(names, what)| (pattern(&format!("(?ix)(^|/)({names})$")), what))
});

/// `commented` holds the files that the feedback is on. Where it is on none, `touched` is what counts as near.
pub fn flags(patch: &[FileEdit], commented: &[&str], touched: &[String]) -> Vec<String> {
    let flag = |edit: &FileEdit| {
        let path = edit.path.as_str();
        let becomes = |is: fn(&Blob) -> bool| {
            edit.after.as_ref().is_some_and(is) && !edit.before.as_ref().is_some_and(is)
        };
        let (is_only_far, what) = match SENSITIVE.iter().find(|(names, _)| names.is_match(path)) {
            Some((_, what)) => (false, *what),
            None if edit.after.as_ref().is_some_and(|blob| !blob.is_text_file()) => {
                (false, "is a link or is not text")
            }
            None if becomes(|blob| blob.mode & 0o111 != 0) => (false, "becomes executable"),
            None if commented.iter().any(|other| is_near(path, other)) => return None,
            None if !commented.is_empty() => (true, "is far from the comment"),
            None if touched.iter().any(|other| is_near(path, other)) => return None,
            None => (true, "is far from what the pull request changes"),
        };
        Some((is_only_far, format!("{path:?} {what}.")))
    };
    let mut flags: Vec<(bool, String)> = patch.iter().filter_map(flag).collect();
    // A heap of harmless files must not push a dangerous one off the list.
    flags.sort_by_key(|(is_only_far, _)| *is_only_far);
    let more = flags.len().checked_sub(MAX_FLAGS).filter(|more| *more > 0);
    let named = flags.into_iter().take(MAX_FLAGS).map(|(_, flag)| flag);
    named.chain(more.map(|more| format!("Flagged files that are not listed: {more}."))).collect()
}

/// Whether CI, a hook or a build may execute the file.
pub fn runs_code(path: &str) -> bool {
    SENSITIVE.iter().any(|(names, _)| names.is_match(path))
}

/// Whether the files are in the same folder, or `path` is a test that is named after `other`.
fn is_near(path: &str, other: &str) -> bool {
    let split = |path: &str| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        (folder.to_owned(), name.split('.').next().unwrap_or(name).to_lowercase())
    };
    let ((folder, stem), (other_folder, other_stem)) = (split(path), split(other));
    let is_test = ["test", "spec"].iter().any(|word| path.to_lowercase().contains(word));
    folder == other_folder || (is_test && !other_stem.is_empty() && stem.contains(&other_stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(path: &str, mode: u32) -> FileEdit {
        FileEdit { path: path.to_owned(), before: None, after: Some(Blob::new(b"x".to_vec(), mode)) }
    }

    fn flag(path: &str) -> String {
        flags(&[added(path, 0o100_644)], &["src/cart.js"], &[]).concat()
    }

    #[test]
    fn what_runs_code_and_what_is_far_is_flagged() {
        for (path, words) in [
            (".github/workflows/ci.yml", "part of CI"),
            (".GitLab-CI.yml", "part of CI"),
            (".husky/pre-push", "git runs"),
            ("src/package.json", "the build"),
            ("Makefile", "the build"),
            ("src/build.rs", "the build"),
            ("vite.config.mts", "the build"),
            ("src/auth/session.js", "far from the comment"),
            ("src/hooks/useCart.js", "far from the comment"),
        ] {
            assert!(flag(path).contains(words), "{path}: {}", flag(path));
        }
        for path in ["src/cart.js", "src/money.js", "tests/cart.test.js", "spec/test_cart.py"] {
            assert_eq!(flag(path), "", "{path}");
        }
    }

    #[test]
    fn links_and_executables_are_flagged_even_beside_the_comment() {
        let patch = [added("src/a", 0o120_000), added("src/b", 0o100_755)];
        assert_eq!(flags(&patch, &["src/cart.js"], &[]).len(), 2);
    }

    #[test]
    fn feedback_on_no_file_is_near_what_the_pull_request_changes() {
        let patch = [added("src/a.js", 0o100_644), added("lib/b.js", 0o100_644)];
        let expected = ["\"lib/b.js\" is far from what the pull request changes."];
        assert_eq!(flags(&patch, &[], &["src/cart.js".to_owned()]), expected);
    }

    #[test]
    fn many_far_files_do_not_hide_a_workflow() {
        let mut patch: Vec<_> = (0..40).map(|n| added(&format!("docs/{n}.md"), 0o100_644)).collect();
        patch.push(added(".github/workflows/ci.yml", 0o100_644));
        let flags = flags(&patch, &["src/cart.js"], &[]);
        assert!(flags[0].contains("ci.yml") && flags[MAX_FLAGS].ends_with("21."), "{flags:?}");
    }
}

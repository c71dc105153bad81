//! Real shells, each with start-up files of its own.

use std::fs;

use tempfile::TempDir;

use super::*;

const GIVEN_PATH: &str = "/usr/bin:/bin:/from/the/desktop";

fn desktop(files: &[(&str, &str)]) -> (TempDir, Environment) {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(home.path().join(name), text).unwrap();
    }
    let environment = Environment::from_pairs([("PATH", GIVEN_PATH), ("SHELL", "/bin/bash")]);
    let environment = environment.with("HOME", home.path());
    (home, environment)
}

#[test]
fn a_noisy_login_shell_gives_all_but_its_tokens_and_its_session() {
    let profile = r#"printf 'Welcome\nPATH=/wrong'; echo oops >&2; read answer
        export PATH=/tools:/usr/bin:/bin ANTHROPIC_API_KEY='a key=
on two lines' JAVA_HOME=/shell GH_TOKEN=old-style-token COPY=old-style-token DISPLAY=:9 REDRESS_HOST=other
        case $- in *i*) export SSH_AUTH_SOCK=/agent;; esac; trap 'echo Bye' EXIT"#;
    let (_home, given) = desktop(&[(".bash_profile", profile)]);
    let environment = given.with("JAVA_HOME", "/desktop").with("DISPLAY", ":0").with_login_shell();
    assert_eq!(environment.origin(), Origin::LoginShell("/bin/bash".into()));
    let child = Environment::from_pairs(environment.for_child());
    for (name, value) in [
        ("PATH", "/tools:/usr/bin:/bin:/from/the/desktop"),
        ("ANTHROPIC_API_KEY", "a key=\non two lines"),
        ("JAVA_HOME", "/shell"),
        ("SSH_AUTH_SOCK", "/agent"),
        ("DISPLAY", ":0"),
    ] {
        assert_eq!((environment.get(name), child.get(name)), (Some(value), Some(value)));
    }
    for name in ["GH_TOKEN", "COPY", "PWD", "SHLVL", "_", "REDRESS_HOST", "REDRESS_READING_SHELL"] {
        assert_eq!((environment.get(name), child.get(name)), (None, None), "{name}");
    }
}

#[test]
fn nothing_else_waits_for_the_login_shell() {
    let profile = r#"until [ -e "$HOME/go" ]; do sleep 0.05; done; export GNUPGHOME=/keys"#;
    let (home, given) = desktop(&[(".bash_profile", profile)]);
    let environment = given.with_login_shell();
    assert_eq!(environment.get("REDRESS_TOKEN"), None);
    assert!(!environment.is_known_to_lack("no-such-program"));
    fs::write(home.path().join("go"), "").unwrap();
    assert_eq!(environment.get("GNUPGHOME"), Some("/keys"));
    assert!(environment.is_known_to_lack("no-such-program"));
}

#[tokio::test]
async fn a_login_shell_that_hangs_is_asked_without_its_interactive_files() {
    let profile = "export GNUPGHOME=/keys; case $- in *i*) exec sleep 600;; esac";
    let (_home, given) = desktop(&[(".bash_profile", profile)]);
    let found = ask_within(&given, Path::new("/bin/bash"), Duration::from_secs(3)).await.unwrap();
    assert!(found.contains(&("GNUPGHOME".to_owned(), "/keys".to_owned())));
}

#[test]
fn a_silent_login_shell_leaves_the_environment_as_it_was() {
    let (_home, given) = desktop(&[(".bash_profile", "exit 1")]);
    let environment = given.with_login_shell();
    assert_eq!(environment.origin(), Origin::SilentShell("/bin/bash".into()));
    assert_eq!(environment.get("PATH"), Some(GIVEN_PATH));
}

#[test]
fn no_login_shell_is_asked_from_a_terminal_or_a_cleared_environment() {
    let (_home, given) = desktop(&[]);
    assert_eq!(to_ask(&given.with("TERM", "linux")), Some("/bin/bash".into()));
    assert_eq!(to_ask(&given.with("TERM", "xterm-256color")), None);
    assert_eq!(to_ask(&given.with("SHELL", "")), None);
}

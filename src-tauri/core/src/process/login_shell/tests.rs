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
fn only_listed_variables_come_from_a_noisy_login_shell() {
    let profile = r#"printf 'Welcome\nPATH=/wrong'; echo oops >&2; read answer
        export PATH=/tools:/usr/bin:/bin GNUPGHOME='/my keys' GH_TOKEN=secret EDITOR=ed
        case $- in *i*) export SSH_AUTH_SOCK=/agent;; esac; trap 'echo Bye' EXIT"#;
    let (_home, given) = desktop(&[(".bash_profile", profile)]);
    let environment = given.with_login_shell();
    assert_eq!(environment.origin(), Origin::LoginShell("/bin/bash".into()));
    let found = ["PATH", "GNUPGHOME", "SSH_AUTH_SOCK"].map(|name| environment.get(name).unwrap());
    assert_eq!(found, ["/tools:/usr/bin:/bin:/from/the/desktop", "/my keys", "/agent"]);
    assert!(environment.for_child().all(|(name, _)| name != "EDITOR"));
    assert_eq!(environment.with("OTHER", "1").get("GH_TOKEN"), None);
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

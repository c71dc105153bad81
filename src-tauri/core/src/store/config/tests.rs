//! Settings in a real `config.toml`.

use std::fs;

use super::*;
use crate::model::{CommitStyle, ProblemCode};

const SHOP: Option<&str> = Some("acme/shop");

fn holding(source: &str) -> (tempfile::TempDir, Config) {
    let dir = tempfile::tempdir().unwrap();
    let config = Config::new(dir.path().join("config.toml"));
    fs::write(&config.path, source).unwrap();
    (dir, config)
}

#[test]
fn every_setting_has_a_key_that_takes_its_default() {
    let (_dir, config) = holding("");
    let defaults = json!(Settings::default());
    assert_eq!(
        defaults.as_object().unwrap().keys().collect::<Vec<_>>(),
        super::keys::ALL.map(|key| key.name)
    );
    for key in keys::ALL {
        let default = &defaults[key.name];
        let typed = default.as_str().map_or_else(|| default.to_string(), str::to_owned);
        let repo = SHOP.filter(|_| key.check_scope(true).is_ok());
        config.set(repo, key.name, Some(if default.is_null() { "" } else { &typed })).unwrap();
        assert_eq!(&config.get(repo, key.name).unwrap(), default);
    }
}

#[test]
fn a_repository_overrides_the_top_of_the_file() {
    let (dir, config) = holding(
        "\u{feff}Commit-Style = \"Squash\"\r\ncheck = \"make\"\r\nreply = \"no\"\r\ntrust_code = true\r\nnew = 1\r\n\
         [repos.\"Acme/Shop\"]\r\ncheck = \"\"\r\nclone = \"./shop\"\r\npoll_seconds = 10\r\n",
    );
    let global = Settings { commit_style: CommitStyle::Squash, reply: false, ..Settings::default() };
    assert_eq!(
        config.settings(SHOP),
        Ok(Settings { clone: Some(dir.path().join("shop")), ..global.clone() })
    );
    assert_eq!(config.settings(Some("acme/other")), Ok(Settings { check: Some("make".into()), ..global }));
    assert_eq!(config.overridden(SHOP).unwrap(), ["clone", "check"]);
}

#[test]
fn changes_keep_comments_unknown_keys_and_endings() {
    let source = "# Mine\ncheck = \"\"\"\nmake\n\"\"\" # slow\nreply = true # for now\nnew = 1\n\n\
                  # The shop\n[repos.\"Acme/Shop\"]\nsetup = 'npm ci'\n";
    let (_dir, config) = holding(&source.replace('\n', "\r\n"));
    config.set(None, "check", None).unwrap();
    config.set(None, "reply", Some("Off")).unwrap();
    config.set(SHOP, "commit-style", Some(" Stacked ")).unwrap();
    config.set(Some("acme/a.b"), "check_seconds", Some("30")).unwrap();
    config.set(Some("acme/unset"), "check", Some("")).unwrap();
    let expected = "# Mine\n# slow\nreply = false # for now\nnew = 1\n\n# The shop\n[repos.\"Acme/Shop\"]\n\
                    setup = 'npm ci'\ncommit_style = \"stacked\"\n\n[repos.\"acme/a.b\"]\ncheck_seconds = 30\n";
    assert_eq!(fs::read_to_string(&config.path).unwrap(), expected.replace('\n', "\r\n"));
}

#[test]
fn typed_lists_and_paths_are_understood() {
    let (_dir, config) = holding("repos = { \"acme/shop\" = { check = \"make\" } }\n");
    let (home, here) = (etcetera::home_dir().unwrap(), std::env::current_dir().unwrap());
    for (key, typed, expected) in [
        ("saved_replies", r#"["One.", "Two\nlines."]"#, json!(["One.", "Two\nlines."])),
        ("saved_replies", "[See](docs)\r\n\r\nTwo.", json!(["[See](docs)", "Two."])),
        ("saved_replies", "[]", json!([])),
        ("clone", "~/shop/", json!(home.join("shop"))),
        ("clone", ".", json!(here)),
        ("check", " ", Value::Null),
    ] {
        config.set(SHOP, key, Some(typed)).unwrap();
        assert_eq!(config.get(SHOP, key).unwrap(), expected);
    }
}

#[test]
fn a_wrong_request_names_what_is_valid() {
    let (_dir, config) = holding("");
    for (repo, key, value, expected) in [
        (None, "style", "fixup", "commit_style, clone"),
        (None, "commit_style", "rebase", "fixup, stacked, squash, commit"),
        (None, "poll_seconds", "9", "10 or more"),
        (None, "reply", "", "true or false"),
        (None, "saved_replies", "[\"a\"", "array"),
        (None, "clone", "/tmp", "--repo"),
        (SHOP, "theme", "dark", "without --repo"),
        (Some("shop"), "check", "make", "owner/name"),
    ] {
        let problem = config.set(repo, key, Some(value)).unwrap_err();
        assert_eq!(problem.code, ProblemCode::Usage);
        assert!(problem.to_string().contains(expected), "{problem}");
    }
    assert_eq!(fs::read_to_string(&config.path).unwrap(), "");
}

#[test]
fn a_wrong_value_can_be_set_right_and_a_broken_file_is_left_alone() {
    let (_dir, config) = holding("poll_seconds = 1\n");
    assert!(config.settings(None).unwrap_err().cause.contains("poll_seconds cannot be 1"));
    config.set(None, "poll_seconds", Some("10")).unwrap();
    assert_eq!(config.settings(None).unwrap().poll_seconds, 10);

    let broken = "reply = true\ncheck = make\n";
    let (_dir, config) = holding(broken);
    assert!(config.set(None, "reply", None).unwrap_err().cause.contains("line 2"));
    assert_eq!(fs::read_to_string(&config.path).unwrap(), broken);
}

#[test]
fn private_suppressions_belong_to_one_repository() {
    let rule = |pattern: &str, reason: &str| Suppression {
        pattern: pattern.into(),
        file: Some("tests/".into()),
        reason: reason.into(),
        category: None,
    };
    for source in ["", "repos = {}\n"] {
        let (_dir, config) = holding(source);
        for rule in [rule("magic", "Old"), rule("docs", "No"), rule("Magic", "New"), rule("docs", "No")] {
            config.add_suppression("acme/shop", &rule).unwrap();
        }
        config.set(SHOP, "check", Some("make")).unwrap();
        assert_eq!(config.suppressions("ACME/shop").unwrap(), [rule("docs", "No"), rule("Magic", "New")]);
        assert_eq!(config.suppressions("acme/other").unwrap(), []);
        config.remove_suppression("acme/shop", &rule("docs", "")).unwrap();
        assert_eq!(config.suppressions("acme/shop").unwrap(), [rule("Magic", "New")]);
        assert_eq!(config.get(SHOP, "check").unwrap(), "make");
    }
}

#[test]
fn a_fault_in_the_file_is_named_without_its_text() {
    for (line, named) in [
        (r#"agent = ["my-agent", "--api-key", "SECRET"]"#, "for acme/app, agent cannot be that array"),
        (r#"check = { key = "SECRET" }"#, "check cannot be a table"),
        (r#"commit_style = "SECRET""#, "commit_style cannot be that text. Give one of fixup"),
        (r#"ignored_reviewers = "key=SECRET""#, "ignored_reviewers"),
        (r#"suppressions = "SECRET""#, "suppressions"),
        (r#"agent = "my-agent SECRET"#, "line 2"),
        (r#"agent = "my-agent \SECRET""#, "line 2"),
        (r#"agent = "my-agent" SECRET"#, "line 2"),
        ("agent = SECRET", "line 2"),
        ("SECRET", "line 2"),
    ] {
        let (_dir, config) = holding(&format!("[repos.\"acme/app\"]\n{line}\n"));
        let read = config.settings(Some("acme/app")).and_then(|_| config.suppressions("acme/app"));
        let said = read.unwrap_err().to_string();
        assert!(said.contains(named) && !said.contains("SECRET"), "{line}: {said}");
    }
}

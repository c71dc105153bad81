//! Every secret here is made up, and is put together from parts so that no scanner reports this file.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;
use crate::model::{Blob, FileEdit, HeldReason};

fn random(length: usize) -> String {
    "q7Lm2Xv9Rt4Bz8Kc1Nw6Hd3Fy5Gp0Js".chars().cycle().take(length).collect()
}

fn edit(before: &str, after: impl Into<Vec<u8>>) -> [FileEdit; 1] {
    [FileEdit { path: "a.env".into(), before: Some(Blob::file(before)), after: Some(Blob::file(after)) }]
}

#[test]
fn each_form_is_found_and_masked_whole() {
    let key = |between: &str| {
        let marker = |word: &str| format!("-----{word} RSA PRIVATE {}-----", "KEY");
        [marker("BEGIN"), random(64), random(64), "Zq==".to_owned(), marker("END")].join(between)
    };
    for (before, secret, after, kind) in [
        ("Use `", format!("ghp_{}", random(36)), "`.", "a GitHub token"),
        ("\x1b[31m", format!("github_pat_{}_{}", random(22), random(59)), "", "a GitHub token"),
        ("id = ", format!("AKIA{}", random(16).to_uppercase()), "\n", "an AWS access key"),
        ("", format!("xoxb-{}-{}", 1234567890, random(24)), "", "a Slack token"),
        ("é ", format!("sk_live_{}", random(24)), " é", "a Stripe key"),
        ("", format!("sk-ant-{}", random(60)), "", "an API key"),
        ("", format!("eyJ{0}.eyJ{0}.{0}", random(30)), "", "a signed web token"),
        ("", key("\r\n"), "\r\nnext", "a private key"),
        ("{\"key\": \"", key("\\n"), "\"}", "a private key"),
        ("postgres://app:", random(12), "@db.internal/app", "a password in a URL"),
        ("-H 'Authorization: Bearer ", random(32), "'", "an authorisation header"),
        ("AWS_SECRET_ACCESS_KEY=", random(40), "", "a password or key"),
        ("SECRET_KEY_BASE=", random(64), "", "a password or key"),
        ("secretKeyBase:\t'", random(64), "'", "a password or key"),
        ("`API_KEY_PROD_2` = `", random(32), "`", "a password or key"),
        ("RAILS_MASTER_KEY=", "4815162342907abcdefabc1029384756".to_owned(), "", "a password or key"),
        ("", format!("hf_{}", random(34)), ".", "a Hugging Face token"),
        ("apiKey: \"", "9f86d081884c7d659a2feaa0c55ad015".to_owned(), "\",", "a password or key"),
    ] {
        let text = format!("{before}{secret}{after}");
        assert_eq!(find(&text).iter().map(|found| found.kind).collect::<Vec<_>>(), [kind], "{text}");
        assert_eq!(mask(&text, &Known::default()), format!("{before}{HIDDEN}{after}"));
    }
}

#[test]
fn a_key_is_found_whatever_punctuation_follows_it() {
    for after in [".", ". Next", ")", ").", "]", "}", "?", ":", "</code>", "|", "\\n", "…", "”"] {
        let text = format!("(api_key={}{after}", random(32));
        assert_eq!(mask(&text, &Known::default()), format!("(api_key={HIDDEN}{after}"));
    }
}

#[test]
fn ordinary_code_and_placeholders_raise_no_alarm() {
    for text in [
        "Fixed in 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b, see 123e4567-e89b-12d3-a456-426614174000.",
        "\"integrity\": \"sha512-q7Lm2Xv9Rt4Bz8Kc1Nw6Hd3Fy5Gp0Jsq7Lm2Xv9Rt4Bz8Kc1Nw6Hd3Fy5Gp0Js==\"",
        "const token = process.env.GITHUB_TOKEN; password = readPasswordFromKeychain2;",
        "token: ${{ secrets.GITHUB_TOKEN }}\napi_key = \"YOUR_API_KEY_GOES_HERE_1\"",
        "secret = OAUTH2_CLIENT_SECRET_V2\ntoken = base64EncodedSha256Token",
        "secret: my-app-tls-certificate-2026\npassword: \"correct horse battery staple\"",
        "postgres://postgres:postgres@localhost:5432/app https://me:${PASSWORD1a2b}@host",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx AKIAIOSFODNN7EXAMPLE Authorization: Bearer $TOKEN",
        "token = base64Sha256V2Of(text); hf_hub_download_with_a_rather_long_name_of_words",
        "token_id: 123e4567-e89b-12d3-a456-426614174000, secretHash = 9f86d081884c7d659a2feaa0c55ad015",
        "if line == \"-----BEGIN RSA PRIVATE KEY-----\" { return true }",
        "class=\"task-proj-overview-with-a-rather-long-name-of-many-words\"",
    ] {
        assert_eq!(find(text), [], "{text}");
    }
}

#[test]
fn a_known_token_is_found_in_each_spelling() {
    let token = format!("{}+/=", random(40));
    let known = Known::new([token.as_str(), "x"]);
    let encoded = ["", "a", "x-access-token:", "ab"].map(|start| STANDARD.encode(format!("{start}{token}")));
    for text in encoded.iter().chain([&token, &token.replace("+/=", "%2B%2F%3D"), &random(33)]) {
        let said = known.refuse("The reply", text).unwrap_err().to_string();
        assert!(said.starts_with("The reply holds one of your GitHub tokens"), "{said}");
    }
    assert_eq!(mask(&format!("x {token}."), &known), "x [hidden].");
}

#[test]
fn only_what_a_change_adds_is_held_and_no_release_covers_a_known_token() {
    let (token, key) = ("my-own-token", format!("key = ghp_{}\n", random(36)));
    let (known, mut released) = (Known::new([token]), BTreeSet::new());
    let screen = Screen { known: &known, released: &released };
    let old = format!("{key}{token}\n");
    assert_eq!(screen.patch(&edit(&old, format!("first\n{old}"))), None);
    assert_eq!(screen.patch(&edit(&old, "")), None);

    let wide: Vec<u8> = token.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let held = screen.patch(&edit("", wide)).unwrap();
    assert_eq!((held.reason, release_digest(&held)), (HeldReason::Token, None));

    let held = screen.patch(&edit("a\n", format!("a\n{key}"))).unwrap();
    assert_eq!(held.problem.cause, "Line 2 of a.env holds what looks like a GitHub token.");
    released.extend(release_digest(&held));
    let screen = Screen { known: &known, released: &released };
    assert_eq!(screen.patch(&edit("a\nb\n", format!("a\nb\n{key}"))), None);
    assert!(screen.patch(&edit("a\n", format!("a\n{key}ghp_{}", random(37)))).is_some());
    assert!(screen.text("The reply", &key, "").is_some());
}

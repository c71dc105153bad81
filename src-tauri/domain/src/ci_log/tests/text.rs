//! Bytes to lines, masking, and paths.

use super::{diagnose, on_actions};
use crate::ci_log::{KEPT_LINES, Log, NotText, Reader, locate, mask};
use crate::ci_log::{clean::Mark, forms::FORMS, forms::Fit};
use crate::rules::credentials::Known;

fn lines(bytes: &[u8], chunk: usize) -> Result<Vec<(u32, String)>, NotText> {
    let mut reader = Reader::default();
    bytes.chunks(chunk).try_for_each(|chunk| reader.feed(chunk))?;
    let steps = reader.finish()?.steps(&Known::default());
    Ok(steps.into_iter().flat_map(|step| step.lines).map(|line| (line.number, line.text)).collect())
}

#[test]
fn every_pattern_compiles() {
    for (_, words, fit) in FORMS {
        assert!(!words.split('|').any(str::is_empty), "{words}");
        if let Fit::Matches(source) = fit {
            assert!(!crate::ci_log::ascii_pattern(source).is_match(b""), "{source}");
        }
    }
}

#[test]
fn each_spelling_reads_alike_in_any_chunks() {
    let wide: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        "\u{feff}é\r\nb\r\n".as_bytes(),
        "é\rb\r".as_bytes(),
        "10%\r99%\r\x1b[1;31mé\x1b[0m\r\r\n\x1b]8;;https://example.com\x07b\u{202e}".as_bytes(),
        "job\tstep\t2030-01-31T10:00:00.0Z é\n^[[31mb^[[0m".as_bytes(),
        &wide,
    ] {
        for chunk in [1, 3, 1000] {
            assert_eq!(lines(bytes, chunk), Ok(vec![(1, "é".into()), (2, "b".into())]), "{bytes:?}");
        }
    }
    assert_eq!(lines("5%\r\ra\u{a0}b".as_bytes(), 9), Ok(vec![(3, "a b".into())]));
    assert_eq!(lines(b"caf\xe9", 9), Ok(vec![(1, "caf\u{fffd}".into())]));
    assert_eq!(lines(b"\x1f\x8b\x08", 9), Err(NotText::Compressed));
    assert_eq!(lines(&[0; 5000], 9), Err(NotText::Binary));
}

#[test]
fn a_long_line_keeps_its_ends_and_a_long_log_its_end() {
    let first = diagnose(&format!("error: {}no tax", "é ".repeat(200_000))).failures.remove(0);
    assert!(first.excerpt.starts_with("error: é") && first.excerpt.ends_with("é no tax"));

    let mut log = Log::default();
    (1..=KEPT_LINES as u32).for_each(|number| log.push(number, Mark::None, "a"));
    log.push(KEPT_LINES as u32 + 1, Mark::None, "z");
    assert_eq!((log.skipped_lines(), log.number(0), log.text(log.len() - 1)), (250_000, 250_001, "z"));
}

#[test]
fn steps_fold_the_log() {
    let steps = Log::from(on_actions("no tax").as_str()).steps(&Known::default());
    let steps: Vec<_> =
        steps.iter().map(|it| (it.name.as_deref().unwrap(), it.has_failed, it.lines.len())).collect();
    assert_eq!(
        steps,
        [("Run make setup", false, 6), ("Run make test", true, 5), ("Post job cleanup.", false, 2)]
    );
}

#[test]
fn credentials_are_hidden_everywhere() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let key =
        format!("-----BEGIN {0}-----\n{1}\nhunter22\n-----END {0}-----", "PRIVATE KEY", "hunter22".repeat(8));
    for (text, secret) in [
        (token.as_str(), token.as_str()),
        ("https://me:hunter22@example.com/a", "hunter22"),
        ("https://example.com/a?sv=1&sig=hunter22%3D&b=1", "hunter22"),
        ("https://example.com/a?X-Amz-Signature=hunter22", "hunter22"),
        ("Authorization: Basic hunter22", "hunter22"),
        ("DB_PASSWORD=hunter22", "hunter22"),
        ("login --password hunter22", "hunter22"),
        (&key, "hunter22"),
        ("my-own-word", "my-own-word"),
    ] {
        let log = Log::from(on_actions(&format!("error: Bad Gateway for {text}")).as_str());
        let known = Known::new(["my-own-word"]);
        for shown in [format!("{:?}", log.diagnose(&known)), format!("{:?}", log.steps(&known))] {
            assert!(shown.contains("[hidden]") && !shown.contains(secret), "{shown}");
        }
    }
    for text in ["GH_TOKEN: ***", "Unexpected token: name", "Authorization: required", "git@example.com:a/b"]
    {
        assert_eq!(mask(text, &Known::default()), text);
    }
}

#[test]
fn a_named_secret_is_hidden_in_any_spelling() {
    for form in [
        "OperationalError: host=db password=§ user=shop",
        "password: §",
        r#"{"password": "§", "user": "shop"}"#,
        r#"{\"password\":\"§\"}"#,
        r#"  "DB_PASSWORD": "§","#,
        "{'DB_PASSWORD': '§'}",
        "DB_PASSWORD = §",
        "DB_PASS=§",
        "PGPASSWORD=§ psql",
        "TOKEN=§",
        "  token: §",
        "SECRET_KEY_BASE=§",
        "API_TOKEN_PROD=§",
        "client_secret=§&a=b",
        "//example.com/:_authToken=§",
        "Server=db;Pwd=§;",
        "apiKey: '§',",
        ":password => \"§\"",
        "env['DB_PASSWORD'] = b'§'",
        "mvn -Dshop.password=§ test",
        "deploy --api-key § --now",
        "docker login -u shop -p § example.com",
        "sshpass -p '§' ssh -p 22 db",
        "mysql -uroot -p§ shop",
        "redis-cli -h db -a § ping",
        "echo § | docker login --password-stdin",
        "npm config set _authToken §",
        "<password>§</password>",
        "machine example.com login shop password §",
    ] {
        for secret in ["x", "hunter", "Zk39sLq0pW", "p@ss!w0rd#é"] {
            assert_eq!(mask(&form.replace('§', secret), &Known::default()), form.replace('§', "[hidden]"));
        }
    }
    for (text, masked) in [
        ("password = 'two words' # a", "password = '[hidden]' # a"),
        ("Bad token: Zk39sLq0pW was refused", "Bad token: [hidden] was refused"),
        ("DB_PASSWORD=password A_TOKEN=a;b", "DB_PASSWORD=[hidden] A_TOKEN=[hidden]"),
    ] {
        assert_eq!(mask(text, &Known::default()), masked);
    }
}

#[test]
fn code_and_prose_about_secrets_stay_readable() {
    for text in [
        "passed: 3",
        "pass=3 fail=1",
        "--- PASS: TestLogin2 (0.00s)",
        "Unexpected token: }",
        "Unexpected token: 'else'",
        "token: expected `;`",
        "def login(password: str, token: Optional[str] = None):",
        "fn login(password: &str, token: Token)",
        "connect(password=None, token=token, secret=self.secret)",
        "token = get_token()",
        "const token = await next();",
        "assert token == other",
        "test_reset_password: KeyError",
        "TestToken: login_test.go:14: got 2",
        "test auth::token::expires ... FAILED",
        "rejects a short password: expect(received).toBe(expected)",
        "src/token.rs:12:5: error",
        "DB_PASSWORD: unbound variable",
        "PASSWORD_FILE=/run/db PWD=/srv/shop TOKEN=$TOKEN max_tokens=4096",
        "id-token: write",
        "cache-key: linux-1a2b3c4d",
        "the --token option is required",
        "mysql -u root -p shop && mkdir -p build",
        "docker login --password-stdin",
    ] {
        assert_eq!(mask(text, &Known::default()), text);
    }
}

#[test]
fn a_path_is_found_unless_it_is_ambiguous() {
    let paths = [
        "a.py",
        "a_test.go",
        "api/a_test.go",
        "api/src/a.ts",
        "web/src/a.ts",
        "web/src/b.ts",
        "j/shop/Cart.java",
    ];
    for (logged, found) in [
        ("/home/runner/work/shop/shop/a.py", Some("a.py")),
        ("D:\\a\\shop\\shop\\web\\src\\a.ts", Some("web/src/a.ts")),
        ("/srv/checkout/api/src/a.ts", Some("api/src/a.ts")),
        ("/app/src/b.ts", Some("web/src/b.ts")),
        ("../src/b.ts", Some("web/src/b.ts")),
        ("b.ts", Some("web/src/b.ts")),
        ("shop/Cart.java", Some("j/shop/Cart.java")),
        ("./a_test.go", Some("a_test.go")),
        ("src/a.ts", None),
        ("a_test.go", None),
        ("till/Cart.java", None),
        ("/venv/site-packages/till/a.py", None),
        ("", None),
    ] {
        assert_eq!(locate(logged, paths), found, "{logged}");
    }
}

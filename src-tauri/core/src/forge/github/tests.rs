//! What each kind of answer, and of no answer, becomes. A loopback server plays back scripted responses.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;

use super::*;
use crate::forge::VersionedPull;
use crate::model::LineRange;
use crate::model::ProblemCode::{NotFound, OutcomeUnknown, RateLimited, Refused, SignedOut, Unreachable};

const TOKEN: &str = "ghp_secret";

struct Server {
    github: GitHub,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    /// Sends the responses in turn, and the last one from then on.
    fn start(responses: &[String]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let github = github(&format!("http://{}", listener.local_addr().unwrap()));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (seen, responses) = (Arc::clone(&requests), responses.to_vec());
        std::thread::spawn(move || {
            for (index, mut stream) in listener.incoming().flatten().enumerate() {
                seen.lock().unwrap().push(read_request(&stream));
                let _ = stream.write_all(responses[index.min(responses.len() - 1)].as_bytes());
            }
        });
        Self { github, requests }
    }

    fn variables(&self, name: &str) -> Vec<Value> {
        self.requests.lock().unwrap().iter().map(|request| request["variables"][name].clone()).collect()
    }

    fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    /// Reads the pull requests numbered 1 to `count`.
    async fn read(&self, count: u64) -> (Vec<Pull>, Result<Vec<Problem>>) {
        let header = |number: u64| PullHeader {
            key: PullKey { host: "github.com".into(), repo: "acme/shop".into(), number },
            threads: 30,
            ..PullHeader::default()
        };
        let (wanted, pulls): (Vec<_>, _) = ((1..=count).map(header).collect(), Mutex::new(Vec::new()));
        let found =
            |batch: Vec<VersionedPull>| pulls.lock().unwrap().extend(batch.into_iter().map(|it| it.pull));
        let listing = self.github.read(&wanted, &found).await;
        (pulls.into_inner().unwrap(), listing)
    }
}

fn github(host: &str) -> GitHub {
    GitHub::new(Host::parse(host).unwrap(), Token::new(TOKEN).unwrap(), &Environment::default(), None)
        .unwrap()
}

fn read_request(stream: &TcpStream) -> Value {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap()
}

fn http(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

fn error(error: Value) -> String {
    http(200, "", json!({ "errors": [error] }))
}

fn page(nodes: Value, next: Option<&str>) -> Value {
    json!({ "nodes": nodes, "pageInfo": { "hasNextPage": next.is_some(), "endCursor": next } })
}

fn comment(id: &str) -> Value {
    json!({ "id": id, "body": "Why?", "url": "", "createdAt": "2026-01-02T03:04:05Z", "isMinimized": false })
}

fn thread(comments: Value) -> Value {
    json!({
        "id": "T", "path": "a.ts", "line": null, "originalLine": 12, "isOutdated": true, "isResolved": false,
        "viewerCanReply": true, "viewerCanResolve": true, "comments": comments,
    })
}

fn pull(number: u64) -> Value {
    let none = page(json!([]), None);
    json!({
        "id": "PR", "number": number, "title": "", "body": "", "url": "", "state": "OPEN", "isDraft": false,
        "repository": { "nameWithOwner": "acme/shop", "url": "https://github.com/acme/shop" },
        "headRefOid": "a".repeat(40), "headRefName": "topic", "baseRefName": "main", "maintainerCanModify": false,
        "commits": none, "reviewThreads": none, "reviews": none, "comments": none,
    })
}

fn listed(pulls: Value, errors: Value) -> String {
    http(200, "", json!({ "data": { "viewer": { "login": "me" }, "nodes": pulls }, "errors": errors }))
}

fn more(page: Value) -> String {
    http(200, "", json!({ "data": { "node": { "page": page } } }))
}

#[tokio::test]
async fn each_failure_has_its_code_and_its_words_and_no_write_is_repeated() {
    let field = "resolveReviewThread";
    let cases = [
        (http(401, "", r#"{"message":"Bad credentials"}"#), SignedOut, SignedOut, "rejected the token"),
        (http(502, "", "<html>"), Unreachable, OutcomeUnknown, "HTTP 502"),
        (String::new(), Unreachable, OutcomeUnknown, "broke off"),
        (http(200, "", ""), Unreachable, OutcomeUnknown, "cut its answer short"),
        (http(200, "", r#"{"data":{"vie"#), Unreachable, OutcomeUnknown, "cut its answer short"),
        (http(200, "", "<html>"), Unreachable, OutcomeUnknown, "not as GitHub does"),
        (http(200, "", "[1]"), Unreachable, OutcomeUnknown, "not as GitHub does"),
        (http(404, "", "Not Found"), Unreachable, Unreachable, "not as GitHub does"),
        (http(307, "location: /elsewhere\r\n", ""), Unreachable, Unreachable, "redirected"),
        (http(403, "", "<html>"), Refused, Refused, "firewall"),
        (http(403, "", json!({ "message": format!("No\u{1b}\n{TOKEN}.") })), Refused, Refused, "No [token]."),
        (error(json!({ "message": "Something went wrong" })), Unreachable, OutcomeUnknown, "gave up"),
        (error(json!({ "type": "RESOURCE_LIMITS_EXCEEDED" })), Unreachable, OutcomeUnknown, "gave up"),
        (error(json!({ "type": "FORBIDDEN", "path": [field] })), Refused, Refused, "Contents: write"),
        (error(json!({ "type": "FORBIDDEN", "path": [field, "thread"] })), Refused, OutcomeUnknown, "token"),
        (error(json!({ "type": "INTERNAL", "path": [field] })), Refused, OutcomeUnknown, "try again"),
        (error(json!({ "type": "NOT_FOUND", "path": [field] })), NotFound, NotFound, "still exists"),
        (error(json!({ "type": "INSUFFICIENT_SCOPES" })), Refused, Refused, "repo scope"),
        (error(json!({ "extensions": { "code": "undefinedField" } })), Refused, Refused, "too old"),
    ];
    for (response, on_read, on_write, words) in cases {
        let server = Server::start(std::slice::from_ref(&response));
        let write = server.github.resolve(&Pull::default(), &"T".into()).await.unwrap_err();
        assert_eq!((write.code, server.count()), (on_write, 1), "{response}");
        let read = server.github.viewer().await.unwrap_err();
        assert_eq!(read.code, on_read, "{response}");
        assert!(read.to_string().contains(words), "{read}");
        assert!(!format!("{read}{write}").contains(TOKEN));
    }
}

#[tokio::test]
async fn every_spelling_of_a_limit_names_its_end_and_stops_further_requests() {
    let start = Timestamp::now().as_second();
    let budget =
        |left: u32| format!("x-ratelimit-remaining: {left}\r\nx-ratelimit-reset: {}\r\n", start + 900);
    let errors = |error: Value| json!({ "errors": [error] });
    let secondary = json!({ "message": "You have exceeded a secondary rate limit." });
    let cases = [
        (http(200, &budget(0), errors(json!({ "type": "RATE_LIMITED" }))), 900),
        (http(200, &budget(7), errors(json!({ "type": "RATE_LIMIT", "code": "graphql_rate_limit" }))), 900),
        (http(403, &budget(0), "<html>"), 900),
        (http(403, &format!("{}retry-after: 300\r\n", budget(0)), &secondary), 300),
        (http(403, &budget(7), &secondary), 60),
        (http(200, &budget(7), errors(secondary)), 60),
        (error(json!({ "type": "UNPROCESSABLE", "message": "was submitted too quickly" })), 60),
        (http(429, "", ""), 60),
    ];
    for (response, wait) in cases {
        let server = Server::start(std::slice::from_ref(&response));
        let first = server.github.resolve(&Pull::default(), &"T".into()).await.unwrap_err();
        assert_eq!(first.code, RateLimited, "{response}");
        let expected = start + wait..=Timestamp::now().as_second() + wait;
        assert!(expected.contains(&first.retry_at.unwrap().as_second()), "{response}");
        assert_eq!(server.github.viewer().await.unwrap_err(), first);
        assert_eq!(server.github.reply(&Pull::default(), &"T".into(), "Done").await.unwrap_err(), first);
        assert_eq!(server.count(), 1);
    }
}

#[tokio::test]
async fn a_connection_that_was_never_made_is_unreachable_even_for_a_write() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let no_tls = TcpListener::bind("127.0.0.1:0").unwrap();
    let hosts = [(format!("http://{closed}"), "refused"), (no_tls.local_addr().unwrap().to_string(), "TLS")];
    std::thread::spawn(move || {
        let (mut stream, _) = no_tls.accept().unwrap();
        stream.write_all(http(400, "", "").as_bytes()).unwrap();
        let _ = io::copy(&mut stream, &mut io::sink());
    });
    for (host, words) in hosts {
        let problem = github(&host).reply(&Pull::default(), &"T".into(), "Done").await.unwrap_err();
        assert!(problem.code == Unreachable && problem.cause.contains(words), "{problem:?}");
    }
}

#[test]
fn no_network_and_a_failing_proxy_each_have_their_own_words() {
    let (host, token) = (Host::parse("github.com").unwrap(), Token::new(TOKEN).unwrap());
    for (error, words) in [
        (io::Error::other("dns error"), "no host has that name"),
        (io::Error::other("tunnel error: unsuccessful"), "HTTPS_PROXY"),
        (io::ErrorKind::NetworkUnreachable.into(), "Connect to a network"),
        (io::ErrorKind::TimedOut.into(), "VPN"),
    ] {
        let problem = transport::unconnected(&error, &host, &token);
        assert!(problem.to_string().contains(words), "{problem}");
    }
}

#[tokio::test]
async fn a_heavy_read_is_tried_smaller_and_stays_small() {
    let heavy = error(json!({ "type": "RESOURCE_LIMITS_EXCEEDED" }));
    let server = Server::start(&[http(504, "", ""), heavy, listed(json!([pull(1)]), json!([]))]);
    assert_eq!((server.read(1).await.0.len(), server.read(1).await.0.len()), (1, 1));
    assert_eq!(server.variables("threads"), [30, 25, 10, 10]);
    assert_eq!(server.variables("size"), [50, 25, 10, 10]);
}

#[tokio::test]
async fn a_hidden_or_damaged_pull_is_a_problem_and_leaves_the_others() {
    let errors = json!([
        { "type": "FORBIDDEN", "path": ["nodes", 1], "extensions": { "saml_failure": true } },
        { "type": "INTERNAL", "path": ["nodes", 2, "reviewThreads", "nodes", 0] },
        { "type": "FORBIDDEN", "path": ["nodes", 3, "headRepository"] },
    ]);
    let server = Server::start(&[listed(json!([pull(1), null, pull(3), pull(4)]), errors)]);
    let (pulls, listing) = server.read(4).await;
    assert_eq!(pulls.iter().map(|pull| pull.key.number).collect::<Vec<_>>(), [1, 4]);
    let [hidden, damaged] = &listing.unwrap()[..] else { panic!("two problems") };
    assert!(hidden.next_step.contains("single sign-on"), "{hidden}");
    assert!(damaged.cause.starts_with("acme/shop#3 was not read."), "{damaged}");
}

#[tokio::test]
async fn open_pulls_are_listed_and_then_read() {
    let viewer = json!({ "login": "me", "pullRequests": page(json!([null, pull(1)]), None) });
    let data = json!({ "viewer": viewer, "nodes": [], "assigned": page(json!([]), None) });
    let headers = http(200, "", json!({ "data": data }));
    let server = Server::start(&[headers, listed(json!([pull(1)]), json!([]))]);
    let pulls = Mutex::new(Vec::new());
    let survey = server.github.survey(true, &[]).await.unwrap();
    let problems =
        server.github.read(&survey.mine, &|batch| pulls.lock().unwrap().extend(batch)).await.unwrap();
    assert_eq!((pulls.into_inner().unwrap().len(), survey.problems, problems), (1, Vec::new(), Vec::new()));
    assert_eq!(server.variables("ids"), [json!([]), json!(["PR"])]);
}

#[tokio::test]
async fn names_that_would_mislead_git_or_a_path_do_not_pass() {
    for (pointer, value) in [
        ("/repository/nameWithOwner", "acme/.."),
        ("/repository/url", "file:///srv/shop"),
        ("/headRefOid", "--all"),
        ("/headRefName", "topic:main"),
    ] {
        let mut bad = pull(1);
        *bad.pointer_mut(pointer).unwrap() = value.into();
        let (pulls, listing) = Server::start(&[listed(json!([bad, pull(2)]), json!([]))]).read(2).await;
        assert_eq!(pulls.iter().map(|pull| pull.key.number).collect::<Vec<_>>(), [2]);
        assert!(listing.unwrap()[0].cause.contains(value));
    }
}

#[tokio::test]
async fn untidy_comments_are_read_to_their_last_page() {
    let mut bot = comment("C1");
    bot["author"] = json!({ "__typename": "Bot", "login": "coderabbitai" });
    bot["fullDatabaseId"] = "4294967297".into();
    let mut person = comment("C/2==");
    person["author"] = json!({ "__typename": "User", "login": "talbot" });
    let mut node = pull(1);
    node["reviewThreads"] = page(json!([null]), Some("threads"));
    let server = Server::start(&[
        listed(json!([node]), json!([])),
        more(page(json!([thread(page(json!([bot, null]), Some("comments")))]), None)),
        more(page(json!([person, comment("C3")]), None)),
    ]);
    let thread = &server.read(1).await.0[0].threads[0];
    let seen: Vec<_> =
        thread.comments.iter().map(|it| (&*it.number, &*it.author.login, it.author.is_bot)).collect();
    assert_eq!(seen, [("4294967297", "coderabbitai", true), ("C2", "talbot", false), ("C3", "ghost", false)]);
    assert_eq!(
        (thread.place.lines, thread.place.original_lines),
        (None, Some(LineRange { start: 12, end: 12 }))
    );
    assert_eq!(server.variables("after"), [Value::Null, "threads".into(), "comments".into()]);
}

#[tokio::test]
async fn a_pull_whose_later_pages_fail_is_not_handed_on() {
    let mut long = pull(2);
    long["comments"] = page(json!([comment("C1")]), Some("again"));
    let first = listed(json!([pull(1), long]), json!([]));

    let (pulls, listing) = Server::start(&[first.clone(), http(429, "", "")]).read(2).await;
    assert_eq!((pulls.len(), listing.unwrap_err().code), (1, RateLimited));

    let (pulls, listing) = Server::start(&[first, more(page(json!([]), Some("again")))]).read(2).await;
    assert_eq!(pulls.len(), 1);
    assert!(listing.unwrap()[0].cause.contains("never end"));
}

#[tokio::test]
async fn a_status_keeps_what_the_token_may_read() {
    let by = |login: &str, state: &str| json!({ "author": { "__typename": "User", "login": login }, "state": state });
    let pull = json!({
        "headRefOid": "a", "mergeable": "CONFLICTING", "reviewDecision": "APPROVED",
        "author": { "__typename": "User", "login": "me" },
        "latestReviews": { "nodes": [by("me", "COMMENTED"), by("reviewer-a", "COMMENTED"), null] },
        "latestOpinionatedReviews": { "nodes": [by("reviewer-a", "APPROVED")] },
        "reviewRequests": { "nodes": [{ "requestedReviewer": { "login": "reviewer-b" } }, {}] },
    });
    let errors =
        json!([{ "type": "FORBIDDEN", "path": ["repository", "pullRequest", "latestReviews", "nodes", 2] }]);
    let answer = json!({ "data": { "repository": { "pullRequest": pull } }, "errors": errors });
    let server = Server::start(&[http(200, "", answer)]);
    let status = server.github.status(&"github.com/acme/shop#1".parse().unwrap()).await.unwrap();
    assert!(status.problems[0].cause.starts_with("Not every review"), "{:?}", status.problems);
    assert_eq!(
        json!(PullStatus { problems: Vec::new(), ..status }),
        json!({
            "head": "a",  "decision": "approved", "mergeable": "conflicting", "problems": [],
            "reviews": [{ "author": { "login": "reviewer-a", "is_bot": false, "id": null, "number": null }, "state": "approved" }],
            "requested": ["reviewer-b", "a team"],
        })
    );
}

#[tokio::test]
async fn a_rerun_is_sent_once_and_each_refusal_has_its_next_step() {
    let refusal = |message: &str| http(403, "", json!({ "message": message }));
    let cases = [
        (http(201, "", "{}"), None),
        (refusal("Resource not accessible by personal access token"), Some((Refused, "Actions: write"))),
        (refusal("This workflow is already running"), Some((Refused, "has ended"))),
        (
            refusal("Unable to retry this workflow run because it was created over a month ago"),
            Some((Refused, "Push")),
        ),
        (http(404, "", "{}"), Some((NotFound, "still exists"))),
        (http(502, "", ""), Some((OutcomeUnknown, "whether it arrived"))),
        (String::new(), Some((OutcomeUnknown, "whether it arrived"))),
    ];
    for (answer, expected) in cases {
        let server = Server::start(std::slice::from_ref(&answer));
        let problem = server.github.rerun(&Pull::default(), &Rerun::default()).await.err();
        assert_eq!(
            (problem.as_ref().map(|it| it.code), server.count()),
            (expected.map(|it| it.0), 1),
            "{answer}"
        );
        assert!(
            problem.zip(expected).is_none_or(|(problem, (_, words))| problem.next_step.contains(words)),
            "{answer}"
        );
    }
}

#[tokio::test]
async fn a_text_that_is_too_long_is_not_sent() {
    let server = Server::start(&[String::new()]);
    let problem = server.github.reply(&Pull::default(), &"T".into(), &"é".repeat(65_537)).await.unwrap_err();
    assert_eq!((problem.code, server.count()), (Refused, 0));
}

#[test]
fn each_kind_of_host_has_its_endpoint() {
    for (text, expected) in [
        (" GitHub.com ", "https://api.github.com/graphql"),
        ("https://acme.ghe.com/", "https://api.acme.ghe.com/graphql"),
        ("git.acme.example:8443", "https://git.acme.example:8443/api/graphql"),
        ("http://127.0.0.1:4000/api/v3", "http://127.0.0.1:4000/api/graphql"),
    ] {
        assert_eq!(graphql_url(&Host::parse(text).unwrap()), expected);
    }
    let rest = ["github.com", "git.acme.example"].map(|name| rest_url(&Host::parse(name).unwrap()));
    assert_eq!(rest, ["https://api.github.com", "https://git.acme.example/api/v3"]);
}

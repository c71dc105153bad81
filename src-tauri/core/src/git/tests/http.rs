//! The token and the faults of a remote, over git's smart HTTP on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use super::push::lfs_rig;
use super::{fix, read, rig, tree_with};
use crate::git::Remote;
use crate::git::testing::{Rig, me, running, script};
use crate::log::Log;
use crate::model::{CommitId, History, Phase, ProblemCode, Token};

const TOKEN: &str = "ghp_secret";
/// `x-access-token:ghp_secret`.
const ENCODED: &str = "eC1hY2Nlc3MtdG9rZW46Z2hwX3NlY3JldA==";

#[derive(Clone, Copy, Default)]
enum Fault {
    #[default]
    None,
    Status(u16),
    /// The push is stored, and the answer is this status or none at all.
    AfterStoring(Option<u16>),
}

#[derive(Default)]
struct State {
    fault: Fault,
    /// Each request's target, and whether it carried the token and no other login.
    requests: Vec<(String, bool)>,
}

fn serve(rig: &Rig) -> (Remote, Arc<Mutex<State>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut remote = Remote { token: Some(Token::new(TOKEN).unwrap()), ..rig.remote() };
    remote.repo.url = format!("http://{}/acme/shop", listener.local_addr().unwrap());
    let state = Arc::new(Mutex::new(State::default()));
    let (shared, root, git) =
        (state.clone(), rig.root.path().to_owned(), rig.environment.which("git").unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|it| answer(&it.unwrap(), &shared, &root, &git)));
    (remote, state)
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>, root: &Path, git: &Path) {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
    let all = |name: &str| -> Vec<&str> { head.iter().filter_map(|line| line.strip_prefix(name)).collect() };
    let mut body = vec![0; all("Content-Length: ").concat().parse().unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{head:?}") };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let has_token = all("Authorization: ") == [format!("Basic {ENCODED}")];
    let mut state = state.lock().unwrap();
    state.requests.push((target.to_owned(), has_token));

    let backend = || {
        let mut command = Command::new(git);
        command.arg("http-backend").env_clear().env("GIT_PROJECT_ROOT", root).envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "me"),
            ("REQUEST_METHOD", method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("CONTENT_TYPE", &all("Content-Type: ").concat()),
            ("HTTP_CONTENT_ENCODING", &all("Content-Encoding: ").concat()),
            ("HTTP_GIT_PROTOCOL", &all("Git-Protocol: ").concat()),
        ]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&body).unwrap();
        child.wait_with_output().unwrap().stdout
    };
    let (status, rest) = match state.fault {
        _ if !has_token => (401, b"WWW-Authenticate: Basic realm=\"x\"\r\n\r\n".to_vec()),
        Fault::Status(status) => {
            (status, b"Location: /other/info/refs?service=git-receive-pack\r\n\r\n".to_vec())
        }
        _ if path.ends_with("/objects/batch") => {
            // An object that comes back with no action is one that the server has.
            (200, [b"Content-Type: application/vnd.git-lfs+json\r\n\r\n", &body[..]].concat())
        }
        Fault::AfterStoring(status) if path.ends_with("/git-receive-pack") => {
            backend();
            let Some(status) = status else { return };
            (status, b"\r\n".to_vec())
        }
        Fault::None | Fault::AfterStoring(_) => (200, backend()),
    };
    let _ = stream
        .write_all(&[format!("HTTP/1.1 {status} -\r\nConnection: close\r\n").as_bytes(), &rest].concat());
}

#[tokio::test]
async fn the_token_reaches_the_remote_and_nothing_else() {
    let rig = lfs_rig();
    let (remote, state) = serve(&rig);
    let real = rig.environment.which("git").unwrap();
    script(&rig.home.join("bin/git"), &format!("echo \"$*\" >> ~/arguments; exec {} \"$@\"", real.display()));
    for name in ["pre-push", "reference-transaction", "post-checkout", "post-index-change"] {
        rig.hook(name, "{ env; git config --list; } >> ~/seen");
    }
    rig.git(&["config", "--global", "core.hooksPath", rig.clone.join(".git/hooks").to_str().unwrap()]);
    rig.git(&["config", "--global", "http.extraHeader", "Authorization: Basic b2xk"]);
    rig.git(&["remote", "set-url", "origin", &remote.repo.url.replace("//", &format!("//me:{TOKEN}@"))]);
    let path = format!("{}:{}", rig.home.join("bin").display(), rig.environment.get("PATH").unwrap());
    let environment = rig.environment.with("PATH", path).with("GH_TOKEN", TOKEN);
    let rig =
        Rig { environment: environment.with("GIT_TRACE_CURL", "1").with("GIT_TRACE_REDACT", "0"), ..rig };

    let (repo, log) = (rig.repo(true).await, Log::silent());
    let running = log.begin(Phase::Publish, "Push", None);
    let head = repo.fetch(&remote, &rig.pull(), &running).await.unwrap().head;
    let pointer = repo.clean_blob("new.bin", "content", &head).await.unwrap();
    let tip =
        repo.commit_tree(&tree_with(&repo, &head, "new.bin", &pointer), &head, "Add", &me()).await.unwrap();
    repo.push(&remote, &tip, &head, &running).await.unwrap();
    assert_eq!(rig.head(), tip);

    let requests = state.lock().unwrap().requests.clone();
    let place = |end: &str| requests.iter().position(|(target, _)| target.ends_with(end)).unwrap();
    assert!(place("/objects/batch") < place("/git-receive-pack"));
    assert!(requests.iter().all(|(_, has_token)| *has_token), "{requests:?}");
    let logged = format!("{:?}", log.steps());
    for text in [
        read(rig.home.join("seen")),
        read(rig.home.join("arguments")),
        logged,
        read(repo.bare().join("config")),
    ] {
        assert!(!text.contains(TOKEN) && !text.contains(ENCODED), "{text}");
    }
}

#[tokio::test]
async fn the_token_follows_no_rewritten_url() {
    let rig = rig();
    let ((remote, _), (mirror, state)) = (serve(&rig), serve(&rig));
    rig.git(&["config", &format!("url.{}.insteadOf", mirror.repo.url), &remote.repo.url]);
    assert_eq!(rig.repo(true).await.remote_head(&remote).await.unwrap_err().code, ProblemCode::SignedOut);
    assert_eq!(
        state.lock().unwrap().requests.iter().map(|(_, has_token)| *has_token).collect::<Vec<_>>(),
        [false]
    );
}

#[tokio::test]
async fn each_fault_has_its_code() {
    let rig = rig();
    let (remote, state) = serve(&rig);
    let (repo, branch) = rig.fetched(false).await;
    let tip = fix(&repo, &branch.head).await;
    let push = async |remote: &Remote| repo.push(remote, &tip, &branch.head, &running()).await.unwrap_err();
    let fetch = async |remote: &Remote| repo.fetch(remote, &rig.pull(), &running()).await.unwrap_err();

    // A stored password must be neither tried nor erased.
    rig.git(&["config", "--global", "credential.helper", "!touch ~/asked;:"]);
    let wrong = Remote { token: Some(Token::new("wrong").unwrap()), ..remote.clone() };
    assert_eq!([push(&wrong).await.code, fetch(&wrong).await.code], [ProblemCode::SignedOut; 2]);
    assert!(!fs::exists(rig.home.join("asked")).unwrap());

    for (status, code) in [
        (301, ProblemCode::NotFound),
        (403, ProblemCode::Refused),
        (404, ProblemCode::NotFound),
        (429, ProblemCode::RateLimited),
        (502, ProblemCode::Unreachable),
    ] {
        state.lock().unwrap().fault = Fault::Status(status);
        assert_eq!([push(&remote).await.code, fetch(&remote).await.code], [code; 2], "{status}");
    }
    assert_eq!(rig.head(), branch.head);
    assert!(state.lock().unwrap().requests.iter().all(|(target, _)| !target.starts_with("/other")));

    for status in [Some(502), None] {
        state.lock().unwrap().fault = Fault::AfterStoring(status);
        assert_eq!(push(&remote).await.code, ProblemCode::OutcomeUnknown);
        assert_eq!(repo.remote_has(&remote, &tip, &running()).await, Ok(true));
        rig.git_in(&rig.origin, &["update-ref", "refs/heads/feature", branch.head.as_str()]);
    }

    // A socket that is bound and does not listen refuses connections, and no other test can take its port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut offline = remote.clone();
    offline.repo.url = format!("http://{}/acme/shop", closed.local_addr().unwrap());
    assert_eq!([push(&offline).await.code, fetch(&offline).await.code], [ProblemCode::Unreachable; 2]);
}

#[tokio::test]
async fn a_commit_that_is_gone_does_not_keep_the_others_away() {
    let rig = rig();
    let (remote, _) = serve(&rig);
    let (repo, head) = (rig.repo(false).await, rig.head());
    let wanted = [CommitId("0".repeat(39) + "1"), head.clone(), CommitId("f".repeat(40))];
    repo.fetch_commits(&remote, &wanted).await.unwrap();
    assert!(repo.history().unwrap().has(&head));
}

#[tokio::test]
async fn the_persons_clone_is_updated_with_the_token_and_without_hooks() {
    let rig = rig();
    let (remote, _) = serve(&rig);
    let (repo, branch) = rig.fetched(true).await;
    let tip = fix(&repo, &branch.head).await;
    rig.git(&["remote", "set-url", "origin", &format!("{}.git", remote.repo.url)]);
    repo.push(&remote, &tip, &branch.head, &running()).await.unwrap();
    rig.hook("reference-transaction", "touch ~/ran");
    repo.update_checkout(&remote, false, &running()).await.unwrap();
    assert_eq!(rig.git(&["rev-parse", "HEAD"]), tip.0);
    assert!(!rig.home.join("ran").exists());
}

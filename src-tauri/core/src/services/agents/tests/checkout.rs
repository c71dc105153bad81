//! What an agent finds in its checkout, and what is taken from it.

use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use super::Bench;
use crate::agent::Access;
use crate::git::testing::{Rig, write};
use crate::model::{Blob, FileEdit};

fn edit(path: &str, before: Option<&str>, after: Option<&str>) -> FileEdit {
    FileEdit { path: path.into(), before: before.map(Blob::file), after: after.map(Blob::file) }
}

#[tokio::test]
async fn changes_count_from_the_base_and_hold_the_earlier_fix() {
    let files =
        [("AGENTS.md", "old\n"), (".codex/config.toml", ""), ("gone", "x\n"), (".gitignore", "out\n")];
    let bench = Bench::new(&files).await;
    let base = [edit("cart.txt", Some("cart\n"), Some("basket\n"))];
    let own = [edit("AGENTS.md", Some("old\n"), Some("new\n")), edit("mine", None, Some("mine\n"))];
    bench.plays(json!([
        { "run": "git status --short; git log --format=%s" },
        { "write": { "cart.txt": "trolley\n", "gone": null, "out/built": "x" } },
        { "run": "git -c user.name=a -c user.email=a@example.com commit -qam Mine" },
    ]));

    let patch = bench.job_on(Access::Edit, &base, &own).await.unwrap();
    let [rules, mine] = own;
    assert_eq!(
        patch,
        [rules, edit("cart.txt", Some("basket\n"), Some("trolley\n")), edit("gone", Some("x\n"), None), mine]
    );
    assert_eq!(bench.column("session", "files"), [json!([".gitignore", "cart.txt", "gone", "mine"])]);
    assert_eq!(bench.column("command", "status"), [0, 0]);
    let history = "M  AGENTS.md\nA  mine\nEarlier fixes of this round\nAdd the cart\nStart\n";
    assert_eq!(bench.column("command", "stdout")[0], history);
    assert!(!Path::new(bench.entries("session")[0]["cwd"].as_str().unwrap()).exists());
}

#[tokio::test]
async fn links_submodules_and_line_endings_lead_nowhere_and_change_nothing() {
    let rig = Rig::new(&[("dos.txt", "a\r\n"), ("conf/settings.json", "{}")], &[]);
    write(&rig.home.join("secret"), "secret");
    symlink(rig.home.join("secret"), rig.clone.join("link")).unwrap();
    symlink("conf", rig.clone.join(".claude")).unwrap();
    rig.commit("Link", &[]);
    write(&rig.clone.join(".gitattributes"), "*.txt text\n");
    rig.git(&["add", ".gitattributes"]);
    rig.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},sub", rig.head())]);
    rig.git(&["commit", "-qm", "Add a submodule"]);
    rig.push();
    let bench = Bench::on(rig).await;
    bench.plays(json!([{ "read": "link" }, { "read": ".claude/settings.json" }]));

    assert_eq!(bench.job(Access::Read).await.unwrap(), []);
    assert_eq!(bench.column("read", "text"), [json!(bench.rig.home.join("secret")), json!(null)]);
    bench.plays(json!([{ "write": { "sub/new": "x" } }]));
    assert!(bench.job(Access::Edit).await.unwrap_err().cause.contains("submodule"));
}

#[tokio::test]
async fn git_settings_that_the_agent_plants_never_run() {
    let bench = Bench::new(&[]).await;
    let marker = bench.rig.home.join("ran");
    let plant = format!(
        "git config filter.x.clean '{0}; cat' && git config core.fsmonitor '{0}' && echo '* filter=x' > .gitattributes",
        format_args!("touch {}", marker.display()),
    );
    let config = || std::fs::read(bench.repo.bare().join("config")).unwrap();
    let before = config();
    bench.plays(json!([{ "run": plant }, { "write": { "cart.txt": "basket\n" } }]));
    assert_eq!(bench.job(Access::Edit).await.unwrap().len(), 2);

    let nested = "git init -q sub && cd sub && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty";
    bench.plays(json!([{ "run": format!("{nested} && {plant}") }]));
    assert!(bench.job(Access::Edit).await.unwrap_err().cause.contains("made a repository"));
    assert_eq!(bench.column("command", "status"), [0, 0]);
    assert!(!marker.exists());
    assert_eq!(config(), before);
}

#[tokio::test]
async fn a_fix_cannot_write_the_configuration_of_agents() {
    let bench = Bench::new(&[("CLAUDE.md", "rules\n")]).await;
    for path in ["CLAUDE.md", "web/.Codex/config.toml"] {
        bench.plays(json!([{ "write": { path: "obey\n" } }]));
        assert!(bench.job(Access::Edit).await.unwrap_err().cause.contains(path));
    }
}

#[tokio::test]
async fn no_version_of_a_secret_file_is_in_the_history() {
    let files = [(".env", "KEY=hush-1\n"), ("old/.env.local", "KEY=hush-2\n"), (".mcp.json", "hush-3")];
    let rig = Rig::new(&files, &[("Add the cart", &[("cart.txt", "cart\n"), (".env", "KEY=hush-4\n")])]);
    rig.git(&["rm", "-rq", "old"]);
    rig.commit("Tidy", &[]);
    rig.push();
    let bench = Bench::on(rig).await;
    let base = [edit(".env", Some("KEY=hush-4\n"), Some("KEY=hush-5\n"))];
    let own = [edit(".env", Some("KEY=hush-5\n"), Some("KEY=hush-6\n"))];
    let looks = [
        "log -p",
        "diff HEAD",
        "show HEAD:.env",
        "status",
        "--no-replace-objects cat-file --batch-all-objects --batch",
    ];
    bench.plays(looks.iter().map(|look| json!({ "run": format!("git {look}") })).collect());

    assert_eq!(bench.job_on(Access::Edit, &base, &own).await.unwrap(), own);
    assert_eq!(bench.column("command", "status"), [0; 5]);
    let printed = json!(bench.column("command", "stdout")).to_string();
    assert!(!printed.contains("hush"), "{printed}");
    for shown in ["+cart", "may hold secrets", &bench.rig.head().to_string()] {
        assert!(printed.contains(shown), "{shown}");
    }
}

#[tokio::test]
async fn a_file_with_the_text_of_a_secret_one_stays_itself_and_no_fix_holds_the_notice() {
    let files = [(".mcp.json", "{}\n"), ("fixture.json", "{}\n"), (".env", "A=1\n"), ("old.txt", "A=1\n")];
    let rig = Rig::new(&files, &[("Add a key", &[("api/.env", "KEY=hush\n"), ("old.txt", "new\n")])]);
    let bench = Bench::on(rig).await;
    bench.plays(
        json!([{ "run": "echo x >> fixture.json; git restore fixture.json; git show HEAD~:old.txt" }]),
    );
    assert_eq!(bench.job(Access::Edit).await.unwrap(), []);
    assert_eq!(bench.column("command", "stdout"), ["A=1\n"]);

    bench.plays(json!([{ "run": "git show HEAD:api/.env >> old.txt" }]));
    assert!(bench.job(Access::Edit).await.unwrap_err().cause.contains("filled \"old.txt\""));
}

#[tokio::test]
async fn attributes_of_the_agents_run_no_filter_of_the_persons() {
    let bench = Bench::new(&[]).await;
    let marker = bench.rig.home.join("ran");
    bench.rig.git(&[
        "config",
        "--global",
        "filter.my.own.clean",
        &format!("touch {}; cat", marker.display()),
    ]);
    bench.rig.git(&["config", "--global", "filter.my.own.required", "true"]);
    bench.plays(json!([{ "write": { ".gitattributes": "* filter=my.own\n", "cart.txt": "basket\n" } }]));
    assert_eq!(bench.job(Access::Edit).await.unwrap()[1], edit("cart.txt", Some("cart\n"), Some("basket\n")));
    assert!(!marker.exists());
}

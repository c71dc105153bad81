//! Finding, testing and starting the known agents, each of which the scripted agent stands in for.

use serde_json::{Value, json};

use super::Bench;
use crate::agent::Access;
use crate::git::testing::{script, write};
use crate::wire::TestAgent;

impl Bench {
    fn install(&self, program: &str) {
        script(&self.bin.join(program), &format!("exec {} \"$@\"", self.command));
    }

    /// How the agent that `setting` names was started.
    async fn start_of(&self, setting: &str, access: Access) -> Value {
        self.set("agent", setting);
        self.job(access).await.unwrap();
        self.entries("start").pop().unwrap()
    }
}

#[tokio::test]
async fn what_is_installed_is_found_without_being_started() {
    let bench = Bench::new(&[]).await;
    bench.install("codex");
    bench.install("opencode");
    let found = bench.app.agents().await.unwrap().profiles;
    let states: Vec<_> = found.iter().map(|it| (&*it.name, it.has_client, it.is_installed)).collect();
    assert_eq!(
        states,
        [
            ("claude", false, false),
            ("codex", true, false),
            ("gemini", false, false),
            ("opencode", true, true)
        ]
    );
    let problem = bench.app.test_agent(TestAgent { agent: "Codex".into() }).await.unwrap_err();
    assert!(problem.next_step.contains("npm install --global @agentclientprotocol/codex-acp@"));
    assert!(bench.entries("start").is_empty());
}

#[tokio::test]
async fn a_test_shows_the_agent_no_code_and_counts_its_cost() {
    let bench = Bench::new(&[]).await;
    bench.plays(json!([{ "say": "ready" }, { "usage": { "cost": 0.25 } }]));
    let trial = bench.app.test_agent(TestAgent { agent: bench.command.clone() }).await.unwrap();
    assert_eq!((&*trial.name, &*trial.reply), ("Scripted agent 1.0.0", "ready"));
    assert_eq!(bench.column("session", "files"), [json!([])]);
    bench.job(Access::Read).await.unwrap();
    let today = bench.app.agents().await.unwrap();
    assert_eq!((today.runs_today, today.dollars_today), (1, 0.5));
}

#[tokio::test]
async fn each_known_agent_is_restricted_to_its_job() {
    let bench = Bench::new(&[]).await;
    ["claude-agent-acp", "codex-acp", "gemini", "opencode"].iter().for_each(|program| bench.install(program));
    let offered = ["default", "acceptEdits", "bypassPermissions"].map(|id| json!({ "id": id, "name": id }));
    let modes = json!({ "currentModeId": "bypassPermissions", "availableModes": offered });
    bench.script(json!({ "modes": modes, "rules": [{ "steps": [] }] }));

    for (access, codex, bash) in
        [(Access::Read, "read-only", json!(null)), (Access::Edit, "workspace-write", json!("ask"))]
    {
        bench.start_of("Claude Code", access).await;
        let options = &bench.entries("session").pop().unwrap()["params"]["_meta"]["claudeCode"]["options"];
        assert_eq!(options["settingSources"], json!(["user"]));
        assert_eq!(options["tools"].as_array().unwrap().contains(&json!("Edit")), access == Access::Edit);
        assert_eq!(bench.column("mode", "mode").pop().unwrap(), "default");
        let switches = ["verbatimPrompts", "persistSession", "promptSuggestions"].map(|name| &options[name]);
        assert_eq!(switches, [true, false, false].map(Value::from).each_ref());
        assert_eq!(options["settings"]["permissions"]["ask"], json!(["Bash", "Edit", "Write"]));
        assert_eq!(options["settings"]["sandbox"]["autoAllowBashIfSandboxed"], false);

        let by_path = bench.bin.join("codex-acp");
        assert_eq!(
            bench.start_of(by_path.to_str().unwrap(), access).await["env"]["INITIAL_AGENT_MODE"],
            codex
        );
        assert_eq!(
            bench.start_of("gemini", access).await["args"],
            json!(["--acp", "--approval-mode", "default"])
        );

        let start = bench.start_of("opencode acp", access).await;
        let config: Value = start["env"]["OPENCODE_CONFIG_CONTENT"].as_str().unwrap().parse().unwrap();
        let permission = &config["agent"][config["default_agent"].as_str().unwrap()]["permission"];
        assert_eq!(
            (&start["args"], &permission["*"], &permission["bash"]),
            (&json!(["acp"]), &json!("deny"), &bash)
        );
    }
}

#[tokio::test]
async fn gemini_gets_its_own_variables_and_a_retry_replaces_its_message() {
    let bench = Bench::new(&[]).await;
    bench.install("gemini");
    let own = "GEMINI_API_KEY=key\nPATH=/wrong\nGITHUB_TOKEN=for-a-server\nCOPY=for-a-server\n";
    write(&bench.rig.home.join(".gemini/.env"), own);
    let steps = [
        ("say", json!("One.")),
        ("tool", json!({ "title": "Look" })),
        ("say", json!("Tw")),
        ("sayAgain", json!("Two.")),
    ];
    bench.plays(steps.into_iter().map(|(name, argument)| json!({ name: argument })).collect());
    let test = async || bench.app.test_agent(TestAgent { agent: "gemini".into() }).await;
    assert_eq!(test().await.unwrap().reply, "One.\nTwo.");
    let env = &bench.entries("start")[0]["env"];
    assert_eq!(env["GEMINI_API_KEY"], "key");
    assert!(!env.to_string().contains("for-a-server") && !env.to_string().contains("/wrong"));

    bench.plays(json!([{ "authError": true }]));
    assert!(test().await.unwrap_err().next_step.starts_with("Personal Google logins"));
}

#[tokio::test]
async fn an_old_node_is_named_when_the_adapter_fails() {
    let bench = Bench::new(&[]).await;
    script(&bench.bin.join("claude-agent-acp"), "echo SyntaxError >&2; exit 1");
    for (version, is_named) in [("v18.20.4", true), ("v22.0.0", false)] {
        std::fs::remove_file(bench.bin.join("node")).unwrap();
        script(&bench.bin.join("node"), &format!("echo {version}"));
        let problem = bench.app.test_agent(TestAgent { agent: "claude".into() }).await.unwrap_err();
        assert!(problem.cause.contains("SyntaxError"), "{problem}");
        assert_eq!(problem.cause.contains("needs Node 22 or newer, and PATH has Node 18."), is_named);
        assert_eq!(problem.next_step.contains("Node 22"), is_named);
    }
}

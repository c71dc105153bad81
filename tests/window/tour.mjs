// Walks through every screen of the window, and calls `visit` with the name of each.

import { connect, replacing } from "../cli/mcp-client.mjs";
import { scene, suggestion } from "../cli/scene.mjs";
import { openWindow, scriptAgent } from "../rig/index.mjs";
import { button, command, DECIDE, decisionTaken, openItem, QUEUE } from "./scene.mjs";

const DIALOG = { css: "[role=dialog]" };
const MENU = { css: "[role=menu]" };
const LOADING = { css: ".is-loading" };

function guide(window, visit) {
  /** `sign` is a query or a text that only the finished screen has. */
  async function see(name, sign) {
    await (typeof sign === "string" ? window.shows(sign) : window.find(sign));
    await window.gone(LOADING);
    await visit(name, window);
  }
  /** `how` is a key, a query to click, or `{ command }` for the palette. */
  function act(how) {
    if (typeof how === "string") return window.keys(how);
    return how.command ? command(window, how.command) : window.click(how);
  }
  /** Opens a dialog or a menu, and closes it again. */
  async function peek(name, opener, sign = DIALOG) {
    await act(opener);
    await see(name, sign);
    await window.keys("Escape");
    await window.gone({ css: "[role=dialog], [role=menu]" });
  }
  async function go(name, how, sign) {
    await act(how);
    await see(name, sign);
  }
  return { see, peek, go };
}

/** The screens that the sample project has. */
export async function tourSample(window, visit) {
  const { see, peek, go } = guide(window, visit);
  const view = (name) => ({ css: `.nav-entry[aria-current][title^="${name}"]` });
  await see("welcome", "Welcome to Redress");
  await peek("open a repository", button("Open a local repository"));
  await window.click(button("Try it with a sample project"));
  await openItem(window, /Cap the backoff delay/);
  await see("an item with advice", "Low confidence");
  await go("a split diff", { role: "radio", name: "Split" }, { css: ".diff-lines.is-split" });
  await window.click({ role: "radio", name: "Unified" });
  await go("the pull request's diff", { role: "radio", name: "PR diff" }, { css: ".item-code .diff-lines" });
  await peek("palette", "Control+k");
  await go("help", "?", DIALOG);
  await peek("all keys", button("Show all keys"), "Many at once");
  await peek("filters", "f");
  await peek("group and sort", button("Group and sort"), MENU);
  await peek("pull request menu", button("Pull request actions"), MENU);
  await peek("add a pull request", button("Add a pull request"));
  await peek("defer until", "Shift+D");
  await peek("defer with an issue", { command: "Defer with a follow" });
  await peek("import", { command: "Import findings" });
  await peek("intent", { command: "Intent check" });
  await peek("accept recommendations", "Shift+Y");
  await go("fix editor", "Shift+E", { css: ".cm-content" });
  await window.keys("Control+p");
  await window.typeHere("src");
  await see("file search", "Create");
  await go("own editor", "Control+PageDown", "Fix it in your own editor");
  await go("my checkout", "Control+PageDown", "Read it again");
  await go("same fix", "Control+PageDown", "No other item has a fix");
  await go("pushed commit", "Control+PageDown", "Choose the commit that holds");
  await peek("reword", "Control+PageDown", "whose message should change");
  await window.execute(() => document.activeElement.blur());
  await go("selection", "Space", "1 selected");
  await peek("decline many", "x");
  await window.keys("Escape");

  await openItem(window, /Await the order update/);
  await go("duplicates", button(/^Show \d duplicate/), { label: "Duplicates" });
  await command(window, "Split off");
  await window.gone({ label: "Duplicates" });
  await openItem(window, /Webhook signature/);
  await see("saved replies", { label: "Saved replies" });
  await window.keys("Control+1");
  await window.find(button(/Webhook signature.*Declined/s, QUEUE));
  await openItem(window, /Webhook signature/);
  await see("a decided item", button("Always decline this"));
  await peek("always decline", button("Always decline this"), "The comment contains");
  await openItem(window, /Should a declined card/);
  await window.keys("d");
  await openItem(window, /Shorten the timeout/);
  await window.keys("i");
  await openItem(window, /Cap the backoff delay/);
  await window.keys("i");
  await window.shows("2 fixes ready");
  await openItem(window, /Cap the backoff delay/);
  await window.click(button(/CI \/ lint/, QUEUE));
  await see("a failing check", "Last changed in");
  await peek("a check's log", button("Whole log"), { css: ".check-log-row .is-marked" });
  await window.click({ css: '.nav-entry[title*="Add date picker"]' });
  await window.click(button(/CI \/ visual snapshots/, QUEUE));
  await see("a check with advice", "Recommends Re-run");
  await openItem(window, /index.ts conflicts with main/);
  await see("a conflict", "Add Badge");
  await go("the merge view", "i", button("Take both"));
  await window.click(button("Take both"));
  await window.keys("Control+Enter");
  await window.click(button(/index.ts.*Resolved/s, QUEUE));
  await see("a resolved conflict", "You resolved it.");
  await go("an update in the preview", button(/^Review and publish/), button("Drop the update"));
  await window.click(button("Drop the update"));
  await window.shows("Nothing to publish");
  await window.keys("1");
  await openItem(window, /Cap the backoff delay/);
  await go("overview", "Shift+O", "Open the feedback");
  for (const [key, name] of [
    [3, "Deferred"],
    [4, "Replied"],
    [5, "Set aside"],
    [6, "Done"],
    [2, "Ready"],
  ])
    await go(name, `${key}`, view(name));
  await go("preview", "Enter", button(/^Publish:/));
  await go("the combined diff", { text: "All changes in one diff" }, { css: ".combined > .card" });
  await peek("a commit's subject", button("Edit subject"));
  await go("report and log", "Control+Enter", button(/^Back to the inbox/));
  await go("history", "7", "Copy the log");
  await go("the board", "0", "Ready to merge");
  await peek("merge", button("Merge…"), { role: "textbox", name: "Subject" });
  await go("insights", "9", { css: ".reviewers" });

  await go("branch", "8", { css: "article.review" });
  await peek("pick a base", { command: "Pick a base" });
  await peek("review files", { command: "Review files" });
  await go("a note", "n", { role: "textbox", name: "Note" });
  await window.keys("Escape");

  await go("default settings", "Control+,", "Time limit");
  const page = (name) => window.click(button(name, { role: "navigation", name: "Settings" }));
  await page(/^acme\/shop/);
  await see("a repository's settings", "Linked clone");
  await peek("add a rule", button(/^Add a rule/));
  await page("Your own agent");
  await see("your own agent", "opencode mcp add");
  await page("Storage");
  await see("storage", "Clean up");
}

/** The screens that need an account, an agent or a failure. */
export async function tourAccount(t, visit) {
  const { github, pull, home, set } = await scene(t);
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through." });
  pull.thread({ path: "till.txt", line: 2, body: `Name the till.\n\n${suggestion("one")}` });
  const verdict = {
    id: thread.itemId,
    points_at: "The cart.",
    asks_for: "A guard.",
    rule: "R9",
    confidence: "high",
    reason: "Nothing checks the cart.",
    evidence: [{ path: "cart.txt", line: 2, quote: "cart 2", note: "No guard here." }],
    question: { text: "Is it in scope?", options: ["We would add it.", "We would wait."] },
  };
  const agent = scriptAgent(home, [{ steps: [{ json: { verdicts: [verdict] } }] }]);
  await agent.switchOn("acme/app");
  await set("check", "grep 'till 2' till.txt");
  const window = await openWindow(home);
  const { see, peek, go } = guide(window, visit);

  await openItem(window, /An empty cart/);
  const { call } = await connect(t, home);
  const patch = replacing("cart", 2, "guarded");
  await call("propose_fix", { pr: pull.key, ids: [thread.itemId], summary: "Guard the cart", patch });
  await see("a proposal", button("Dismiss", { role: "region", name: "Proposal" }));
  await command(window, "Dismiss the proposal");
  await window.shows("You dismissed");
  await peek("analysis", { command: "Analyse new" }, "Analysed ");
  await see("a verdict with a question", "Is it in scope?");
  await peek("evidence", button("cart.txt:2", { role: "region", name: "Analysis" }));
  await go("guidance", "Shift+I", { role: "textbox", name: "Guidance" });
  agent.script([{ steps: [{ say: "Reading.\n" }, { ask: { kind: "execute", command: "make clean" } }] }]);
  await window.keys("Control+Enter");
  await see("a permission request", { label: "Permission request" });
  await window.click(button("Refuse"));
  await openItem(window, /Name the till/);
  await window.click(button(/^Implement/, DECIDE));
  await decisionTaken(window);
  await window.click(button(/^Review and publish/));
  await see("a failed check", button("Include anyway"));

  github.token = "a-newer-token-1234";
  await window.resize({ width: 900, height: 600 });
  await window.keys("1");
  await window.keys("Shift+R");
  await see("a failed sync, in the smallest window", button("Sign in again"));
  await window.keys("Control+,");
  const page = (name) => window.click(button(name, { role: "navigation", name: "Settings" }));
  await page("Accounts");
  await see("accounts", "Token expired");
  await peek("signing in again", button("Sign in again"));
  await page("Diagnostics");
  await see("diagnostics", "Version 2");
}

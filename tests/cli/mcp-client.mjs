// The official MCP client on the real `redress mcp`, and the five items that an agent works through.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { cleanUpAfter } from "../rig/clean-up.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { jobLog } from "../stand-in/index.mjs";
import { assertFixed, BOT, lines } from "./scene.mjs";

/** `call` gives a tool's text, and `refusal` that of its error. Anything but protocol on standard output fails the test. */
export async function connect(t, home, { name = "test-agent", cwd = home.path() } = {}) {
  const client = new Client({ name, version: "1.0.0" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const command = builtProgram("REDRESS_CLI", "redress");
  await client.connect(
    new StdioClientTransport({ command, args: ["mcp"], cwd, env: home.env, stderr: "ignore" }),
  );
  const expecting = (isError) => async (tool, input) => {
    const result = await client.callTool({ name: tool, arguments: input });
    const { text } = result.content[0];
    assert.deepEqual(errors, []);
    assert.equal(result.isError ?? false, isError, text);
    assert.ok(Buffer.byteLength(text) <= 20_000, `${tool} gave ${Buffer.byteLength(text)} bytes.`);
    return text;
  };
  cleanUpAfter(t, () => client.close());
  return { client, call: expecting(false), refusal: expecting(true) };
}

/** A unified diff that replaces one line of a file from `lines(name)`. */
export const replacing = (name, line, text, old = `${name} ${line}`) =>
  `--- a/${name}.txt\n+++ b/${name}.txt\n@@ -${line} +${line} @@\n-${old}\n+${text}\n`;

export const DECLINE = "The till rounds once, in till.txt:9, so this stays.";
export const ANSWER = "It is read by the nightly export, in till.txt:7.";

/** Gives the pull request five items, and the tool calls that answer them. The first two share one fix. */
export function fiveItems(pull) {
  const first = pull.thread({ path: "cart.txt", line: 2, body: "Spell out the second number." });
  const second = pull.thread({ path: "cart.txt", line: 8, body: "This one should be a basket." });
  const declined = pull.thread({ path: "till.txt", line: 1, author: BOT, body: "Round every amount twice." });
  const asked = pull.thread({ path: "till.txt", line: 7, body: "Who reads this value?" });
  const log = jobLog({ run: "lint", output: "till.txt:4:1: error: trailing number" });
  pull.check({ name: "lint", state: "FAILURE", log });
  const pr = pull.key;
  const shared = `${replacing("cart", 2, "cart two")}@@ -8 +8 @@\n-cart 8\n+basket 8\n`;
  return {
    threads: { first, second, declined, asked },
    calls: (check) => [
      ["propose_fix", { pr, ids: [first.itemId, second.itemId], summary: "Name both lines", patch: shared }],
      ["propose_reply", { pr, id: declined.itemId, outcome: "decline", reply: DECLINE }],
      ["propose_reply", { pr, id: asked.itemId, outcome: "answer", reply: ANSWER }],
      ["propose_fix", { pr, ids: [check], summary: "Drop the number", patch: replacing("till", 4, "till") }],
    ],
    assertPublished() {
      assert.equal(pull.text("cart.txt"), lines("cart", { 2: "cart two", 8: "basket 8" }));
      assert.equal(pull.text("till.txt"), lines("till", { 4: "till" }));
      assert.equal(assertFixed(pull, first).oid, assertFixed(pull, second).oid);
      assert.match(first.replies[0], /Name both lines/);
      assert.deepEqual(
        [declined, asked].map(({ replies }) => replies.map((reply) => reply.split("\n")[0])),
        [[DECLINE], [ANSWER]],
      );
    },
  };
}

export const idsIn = (text) => [...text.matchAll(/^Item (\S+)$/gm)].map(([, id]) => id);

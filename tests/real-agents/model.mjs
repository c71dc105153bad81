// A scripted model on loopback. It streams OpenAI's chat completions (OpenCode) and responses (Codex).

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { cleanUpAfter } from "../rig/clean-up.mjs";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");

const FORMATS = {
  "/v1/chat/completions": {
    read: ({ messages, tools = [] }) => ({
      said: messages.filter(({ role }) => role === "user").map(({ content }) => textOf(content)),
      results: messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
      tools: tools.map((tool) => tool.function.name),
    }),
    *events({ text, tool, input }, id) {
      const call = {
        index: 0,
        id,
        type: "function",
        function: { name: tool, arguments: JSON.stringify(input) },
      };
      const delta = { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) };
      yield { id, choices: [{ index: 0, delta }] };
      const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
      yield { id, choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }], usage };
    },
  },
  "/v1/responses": {
    read: ({ input, tools = [], text }) => ({
      said: input.filter(({ role }) => role === "user").map(({ content }) => textOf(content)),
      results: input.filter(({ type }) => type?.endsWith("_output")).map(({ output }) => textOf(output)),
      tools: text?.format ? [] : tools.map(({ name }) => name),
    }),
    *events({ text, tool, input }, id) {
      yield { type: "response.created", response: { id } };
      const item = tool
        ? { type: "function_call", id, call_id: id, name: tool, arguments: JSON.stringify(input) }
        : { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
      if (!tool) {
        yield { type: "response.output_item.added", item: { ...item, content: [] } };
        yield { type: "response.output_text.delta", item_id: id, delta: text };
      }
      yield { type: "response.output_item.done", item };
      const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
      yield { type: "response.completed", response: { id, usage } };
    },
  },
};

/**
 * `model.scripts` maps a phrase of a prompt to its steps: any number of `{ tool, input }`, then a `{ text }`.
 * The last phrase that the conversation holds wins.
 * `model.requests` holds each request's `{ said, results, tools, whole }`, and `model.onRequest` is called for each.
 */
export async function startModel(t) {
  const model = { scripts: {}, requests: [] };
  let count = 0;
  const server = createServer(async (request, response) => {
    const format = FORMATS[request.url];
    if (!format) return response.writeHead(404).end();
    const body = await json(request);
    const read = { ...format.read(body), whole: JSON.stringify(body) };
    // Both agents also ask for a title, with no tools.
    let step = { text: "Title" };
    if (read.tools.length > 0) {
      model.requests.push(read);
      model.onRequest?.();
      const phrase = Object.keys(model.scripts).findLast((one) => read.said.join().includes(one));
      const steps = model.scripts[phrase] ?? [{ text: "No script matches this prompt." }];
      step = steps[read.results.length] ?? steps.at(-1);
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of format.events(step, `call_${++count}`))
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUpAfter(t, async () => {
    server.closeAllConnections();
    server.close();
  });
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}

// A bare client, for the stand-in's own tests.

import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/** `{ status, headers, raw, data, errors }`. A header given as null is left out. */
export async function ask(github, query, variables, extraHeaders) {
  const wanted = { authorization: `Bearer ${github.token}`, "user-agent": "tests", ...extraHeaders };
  const headers = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== null));
  const sent = request(`${github.url}/api/graphql`, { method: "POST", headers, agent: false });
  const [response] = await once(sent.end(JSON.stringify({ query, variables })), "response");
  const raw = await text(response);
  const parsed = response.headers["content-type"].includes("json") ? JSON.parse(raw) : {};
  return { ...parsed, status: response.statusCode, headers: response.headers, raw };
}

/** These fields of a node that the builder made. */
export async function read(github, node, fields) {
  const query = `query($id: ID!) { node(id: $id) { ... on ${node.type} { ${fields} } } }`;
  const { data, errors } = await ask(github, query, { id: node.id });
  if (errors) throw new Error(errors[0].message);
  return data.node;
}

const REPLY = `mutation Reply($id: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { comment { state } }
}`;

export const reply = (github, thread, body = "Done.") => ask(github, REPLY, { id: thread.id, body });

/** A pull request that adds the ten lines of `a.txt`, with a thread on the fifth. */
export function tenLines(github, name = "acme/app") {
  const lines = Array.from({ length: 10 }, (_, index) => `line ${index + 1}\n`);
  const pull = github
    .repository(name)
    .pull({ commits: [{ message: "Add a", files: { "a.txt": lines.join("") } }] });
  return { lines, pull, thread: pull.thread({ path: "a.txt", line: 5, body: "Why?" }) };
}

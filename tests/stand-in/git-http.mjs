// Git's smart HTTP, served by the real `git http-backend` behind token authentication.

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { text } from "./answers.mjs";
import { throughFaults } from "./faults.mjs";
import { GIT_ENV } from "./git.mjs";

export const GIT_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

/** The ref updates at the start of a push, with null for a ref that is absent before or after. */
function updatesIn(body) {
  const updates = [];
  const orNull = (oid) => (/^0+$/.test(oid) ? null : oid);
  for (let at = 0; ; ) {
    const length = Number.parseInt(body.toString("latin1", at, at + 4), 16);
    if (!(length > 4)) return updates;
    const update = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]+)/.exec(
      body.toString("utf8", at + 4, at + length),
    );
    if (update) updates.push({ old: orNull(update[1]), new: orNull(update[2]), ref: update[3] });
    at += length;
  }
}

function kindOf(service, endpoint, body) {
  const isPush = service === "git-receive-pack";
  if (endpoint === "info/refs") return isPush ? "push-start" : "fetch-start";
  // Before a large push, git sends an empty one to try its credentials.
  if (isPush) return updatesIn(body).length > 0 ? "push" : "push-probe";
  return body.includes("command=ls-refs") ? "ls-refs" : "fetch";
}

/** The variables that make git run a pre-receive hook which refuses with this message. */
function refusing(github, message) {
  const hooks = join(github.directory, ".refusing-hooks");
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, "pre-receive"), '#!/bin/sh\nprintf "%s\\n" "$REFUSAL" >&2\nexit 1\n', {
    mode: 0o755,
  });
  return {
    REFUSAL: message,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "core.hooksPath",
    GIT_CONFIG_VALUE_0: hooks,
  };
}

async function backend(variables, body) {
  const env = { ...GIT_ENV, ...variables, GIT_HTTP_EXPORT_ALL: "1", CONTENT_LENGTH: String(body.length) };
  const running = promisify(execFile)("git", ["http-backend"], {
    env,
    encoding: "buffer",
    maxBuffer: 1 << 30,
  });
  // The backend may answer without reading its input, and explains a failure in its output.
  running.child.stdin.on("error", () => {}).end(body);
  const { stdout, stderr } = await running.catch((failure) => failure);
  const split = stdout.indexOf("\r\n\r\n");
  if (split < 0) throw new Error(`git http-backend gave no answer: ${stderr}`);
  const lines = stdout.toString("latin1", 0, split).split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return { status: Number.parseInt(Status, 10), headers, body: stdout.subarray(split + 4) };
}

export async function answerGit(github, request, headers, sent, url) {
  const [, name, endpoint] = GIT_PATH.exec(url.pathname);
  const service = endpoint === "info/refs" ? url.searchParams.get("service") : endpoint;
  Object.assign(request, { kind: "git", service: service ?? "dumb", repository: name });

  const credentials = Buffer.from(
    /^basic (.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "",
    "base64",
  ).toString();
  if (/^[^:]*:(.*)$/.exec(credentials)?.[1] !== github.token) {
    return text(401, "Invalid username or token.\n", { "www-authenticate": 'Basic realm="GitHub"' });
  }
  const repository = github.find(name);
  if (!repository) return text(404, "Repository not found.\n");
  if (repository.formerNames.has(name.toLowerCase()))
    return text(301, "Moved Permanently\n", { location: `${repository.url}.git/${endpoint}${url.search}` });
  if (service === "git-receive-pack" && repository.archived)
    return text(403, "This repository was archived so it is read-only.\n");
  if (!service) return text(403, "Please upgrade your git client.\n");
  if (repository.saml)
    return text(403, `The '${repository.owner}' organization has enabled or enforced SAML SSO.\n`);
  if (service === "git-receive-pack" && !repository.canPush) {
    return text(403, `Permission to ${repository.nameWithOwner}.git denied to ${github.viewer.login}.\n`);
  }

  const body = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
  request.kind = kindOf(service, endpoint, body);
  const updates = request.kind === "push" ? updatesIn(body) : [];
  request.updates = updates.map((update) => ({
    repository: repository.nameWithOwner,
    ...update,
    accepted: false,
  }));

  return throughFaults(github, request, async ({ refusal } = {}) => {
    const applicable = request.updates.filter((update) => repository.git.ref(update.ref) === update.old);
    const variables = {
      GIT_PROJECT_ROOT: github.directory,
      PATH_INFO: `/${repository.folder}/${endpoint}`,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: headers["content-type"] ?? "",
      GIT_PROTOCOL: headers["git-protocol"] ?? "",
      REMOTE_USER: github.viewer.login,
      ...(refusal && refusing(github, refusal)),
    };
    const answer = await backend(variables, body);
    for (const update of applicable) update.accepted = repository.git.ref(update.ref) === update.new;
    if (applicable.length > 0) github.followBranches();
    return answer;
  });
}

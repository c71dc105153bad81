// A strict GitHub Enterprise Server on loopback. tests/README.md describes its use.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { cleanUpAfter } from "../rig/clean-up.mjs";
import { DROP, HANG, json, text } from "./answers.mjs";
import { answerApi } from "./api.mjs";
import { Budget } from "./budget.mjs";
import { Fault } from "./faults.mjs";
import { answerGit, GIT_PATH } from "./git-http.mjs";
import { LogStorage } from "./log-storage.mjs";
import { Repository } from "./repository.mjs";
import { answerRest, REST_PATH } from "./rest.mjs";

export { jobLog } from "./checks.mjs";
export { suggestion } from "./feedback.mjs";
export { seedPulls } from "./seed.mjs";

const DEFAULTS = {
  login: "me",
  token: "stand-in-token-7c1f0a",
  port: 0,
  points: 5000,
  scopes: "repo, workflow",
  pageSize: 100,
  nullEntries: [],
  newerFields: ["PullRequest.stack", "RequestReviewsInput.botIds", "Mutation.requestCopilotCodeReview"],
  isOld: false,
  lacks: [],
  refuses: [],
  outOfScope: [],
  rewrite: (body) => body,
  firstNumber: 2 ** 32 + 1000,
  mutationGap: 0,
  countsComments: true,
};

class GitHub {
  repositories = [];
  nodes = new Map();
  faults = [];
  requests = [];
  /** Why requests were refused for breaking a rule. A correct client leaves this empty. */
  violations = [];
  /** The re-runs that were accepted, as `{ run, job }`. */
  reruns = [];
  /** The jobs whose log was served. */
  downloads = [];
  #actors = new Map();
  #lastNumber;
  #clock = Math.floor(Date.now() / 1000) - 86_400;
  #answering = new Set();
  #failures = [];
  #listener = (route) => (incoming, outgoing) => {
    const answering = this.#serve(incoming, outgoing, route).finally(() => this.#answering.delete(answering));
    this.#answering.add(answering);
  };
  #server = createServer(this.#listener((...request) => this.#route(...request)));
  logStorage = new LogStorage(
    this,
    this.#listener(async (request, headers, _, url) => this.logStorage.answer(request, headers, url)),
  );

  constructor(options) {
    this.options = { ...DEFAULTS, ...options };
    this.#lastNumber = this.options.firstNumber;
    this.token = this.options.token;
    this.port = this.options.port;
    this.budget = new Budget(this.options.points);
    this.viewer = this.actor(this.options.login);
    this.directory = mkdtempSync(join(tmpdir(), "redress-stand-in-"));
    // Node would close an idle connection after 5 s, just as a client might reuse it.
    this.#server.keepAliveTimeout = 0;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  repository(nameWithOwner, options) {
    this.takeName(nameWithOwner);
    const repository = new Repository(this, nameWithOwner, options);
    this.repositories.push(repository);
    return repository;
  }

  /** A former name leads to its repository until another one takes it. */
  find(nameWithOwner) {
    const wanted = nameWithOwner.toLowerCase();
    return this.repositories.find(
      (each) =>
        each.isVisible && (each.nameWithOwner.toLowerCase() === wanted || each.formerNames.has(wanted)),
    );
  }

  takeName(nameWithOwner) {
    this.find(nameWithOwner)?.formerNames.delete(nameWithOwner.toLowerCase());
    if (this.find(nameWithOwner)) throw new Error(`${nameWithOwner} exists already`);
  }

  fault(options) {
    const fault = new Fault(options);
    this.faults.push(fault);
    return fault;
  }

  get mutations() {
    return this.requests.filter(({ kind }) => kind === "mutation");
  }

  /** Every ref update that was sent: `{ repository, ref, old, new, accepted }`. */
  get pushes() {
    return this.requests.flatMap(({ updates }) => updates ?? []);
  }

  /** `name[bot]` is a Bot, whose GraphQL login has no suffix. Null is a deleted account. */
  actor(name) {
    if (typeof name !== "string") return name;
    if (!this.#actors.has(name)) {
      const login = name.replace(/\[bot\]$/, "");
      const actor = { type: login === name ? "User" : "Bot", login, databaseId: 1000 + this.#actors.size };
      actor.id = this.register(login === name ? "U" : "BOT", actor);
      this.#actors.set(name, actor);
    }
    return this.#actors.get(name);
  }

  register(prefix, node) {
    const id = `${prefix}_kwDO${Buffer.from(`node ${this.nodes.size}`).toString("base64url")}`;
    this.nodes.set(id, node);
    return id;
  }

  nextNumber() {
    this.#lastNumber += 7;
    return this.#lastNumber;
  }

  /** Whole seconds, never the same twice. What is built before the first request happened yesterday. */
  now() {
    this.#clock = Math.max(this.#clock + 1, this.requests.length > 0 ? Math.ceil(Date.now() / 1000) : 0);
    return new Date(this.#clock * 1000).toISOString().replace(".000", "");
  }

  followBranches() {
    for (const pull of this.repositories.flatMap(({ pulls }) => pulls)) pull.follow();
  }

  /** Listens, on the same port as before if it has been offline. */
  async online() {
    await once(this.#server.listen(this.port, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
  }

  /** Stops listening, so that connections are refused. */
  async offline() {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  /** Waits for the requests in hand, such as the last one of a process that was killed. */
  async settled() {
    await Promise.all(this.#answering);
  }

  /** Throws what a fault's callback or the stand-in itself threw, which a client would see only as a 500. */
  async stop() {
    await this.offline();
    this.logStorage.stop();
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 3 });
    if (this.#failures.length > 0) throw this.#failures[0];
  }

  async #serve(incoming, outgoing, route) {
    const body = await buffer(incoming).catch(() => null);
    if (body === null) return;
    const url = new URL(incoming.url, this.url);
    const request = { time: Date.now(), method: incoming.method, path: url.pathname };
    this.requests.push(request);
    const answer = await route(request, incoming.headers, body, url).catch((error) => {
      this.#failures.push(error);
      return text(500, `The stand-in failed: ${error.stack}\n`);
    });
    request.status = answer.status;
    if (answer === DROP) outgoing.destroy();
    else if (answer !== HANG) outgoing.writeHead(answer.status, answer.headers).end(answer.body);
  }

  async #route(request, headers, body, url) {
    if (request.method === "POST" && request.path === "/api/graphql")
      return answerApi(this, request, headers, body);
    if (REST_PATH.test(request.path)) return answerRest(this, request, headers, url);
    if (GIT_PATH.test(request.path)) return answerGit(this, request, headers, body, url);
    this.violations.push(`Nothing is served at ${request.method} ${request.path}`);
    return json(404, { message: "Not Found" });
  }
}

/** Starts a stand-in, which stops with the test `t` if one is given. */
export async function startGitHub(t, options) {
  const github = new GitHub(options);
  await github.online();
  cleanUpAfter(t, () => github.stop());
  return github;
}

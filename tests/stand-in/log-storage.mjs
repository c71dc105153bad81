// The other host, to which a request for a job's log is redirected. It must never see a token.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "./answers.mjs";
import { throughFaults } from "./faults.mjs";

const NO_BLOB = '<?xml version="1.0" encoding="utf-8"?><Error><Code>BlobNotFound</Code></Error>';

export class LogStorage {
  /** The secret part of every address, which a client must keep out of its logs and errors. */
  signature = "c2lnbmVkLWFkZHJlc3M5ZjNh";
  #jobs = new Map();
  #server;
  #listening;

  /** `serve(incoming, outgoing)` records a request, and has `answer` answer it. */
  constructor(github, serve) {
    this.github = github;
    this.#server = createServer(serve);
  }

  /** It listens only once a test needs it. */
  async addressOf(job) {
    this.#listening ??= once(this.#server.listen(0, "127.0.0.1"), "listening");
    await this.#listening;
    const path = `/logs/${job.number}.txt`;
    this.#jobs.set(path, job);
    return `http://127.0.0.1:${this.#server.address().port}${path}?sig=${this.signature}`;
  }

  answer(request, headers, url) {
    const { github } = this;
    Object.assign(request, { kind: "blob" });
    if (headers.authorization || JSON.stringify([headers, url]).includes(github.token)) {
      github.violations.push("The token was sent to the host that stores logs");
      return text(403, "AuthenticationFailed");
    }
    return throughFaults(github, request, () => {
      const job = this.#jobs.get(url.pathname);
      if (!job || url.searchParams.get("sig") !== this.signature) return text(403, "AuthenticationFailed");
      if (job.log === null || job.isUploading) return text(404, NO_BLOB);
      github.downloads.push(job.number);
      return text(200, job.log, { "content-length": Buffer.byteLength(job.log), connection: "close" });
    });
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}

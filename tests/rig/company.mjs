// A company's network on loopback: a stand-in behind a certificate of its own, and a proxy that wants a password.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { createServer as createSecureServer } from "node:tls";
import { cleanUpAfter } from "./clean-up.mjs";
import { findProgram } from "./programs.mjs";

export const PROXY_PASSWORD = "proxy-word-5e1b";

async function certificates(home) {
  const make = async (name, ...args) => {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`, "-subj", `/CN=${name}`];
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
    const { code, stderr } = await home.start(findProgram("openssl"), [
      "req",
      "-x509",
      ...key,
      ...files,
      ...args,
    ]).done;
    if (code !== 0) throw new Error(stderr);
  };
  await make("company");
  const leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"];
  await make("server", "-CA", "company.pem", "-CAkey", "company.key", ...leaf);
  return { key: readFileSync(home.path("server.key")), cert: readFileSync(home.path("server.pem")) };
}

async function listen(t, server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUpAfter(t, async () => {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), "close");
  });
  return server.address().port;
}

function join(socket, port) {
  const onward = connect(port, "127.0.0.1");
  for (const [from, to] of [
    [socket, onward],
    [onward, socket],
  ]) {
    from
      .on("error", () => to.destroy())
      .on("close", () => to.end())
      .pipe(to);
  }
}

/** Call it before the stand-in has repositories, since it changes `github.url`. */
export async function behindCompanyNetwork(t, home, github) {
  const secure = createSecureServer(await certificates(home), (socket) => join(socket, github.port));
  const port = await listen(t, secure);
  Object.defineProperty(github, "url", { value: `https://127.0.0.1:${port}` });

  /** The user agent of each request that the proxy let through. */
  const tunnels = [];
  const proxy = createServer((_, answer) => answer.writeHead(403).end()).on("connect", (request, socket) => {
    if (request.headers["proxy-authorization"] !== `Basic ${btoa(`me:${PROXY_PASSWORD}`)}`) {
      socket.end(
        'HTTP/1.1 407 Sign in\r\nProxy-Authenticate: Basic realm="a"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n',
      );
    } else if (request.url !== `127.0.0.1:${port}`) {
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    } else {
      tunnels.push(request.headers["user-agent"] ?? "");
      socket.write("HTTP/1.1 200 Connected\r\n\r\n");
      join(socket, port);
    }
  });
  const proxyUrl = `http://me:${PROXY_PASSWORD}@127.0.0.1:${await listen(t, proxy)}`;
  return { certificate: home.path("company.pem"), proxyUrl, tunnels };
}

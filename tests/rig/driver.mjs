// One WebKitWebDriver and its one session, spoken to in the W3C protocol.

import { once } from "node:events";
import { createServer } from "node:net";
import { findProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";

export const AUTOMATION = { TAURI_WEBVIEW_AUTOMATION: "true", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Driver {
  /** Starts `binary`, or with `target` attaches to the app that listens at that address. */
  static async start(home, { binary, args, env, target }) {
    const port = await freePort();
    const flags = [`--port=${port}`, "--host=127.0.0.1", ...(target ? [`--target=${target}`] : [])];
    const child = home.start(findProgram("WebKitWebDriver"), flags, { env: { ...AUTOMATION, ...env } });
    const driver = new Driver(child, `http://127.0.0.1:${port}`);
    await waitFor(() => driver.send("GET", "/status"), "WebKitWebDriver to start");
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const { sessionId } = await driver.send("POST", "/session", { capabilities }).catch((cause) => {
      throw new Error(`${binary} did not open a window: ${cause.message}\n${child.stderr}`, { cause });
    });
    driver.url += `/session/${sessionId}`;
    return driver;
  }

  constructor(child, url) {
    this.child = child;
    this.url = url;
  }

  async send(method, path, body) {
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(this.url + path, { method, body: body && JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message} (${method} ${path})`);
    return value;
  }

  /** The app is in the driver's process group, and ends with it. */
  async stop({ crash }) {
    // An app that has already gone cannot be asked to close.
    if (!crash) await this.send("DELETE", "").catch(() => {});
    await this.child.kill();
  }
}

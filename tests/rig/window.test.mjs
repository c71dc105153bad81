// The desktop rig itself, tried on WebKit's own browser so that a failure here is not the app's.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Desktop } from "./desktop.mjs";
import { makeHome, openWindow } from "./index.mjs";

const PAGE = `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<label>Reply <textarea>Draft</textarea></label>
<div role="textbox" aria-label="Code" contenteditable>old</div>
<section aria-label="First"><button>Send</button></section>
<section aria-label="Second"><button>Send</button></section>
<p hidden>Unseen</p>`;

function miniBrowser() {
  const paths = readdirSync("/usr/lib").map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`);
  return (
    paths.find(existsSync) ??
    assert.fail("This test needs MiniBrowser: sudo apt-get install webkit2gtk-driver")
  );
}

test("a window can be searched, clicked, typed in, pictured and restarted", async (t) => {
  const home = makeHome(t);
  const app = await openWindow(home, { binary: miniBrowser(), args: ["--automation"] });
  const load = () => app.driver.send("POST", "/url", { url: pathToFileURL(home.write("page.html", PAGE)) });
  await load();
  await app.execute(() => {
    window.seen = [];
    addEventListener("click", ({ target }) =>
      window.seen.push(target.parentElement.getAttribute("aria-label")),
    );
    addEventListener("keydown", ({ key, ctrlKey }) => window.seen.push(ctrlKey ? `^${key}` : key));
  });

  await app.click({ role: "button", name: /^se/i, within: { role: "region", name: "Second" } });
  await app.keys("j", "?", "Escape", "Control+z");
  const seen = await app.execute(() => window.seen.filter((key) => !/Control|Shift/.test(key)));
  assert.deepEqual(seen, ["Second", "j", "?", "Escape", "^z"]);
  assert.equal(await app.execute(() => document.hasFocus()), true);

  // The first press lands on the other button, as it does when the page moves after the driver has aimed.
  const sendIn = (name) => ({ role: "button", within: { role: "region", name } });
  const strays = Object.values(await app.find(sendIn("Second")));
  const send = app.driver.send.bind(app.driver);
  const mock = t.mock.method(app.driver, "send", (method, path, body) =>
    send(
      method,
      path.endsWith("/click") && strays.length > 0 ? `/element/${strays.pop()}/click` : path,
      body,
    ),
  );
  await app.execute(() => window.seen.splice(0));
  await app.click(sendIn("First"));
  assert.deepEqual(await app.execute(() => window.seen), ["First"]);

  // The button is disabled just for the first press.
  const first = await app.find(sendIn("First"));
  const disable = (isOn) =>
    app.execute((button, isOn) => button.toggleAttribute("disabled", isOn), first, isOn);
  let presses = 0;
  mock.mock.mockImplementation(async (method, path, body) => {
    if (!path.endsWith("/click") || presses++ > 0) return send(method, path, body);
    await disable(true);
    await send(method, path, body);
    await disable(false);
  });
  await app.click(first);
  assert.deepEqual(await app.execute(() => window.seen), ["First", "First"]);

  await app.type({ label: "Reply" }, ' two:\nA "b" (é) + {c}_');
  assert.equal(await app.text({ label: "Reply" }), 'Draft two:\nA "b" (é) + {c}_');
  await app.type({ role: "textbox", name: "Code" }, "new", { replace: true });
  assert.equal(await app.text({ role: "textbox", name: "Code" }), "new");

  assert.equal(await app.execute(async (a, b) => a + b, 1, 2), 3);
  await app.gone({ text: "Unseen" });
  await assert.rejects(
    app.click({ text: "Send" }, { timeout: 0 }),
    /2 elements match[\s\S]*The window shows/,
  );
  assert.equal((await app.screenshot()).readUInt32BE(16), 1440);

  assert.deepEqual(await app.execute(() => [outerWidth, outerHeight]), [1440, 900]);

  const { child } = app.driver;
  await app.restart();
  assert.equal(child.isRunning, false);
  await load();
  await app.shows("Reply");
  assert.equal(await app.text({ label: "Reply" }), "Draft");

  // The page's `fetch` stands for a slow core, and must be in place before the rig's first step.
  await load();
  const script = "window.fetch = () => new Promise((resolve) => setTimeout(resolve, 300, 'Loaded'))";
  await app.driver.send("POST", "/execute/sync", { script, args: [] });
  const reply = await app.find({ label: "Reply" });
  await app.execute((field) => void fetch().then((value) => Object.assign(field, { value })), reply);
  assert.equal(await app.text(reply), "Loaded");
  await app.execute((field) => void setTimeout(() => Object.assign(field, { value: "Later" }), 300), reply);
  await app.reads(reply, "Later");
  await assert.rejects(app.shows("Send", { within: reply, timeout: 0 }), /has "Later"/);
});

test("the keyring is absent until it is started, and can be locked", async (t) => {
  const desktop = await Desktop.start(makeHome(t), { keyring: "absent" });
  assert.equal(await desktop.keyringState(), "absent");
  await desktop.startKeyring();
  assert.equal(await desktop.secretCount(), 0);
  await desktop.lockKeyring();
  assert.equal(await desktop.keyringState(), "locked");
});

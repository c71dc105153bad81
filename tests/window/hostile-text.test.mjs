// A reviewer's text is data: the sanitiser removes what could run or load, and the CSP stops what it would miss.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { openItem } from "./scene.mjs";

test("scripts, handlers, javascript links and remote images do nothing", async (t) => {
  const requests = [];
  const server = createServer((request, response) => response.end(void requests.push(request.url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const markup = `<script>window.ran = "script"</script><script src="${url}/script"></script>
<img src="${url}/image" onerror="window.ran = 'error'"><svg onload="window.ran = 'svg'"></svg>
<details open ontoggle="window.ran = 'toggle'"><summary onclick="window.ran = 'click'">Unfold</summary></details>
<iframe src="${url}/frame"></iframe><link rel="stylesheet" href="${url}/style"><video poster="${url}/poster"></video>
<p style="background: url(${url}/background)"><a href="javascript:window.ran = 'href'">raw link</a></p>`;
  const { pull, home } = await scene(t, { title: `<img src="${url}/title">` });
  const body = `Look at this.\n\n${markup}\n\n[Markdown link](javascript:window.ran='markdown') ![chart](${url}/chart)`;
  pull.thread({ path: "cart.txt", line: 2, body });

  const window = await openWindow(home);
  await openItem(window, /Look at this/);
  for (const text of ["Unfold", "raw link", /Markdown link/])
    await window.click({ text, within: { role: "article" } });
  const found = await window.execute(() => {
    const all = [...document.querySelectorAll(".prose *")];
    const isLive = (element) =>
      element.matches("script, img, svg, iframe, link, video, [style], [href^='javascript']") ||
      element.getAttributeNames().some((name) => name.startsWith("on"));
    return { elements: all.length, live: all.filter(isLive).map((element) => element.outerHTML) };
  });
  assert.ok(found.elements > 0);
  assert.deepEqual(found.live, []);

  // The same markup, put into the page unsanitised, meets the CSP.
  await window.execute((html) => {
    window.refused = [];
    document.addEventListener("securitypolicyviolation", (event) =>
      window.refused.push(event.effectiveDirective),
    );
    document.body.append(document.createRange().createContextualFragment(html));
  }, markup);
  await window.waitFor(async () => {
    const refused = await window.execute(() => window.refused.join());
    return refused.includes("script-src") && refused.includes("img-src");
  }, "the CSP to refuse scripts and images");
  assert.equal(await window.execute(() => window.ran ?? null), null);
  assert.deepEqual(requests, []);
});

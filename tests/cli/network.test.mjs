// The API and git take the same proxy, and trust the same company certificate.

import assert from "node:assert/strict";
import { behindCompanyNetwork, PROXY_PASSWORD } from "../rig/company.mjs";
import { makeHome } from "../rig/index.mjs";
import { assertFixed, COMMITS, driver, scene, strictGitHub, test, topic } from "./scene.mjs";

async function company(t) {
  const github = await strictGitHub(t);
  const home = makeHome(t);
  const network = await behindCompanyNetwork(t, home, github);
  Object.assign(home.env, { REDRESS_HOST: github.url, REDRESS_TOKEN: github.token });
  const pull = github.repository("acme/app").pull({ commits: COMMITS });
  return { github, home, pull, ...network, ...driver(home, pull) };
}

topic("a company's network", () => {
  test("a round goes through the proxy, with the company's certificate", async (t) => {
    const { home, pull, certificate, proxyUrl, tunnels, implement, publish } = await company(t);
    Object.assign(home.env, { HTTPS_PROXY: proxyUrl, SSL_CERT_FILE: certificate });
    const thread = await implement("cart.txt", 2, "basket 2");
    await publish();
    assertFixed(pull, thread);
    const byGit = tunnels.map((agent) => agent.startsWith("git/"));
    assert.deepEqual(new Set(byGit), new Set([true, false]));
  });

  test("NO_PROXY sends both past the proxy, and a certificate saved on Windows reads", async (t) => {
    const { home, proxyUrl, tunnels, implement, preview } = await company(t);
    const saved = home.write("saved.pem", home.read("company.pem").replaceAll("\n", "\r\n"));
    Object.assign(home.env, {
      https_proxy: proxyUrl,
      NO_PROXY: "a.example, 127.0.0.1",
      SSL_CERT_FILE: saved,
    });
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await preview()).commits.length, 1);
    assert.deepEqual(tunnels, []);
  });

  test("an unknown certificate and a wrong proxy password are named, and no token is sent", async (t) => {
    const { github, home, certificate, proxyUrl } = await company(t);
    assert.match((await home.json(["sync"], { code: 1 })).problems[0].next_step, /SSL_CERT_FILE/);
    const env = { SSL_CERT_FILE: certificate, HTTPS_PROXY: proxyUrl.replace(PROXY_PASSWORD, "not-the-word") };
    const answer = await home.json(["sync"], { code: 1, env });
    assert.match(answer.error, /proxy/);
    assert.doesNotMatch(JSON.stringify(answer), /not-the-word/);
    assert.deepEqual(github.requests, []);
  });

  test("the doctor tries both ways, and shows neither the token nor the proxy's password", async (t) => {
    const { github, home, certificate, proxyUrl, sync } = await company(t);
    Object.assign(home.env, { HTTPS_PROXY: proxyUrl, SSL_CERT_FILE: certificate });
    await sync();
    const answer = await home.json(["doctor"]);
    assert.match(answer.report, /ok +Git to 127.*can read acme\/app/);
    assert.match(answer.report, /ok +Proxy: Requests go through 127\.0\.0\.1:\d+\./);
    await home.git(["config", "--global", "http.proxy", proxyUrl.replace("me:", "other:")]);
    const failing = await home.run(["doctor"]);
    assert.match(failing.stdout, /FAILED +Git to 127/);
    const printed = JSON.stringify([answer, failing]);
    for (const secret of [github.token, PROXY_PASSWORD]) assert.ok(!printed.includes(secret), printed);
  });

  test("plain http never goes through a proxy, which could read the token", async (t) => {
    const { home, implement, preview } = await scene(t);
    const { proxyUrl } = await behindCompanyNetwork(t, home, await strictGitHub(t));
    Object.assign(home.env, { http_proxy: proxyUrl, ALL_PROXY: proxyUrl });
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await preview()).commits.length, 1);
  });
});

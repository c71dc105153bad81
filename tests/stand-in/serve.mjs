// Runs the stand-in until it is interrupted: node tests/stand-in/serve.mjs [--corpus FILE] [--port N]

import { parseArgs } from "node:util";
import { loadCorpus } from "./corpus.mjs";
import { startGitHub, suggestion } from "./index.mjs";

function addExample(github) {
  const files = { "src/greet.js": 'export function greet(name) {\n  return "Helo, " + name;\n}\n' };
  const pull = github
    .repository("acme/app")
    .pull({ title: "Greet by name", commits: [{ message: "Add greet", files }] });
  pull.thread({
    path: "src/greet.js",
    line: 2,
    body: `A typo.\n\n${suggestion('  return "Hello, " + name;')}`,
  });
  pull.thread({ path: "src/greet.js", line: 1, author: "reviewer-b", body: "What if the name is empty?" });
  pull.comment({ body: "Please mention this in the README." });
}

let github;
try {
  const { values } = parseArgs({ options: { corpus: { type: "string" }, port: { type: "string" } } });
  github = await startGitHub(null, { port: Number(values.port ?? 0) });
  if (values.corpus) {
    const loaded = loadCorpus(github, values.corpus);
    console.error(
      `Loaded ${loaded.length} records onto ${new Set(loaded.map(({ pull }) => pull)).size} pull requests.`,
    );
  } else {
    addExample(github);
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => github.stop());
  console.log(`REDRESS_HOST=${github.url}\nREDRESS_TOKEN=${github.token}`);
} catch (error) {
  console.error(`${error.message}\nUsage: node tests/stand-in/serve.mjs [--corpus FILE] [--port N]`);
  await github?.stop();
  process.exitCode = 1;
}

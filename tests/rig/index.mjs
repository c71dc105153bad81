// Everything that a test needs, from one import. tests/README.md describes it.

export { scriptAgent } from "../agent/index.mjs";
export { loadCorpus } from "../stand-in/corpus.mjs";
export { startGitHub, suggestion } from "../stand-in/index.mjs";
export { makeHome } from "./home.mjs";
export { waitFor } from "./wait.mjs";
export { openWindow } from "./window.mjs";

// Loads a JSON-lines file of review feedback onto pull requests, with files rebuilt from the diff hunks.

import { readFileSync } from "node:fs";
import { parseHunks } from "./hunks.mjs";

const RECORDS_A_PULL = 20;
const REPOSITORIES = ["corpus/first", "corpus/second", "corpus/third"];
const KINDS = ["thread", "review", "conversation"];

function readRecords(file) {
  const lines = readFileSync(file, "utf8")
    .replace(/^\uFEFF/, "")
    .split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      const record = JSON.parse(line);
      if (!KINDS.includes(record.kind)) throw new Error(`"kind" must be one of ${KINDS.join(", ")}`);
      if (typeof record.body !== "string") throw new Error('"body" must be text');
      return [record];
    } catch (error) {
      throw new Error(`${file}, line ${index + 1}: ${error.message}`);
    }
  });
}

/** The author as GraphQL names it. Records hold REST's spellings too. */
function authorOf({ bot, login = "reviewer-a" }) {
  if (login === null || (bot ?? "human") === "human") return login;
  return `${login === "Copilot" ? "copilot-pull-request-reviewer" : login.replace(/\[bot\]$/, "")}[bot]`;
}

const pathOf = (record) => record.path || "README.md";

/** One side of a file: the hunk's rows at their own numbers, and filler for the lines that it does not show. */
function rebuild(rows, side, atLeast) {
  const known = new Map(rows.filter((row) => row[side]).map((row) => [row[side], row.text.slice(1)]));
  const length = Math.max(atLeast, [...known.keys()].at(-1) ?? 0);
  return Array.from({ length }, (_, index) => `${known.get(index + 1) ?? `// line ${index + 1}`}\n`).join("");
}

/** The thread's options, and its file before and after the pull request. */
function placeOf(record) {
  const rows = parseHunks(record.diff_hunk ?? "").flatMap((hunk) => hunk.rows);
  const last = rows.findLast((row) => row.LEFT || row.RIGHT);
  const side = record.side ?? (last && !last.RIGHT ? "LEFT" : "RIGHT");
  // The hunk shows the file as it was when the comment was written, so the original numbers are the ones that fit.
  const line = record.original_line ?? record.line ?? last?.[side] ?? null;
  const startLine = (record.original_line ? record.original_start_line : record.start_line) ?? null;
  const outdated = record.line == null && record.original_line != null;
  return {
    thread: {
      path: pathOf(record),
      line,
      startLine,
      side,
      outdated,
      diffHunk: record.diff_hunk ?? undefined,
    },
    before: rebuild(rows, "LEFT", side === "LEFT" ? (line ?? 0) : 0),
    after: rebuild(rows, "RIGHT", side === "RIGHT" ? (line ?? 1) : 0),
  };
}

/** Two threads on one path come from different versions of it, so they go to different pull requests. */
function intoGroups(records) {
  const groups = [];
  for (const record of records) {
    const clashes = (other) =>
      record.kind === "thread" && other.kind === "thread" && pathOf(other) === pathOf(record);
    const group = groups.find((each) => each.length < RECORDS_A_PULL && !each.some(clashes));
    if (group) group.push(record);
    else groups.push([record]);
  }
  return groups;
}

function post(pull, record, place) {
  const comment = { author: authorOf(record), body: record.body };
  if (record.kind === "review") return pull.review(comment);
  if (record.kind === "conversation") return pull.comment(comment);
  if (!record.reply) return pull.thread({ ...place.thread, ...comment }).comments[0];
  const opening = { author: comment.author, body: "The comment that opened this thread was not recorded." };
  return pull.thread({ ...place.thread, ...opening }).reply(comment);
}

/** Returns `{ record, pull, comment }` for every record. `comment.itemId` is its id in Redress. */
export function loadCorpus(github, file) {
  return intoGroups(readRecords(file)).flatMap((records, index) => {
    const name = REPOSITORIES[index % REPOSITORIES.length];
    const repository = github.find(name) ?? github.repository(name);
    const places = records.map((record) => (record.kind === "thread" ? placeOf(record) : null));
    const files = (version) =>
      Object.fromEntries(places.filter(Boolean).map((place) => [place.thread.path, place[version] || null]));

    const base = `base-${index + 1}`;
    repository.commit(base, { message: "Add the files as they were", files: files("before") });
    const title = `Recorded feedback, part ${index + 1}`;
    const pull = repository.pull({
      title,
      base,
      commits: [{ message: "Change the files", files: files("after") }],
    });
    return records.map((record, at) => ({ record, pull, comment: post(pull, record, places[at]) }));
  });
}

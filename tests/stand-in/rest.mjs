// The REST routes below /api/v3: the runs, jobs and logs of Actions, re-runs, and a commit's files.

import { json, text } from "./answers.mjs";
import { throughFaults } from "./faults.mjs";

export const REST_PATH = /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/(.+)$/;

const NOT_FOUND = json(404, { message: "Not Found" });
const FORBIDDEN = json(403, { message: "Resource not accessible by personal access token" });

const status = (hasEnded) => (hasEnded ? "completed" : "in_progress");

const shownRun = (run) => ({
  id: run.id,
  name: run.workflow,
  path: `.github/workflows/${run.file}`,
  event: run.event,
  head_sha: run.commit,
  run_attempt: run.attempt,
  status: status(run.hasEnded),
});

const shownJob = (job) => ({
  id: job.number,
  run_id: job.run.id,
  run_attempt: job.attempt,
  name: job.name,
  status: status(job.state !== "PENDING" && !job.isUploading),
  conclusion: job.state === "PENDING" ? null : job.state.toLowerCase(),
  started_at: job.startedAt,
  completed_at: job.completedAt,
  html_url: job.url,
});

function page({ github, query }, name, all) {
  const size = Math.min(Number(query.get("per_page") ?? 30), 100, github.options.pageSize);
  const start = (Number(query.get("page") ?? 1) - 1) * size;
  return json(200, { total_count: all.length, [name]: all.slice(start, start + size) });
}

const withRun = (answer) => (call, id) => {
  const run = call.repository.runs.find((run) => run.id === Number(id));
  return run ? answer(call, run) : NOT_FOUND;
};

const withJob = (answer) => (call, id) => {
  const job = call.repository.checks.find(({ run, number }) => run && number === Number(id));
  return job ? answer(call, job) : NOT_FOUND;
};

function rerun({ github, repository }, run, job) {
  if (repository.refusesReruns) return FORBIDDEN;
  if (!repository.canPush) return json(403, { message: "Must have admin rights to Repository." });
  if (!run.hasEnded) return json(403, { message: "This workflow is already running" });
  run.rerun(job && [job]);
  github.reruns.push({ run: run.id, job: job?.number ?? null });
  return json(201, {});
}

async function log({ github }, job) {
  if (job.isExpired) return json(410, { message: "Server Error", status: "410" });
  return text(302, "", { location: await github.logStorage.addressOf(job) });
}

/** The commit that a hash or a ref names, or null. */
function resolve({ repository, github }, revision) {
  const number = /^refs\/pull\/(\d+)\/merge$/.exec(revision)?.[1];
  if (number) return repository.pulls.find((pull) => pull.number === Number(number))?.mergeCommit() ?? null;
  if (!/^[0-9a-f]{7,40}$/.test(revision))
    github.violations.push(`The stand-in does not model the ref ${revision}`);
  const [oid, type] = repository.git.bytes(["cat-file", "--batch-check"], revision).toString().split(" ");
  return type === "commit" ? oid : null;
}

function tree(call, revision) {
  const oid = resolve(call, revision);
  if (!oid) return NOT_FOUND;
  const paths = call.repository.git.run("ls-tree", "-rz", "--name-only", oid).split("\0").filter(Boolean);
  const truncated = call.repository.isHuge === true;
  return json(200, {
    tree: paths.slice(truncated ? -1 : 0).map((path) => ({ path, type: "blob" })),
    truncated,
  });
}

function contents(call, path) {
  const oid = resolve(call, call.query.get("ref"));
  const file = oid && call.repository.git.file(oid, decodeURIComponent(path));
  if (!call.headers.accept?.includes(".raw")) call.github.violations.push("Only raw contents are modelled");
  return file ? text(200, file.content) : NOT_FOUND;
}

function runs(call) {
  const found = call.repository.runs.filter(({ commit }) => commit === call.query.get("head_sha"));
  return page(call, "workflow_runs", found.map(shownRun).reverse());
}

const jobs = (call, run) =>
  page(call, "jobs", (call.query.get("filter") === "all" ? run.allJobs : run.jobs).map(shownJob));

/** The name that a fault goes by, the method and path, and the answer. */
export const ROUTES = [
  ["runs", /^GET actions\/runs$/, runs],
  ["run", /^GET actions\/runs\/(\d+)$/, withRun((_, run) => json(200, shownRun(run)))],
  ["jobs", /^GET actions\/runs\/(\d+)\/jobs$/, withRun(jobs)],
  ["job", /^GET actions\/jobs\/(\d+)$/, withJob((_, job) => json(200, shownJob(job)))],
  ["log", /^GET actions\/jobs\/(\d+)\/logs$/, withJob(log)],
  ["rerun", /^POST actions\/runs\/(\d+)\/rerun-failed-jobs$/, withRun(rerun)],
  ["rerun", /^POST actions\/jobs\/(\d+)\/rerun$/, withJob((call, job) => rerun(call, job.run, job))],
  ["tree", /^GET git\/trees\/(\w+)$/, tree],
  ["contents", /^GET contents\/(.+)$/, contents],
];

export function answerRest(github, request, headers, url) {
  const [, name, path] = REST_PATH.exec(request.path);
  const line = `${request.method} ${path}`;
  const [operation, pattern, answer] = ROUTES.find(([, pattern]) => pattern.test(line)) ?? [];
  Object.assign(request, { kind: "rest", operation });
  if (!answer || !headers["user-agent"]) {
    github.violations.push(answer ? `${line} has no User-Agent` : `Nothing is served at ${line}`);
    return answer ? FORBIDDEN : NOT_FOUND;
  }
  if (/^(?:bearer|token) (.+)$/i.exec(headers.authorization ?? "")?.[1] !== github.token)
    return json(401, { message: "Bad credentials" });
  const repository = github.find(name);
  return throughFaults(github, request, () => {
    if (!repository) return NOT_FOUND;
    if (repository.hidesActions && path.startsWith("actions/")) return FORBIDDEN;
    return answer({ github, repository, headers, query: url.searchParams }, pattern.exec(line)[1]);
  });
}

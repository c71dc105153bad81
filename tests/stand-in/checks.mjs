// Check runs, commit statuses and the runs of Actions, and how the GraphQL API tells of them.

import { connection, own, taking } from "./fields.mjs";
import { forbidden } from "./refusal.mjs";

const FAILED = ["FAILURE", "TIMED_OUT", "CANCELLED"];

class Check {
  isExpired = false;
  /** The check has its result, but Actions still calls the job unfinished and has no log of it. */
  isUploading = false;
  /** A later attempt of its run has repeated it. */
  isRepeated = false;

  constructor(repository, commit, run, options) {
    const { github } = repository;
    const { name, state = "SUCCESS", required = false, isStatus = false, app = "GitHub Actions" } = options;
    Object.assign(this, { repository, commit, run, name, required, app });
    this.type = isStatus ? "StatusContext" : "CheckRun";
    this.id = github.register(isStatus ? "SC" : "CR", this);
    this.number = github.nextNumber();
    this.attempt = run?.attempt;
    this.url = run ? `${run.url}/job/${this.number}` : (options.url ?? null);
    this.startedAt = github.now();
    this.finish(state, options);
    repository.checks.push(this);
  }

  finish(state, { log = null, title = null, summary = null, annotations = [] } = {}) {
    Object.assign(this, { state, log, title, summary, annotations });
    this.completedAt = state === "PENDING" ? null : this.repository.github.now();
    return this;
  }
}

class Run {
  attempt = 1;

  constructor(repository, commit, workflow, file, event) {
    Object.assign(this, { repository, commit, workflow, file, event, id: repository.github.nextNumber() });
    repository.runs.push(this);
  }

  get url() {
    return `${this.repository.url}/actions/runs/${this.id}`;
  }

  get allJobs() {
    return this.repository.checks.filter(({ run }) => run === this);
  }

  get jobs() {
    return this.allJobs.filter(({ isRepeated }) => !isRepeated);
  }

  get hasEnded() {
    return this.jobs.every(({ state }) => state !== "PENDING");
  }

  job(name) {
    return this.jobs.find((job) => job.name === name);
  }

  rerun(jobs = this.jobs.filter(({ state }) => FAILED.includes(state))) {
    this.attempt += 1;
    for (const job of jobs) {
      job.isRepeated = true;
      new Check(this.repository, this.commit, this, { ...job, state: "PENDING", log: null, annotations: [] });
    }
  }
}

/** A job joins the newest run of its workflow and event, unless that has a job of its name already. */
export function addCheck(repository, commit, options) {
  const { workflow = "CI", file = `${workflow.toLowerCase()}.yml`, event, name, isStatus, app } = options;
  if (isStatus || app) return new Check(repository, commit, null, options);
  const newest = repository.runs.findLast(
    (run) => run.commit === commit && run.file === file && run.event === event,
  );
  const run = newest && !newest.job(name) ? newest : new Run(repository, commit, workflow, file, event);
  return new Check(repository, commit, run, options);
}

/** A failed job's log, as Actions writes it around a command's output. */
export function jobLog({ run, output, checkout }) {
  const step = (command, lines) => [
    `##[group]Run ${command}`,
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...lines,
  ];
  const lines = [
    ...(checkout ? step("actions/checkout@v4", [checkout]) : []),
    ...step(run, output.trimEnd().split("\n")),
    "##[error]Process completed with exit code 1.",
    "Cleaning up orphan processes",
  ];
  return `\uFEFF${lines.map((line) => `2026-04-22T16:09:37.3317193Z ${line}\n`).join("")}`;
}

/** Superseded runs stay in it, and count towards its state. */
export function statusCheckRollup({ repository, oid }) {
  const all = repository.checks.filter(({ commit, isRepeated }) => commit === oid && !isRepeated);
  const isReplaced = (status, index) =>
    all.slice(index + 1).some(({ type, name }) => type === status.type && name === status.name);
  const checks = all.filter((check, index) => check.type === "CheckRun" || !isReplaced(check, index));
  if (checks.length === 0) return null;
  const has = (states) => checks.some(({ state }) => states.includes(state));
  const state = has(FAILED) ? "FAILURE" : has(["PENDING"]) ? "PENDING" : "SUCCESS";
  return { id: `SCR_${oid}`, repository, checks, state };
}

function countsByState(checks, wanted) {
  const states = checks.filter(({ type }) => type === wanted).map(({ state }) => state);
  return [...new Set(states)]
    .sort()
    .map((state) => ({ state, count: states.filter((it) => it === state).length }));
}

const contexts = connection(({ repository, checks }) =>
  checks.map((check) => (repository.hidesChecks && check.type === "CheckRun" ? forbidden() : check)),
);
const isRequired = taking(["pullRequestId"], ({ required }) => required);
const status = (hasEnded) => (hasEnded ? "COMPLETED" : "IN_PROGRESS");

export const checkTypes = {
  StatusCheckRollup: {
    ...own("state"),
    contexts: (rollup, ...rest) => ({
      ...contexts(rollup, ...rest),
      checkRunCountsByState: countsByState(rollup.checks, "CheckRun"),
      statusContextCountsByState: countsByState(rollup.checks, "StatusContext"),
    }),
  },
  CheckRunStateCount: own("state", "count"),
  StatusContextStateCount: own("state", "count"),
  CheckRun: {
    ...own("id", "name", "startedAt", "completedAt", "title", "summary"),
    isRequired,
    status: ({ state }) => status(state !== "PENDING"),
    conclusion: ({ state }) => (state === "PENDING" ? null : state),
    detailsUrl: ({ url }) => url,
    checkSuite: (check) => check,
    annotations: connection(({ annotations }) => annotations),
  },
  CheckSuite: {
    status: ({ run, state }) => status(run ? run.hasEnded : state !== "PENDING"),
    app: ({ app }) => ({ name: app }),
    workflowRun: ({ run }) => run,
  },
  App: own("name"),
  WorkflowRun: {
    ...own("event"),
    workflow: ({ workflow, file, repository }) => ({
      name: workflow,
      resourcePath: `${new URL(repository.url).pathname}/actions/workflows/${file}`,
    }),
  },
  Workflow: own("name", "resourcePath"),
  CheckAnnotation: {
    ...own("title", "message"),
    path: ({ path = ".github" }) => path,
    annotationLevel: ({ level = "FAILURE" }) => level,
    location: ({ line = 1 }) => ({ start: { line } }),
  },
  CheckAnnotationSpan: own("start"),
  CheckAnnotationPosition: own("line"),
  StatusContext: {
    ...own("id", "state"),
    isRequired,
    context: ({ name }) => name,
    description: ({ summary }) => summary,
    targetUrl: ({ url }) => url,
    createdAt: ({ startedAt }) => startedAt,
  },
};

// Faults that a test plants: which requests they meet, and what each does to one.

import { DROP, errorPage, HANG, json, text } from "./answers.mjs";
import { secondaryLimit } from "./budget.mjs";
import { forbidden } from "./refusal.mjs";

const isRest = ({ kind }) => kind === "rest" || kind === "blob";
const storedThen = (answer) => async (call) => answer(await call.perform());

/** Each kind gets `{ github, request, fault, perform }`. Nothing is stored unless it calls `perform`. */
const KINDS = {
  none: ({ perform }) => perform(),
  refused: () => DROP,
  hang: () => HANG,
  "html-5xx": ({ fault }) => errorPage(fault.status ?? 503),
  "empty-200": () => text(200, ""),
  "stored-then-502": storedThen(() => errorPage(502)),
  "stored-then-dropped": storedThen(() => DROP),
  "stored-then-hang": storedThen(() => HANG),
  "stored-then-cut": storedThen((answer) => ({
    ...answer,
    body: answer.body.slice(0, answer.body.length / 2),
  })),
  timeout: ({ github, request, fault }) => {
    request.penalty = fault.penalty ?? 100;
    github.budget.spend(request.penalty);
    return errorPage(504);
  },
  "primary-limit": ({ github, request, fault }) =>
    request.service || isRest(request) ? text(429, "Too many requests\n") : github.budget.spent(fault),
  "secondary-limit": ({ request, fault }) =>
    secondaryLimit(request.service ? { ...fault, status: 429 } : fault),
  forbidden: ({ request, fault }) => {
    if (request.service) return text(403, `${fault.message ?? "Write access to repository not granted."}\n`);
    const { type, message, details } = forbidden(fault.message);
    if (isRest(request)) return json(403, { message });
    const [field] = request.fields;
    return json(200, {
      data: { [field]: null },
      errors: [{ type, path: [field], extensions: details, message }],
    });
  },
  "pre-receive": ({ request, fault, perform }) => {
    if (request.kind !== "push") throw new Error('A "pre-receive" fault needs `on: "push"`');
    return perform({ refusal: fault.message ?? "error: GH006: Protected branch update failed." });
  },
};

export class Fault {
  /** How often it has struck. Assert on it, so that a fault that met nothing cannot pass unseen. */
  hits = 0;
  #seen = 0;

  constructor({ kind = "none", skip = 0, times = 1, ...rest }) {
    if (!KINDS[kind])
      throw new Error(`No fault is called "${kind}". Choose from ${Object.keys(KINDS).join(", ")}`);
    if (!rest.on) throw new Error("A fault needs `on`, to say which requests it meets");
    Object.assign(this, { kind, skip, times }, rest);
  }

  clear() {
    this.times = 0;
  }

  /** Counts the request, and says whether its turn has come. */
  isDue(request) {
    const names = [
      request.service ? "git" : isRest(request) ? request.kind : "graphql",
      request.kind,
      request.operation,
      ...(request.fields ?? []),
    ];
    const named =
      typeof this.on === "function" ? this.on(request) : [this.on].flat().some((on) => names.includes(on));
    if (!named || (this.overNodes !== undefined && !(request.nodes > this.overNodes))) return false;
    this.#seen += 1;
    return this.#seen > this.skip && this.hits < this.times;
  }
}

/** Answers a valid, signed-in request through the first fault that is due, if any. */
export async function throughFaults(github, request, perform) {
  const [fault] = github.faults.filter((each) => each.isDue(request));
  if (!fault) return perform();
  fault.hits += 1;
  request.fault = fault.kind;
  await fault.before?.(request);
  const answer = await KINDS[fault.kind]({ github, request, fault, perform });
  await fault.after?.(request);
  return answer;
}

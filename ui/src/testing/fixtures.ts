// Builds the core's answers for tests. Each takes the fields that differ from an ordinary one.

export const keyOf = (number, repo = "acme/app") => `github.com/${repo}#${number}`;

export const problem = (code, cause = "It failed.") => ({ code, cause, next_step: "Retry.", retry_at: null });

export const row = (id, fields = {}) => ({
  id,
  earlier_ids: [],
  request: `request of ${id}`,
  rank: 0,
  view: "waiting",
  kind: "review-comment",
  title: `Title of ${id}`,
  author: { login: "reviewer-a", is_bot: false },
  path: null,
  line: null,
  severity: null,
  advice: null,
  proposal: null,
  analysing: null,
  decision: null,
  outcome: fields.decision ?? null,
  in_round: false,
  fix: null,
  has_fix: false,
  set_aside: null,
  lead: null,
  duplicates: [],
  disagrees_with: [],
  is_broken: false,
  check: null,
  ...fields,
});

export const pull = (number, items, fields = {}) => ({
  key: keyOf(number),
  repo: "acme/app",
  number,
  title: `Pull request ${number}`,
  state: "open",
  activity: null,
  has_round: false,
  items,
  news: [],
  standing: null,
  ...fields,
});

export const itemView = (ownRow, fields = {}) => ({
  row: ownRow,
  comments: [],
  analysis: null,
  drafts: { implement: "", decline: "", defer: "" },
  is_typed: { implement: false, decline: false, defer: false },
  route: "thread",
  until: null,
  follow_up: false,
  agent: null,
  ...fields,
});

export const roundView = (fields = {}) => ({
  pull: keyOf(1),
  head: "head-1",
  fingerprint: "plan-1",
  entries: [{ id: "a", decision: "decline", outcome: "decline", title: "Title of a", route: "thread" }],
  left_out: [],
  overtaken: [],
  restacks: [],
  counts: { items: 1, commits: 0, issues: 0, replies: 1, resolves: 0, review_requests: 0 },
  is_rewrite: false,
  moved_from: null,
  ...fields,
});

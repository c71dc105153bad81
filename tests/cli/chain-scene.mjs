// What the tests of stacked pull requests share: a chain of three, and ways to land its bottom on the website.

import assert from "node:assert/strict";
import { COMMITS, driver, lines, scene, subjects } from "./scene.mjs";

const FIXUP = { message: "fixup! Add the cart", files: { "cart.txt": lines("cart", { 2: "basket 2" }) } };
export const COUPONS = [
  { message: "Add coupons", files: { "coupons.txt": lines("coupon") } },
  { message: "Take coupons at the till", files: { "till.txt": lines("till", { 5: "coupon" }) } },
];
const GIFTS = [{ message: "Add gifts", files: { "gifts.txt": lines("gift") } }];

/** The bottom one has a fixup to fold. `middle` holds options for the one above it. */
export async function chain(t, { middle, ...options } = {}) {
  const found = await scene(t, { commits: [...COMMITS, FIXUP], ...options });
  const { repository, pull, home } = found;
  const child = repository.pull({ base: pull.branch, commits: COUPONS, ...middle });
  const top = repository.pull({ base: child.branch, commits: GIFTS });
  const status = async ({ number }) =>
    (await home.json(["status"])).pulls.find((row) => row.number === number);
  return { ...found, child, top, status, onChild: driver(home, child) };
}

/** As the website does it. The branch stays, and so does the base of whatever is stacked on it. */
export function squash(pull) {
  const { git } = pull.repository;
  const identity = ["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"];
  const tree = git.mergedTree(pull.base, pull.head);
  pull.mergeAs(git.run(...identity, "commit-tree", tree, "-p", pull.base, "-m", pull.title).trim());
}

/** It holds only these commits, directly on the tip of its base. */
export function assertOnBase(pull, commits) {
  assert.deepEqual(
    subjects(pull),
    commits.map(({ message }) => message),
  );
  assert.deepEqual(pull.log()[0].parents, [pull.repository.tip(pull.baseBranch)]);
}

export function assertStacked({ child, top }) {
  assertOnBase(child, COUPONS);
  assertOnBase(top, GIFTS);
}

export const pushed = (github) =>
  github.pushes.filter(({ accepted }) => accepted).map(({ ref }) => ref.replace("refs/heads/", ""));

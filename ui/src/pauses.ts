// Finds the moments for work that can wait: after a frame, between bursts of keys, and after a scroll.

/** Keys that follow each other sooner than this are one burst, in milliseconds. */
export const KEY_PAUSE = 300;

let lastKeyAt = -Infinity;
let isInBurst = false;
window.addEventListener(
  "keydown",
  () => {
    isInBurst = performance.now() < lastKeyAt + KEY_PAUSE;
    lastKeyAt = performance.now();
  },
  true,
);

let lastJumpAt = -Infinity;
/** Where each element is scrolled to, and where it was at a time less than `KEY_PAUSE` before that. */
const scrolls = new WeakMap<Element, { top: number; from: number; since: number }>();
window.addEventListener(
  "scroll",
  ({ target }) => {
    if (!(target instanceof Element)) return;
    const [now, top] = [performance.now(), target.scrollTop];
    const last = scrolls.get(target) ?? { top: 0, from: 0, since: now };
    const { from, since } = now - last.since < KEY_PAUSE ? last : { from: last.top, since: now };
    const isJump = Math.abs(top - from) > target.clientHeight;
    if (isJump) lastJumpAt = now;
    scrolls.set(target, isJump ? { top, from: top, since: now } : { top, from, since });
  },
  true,
);

const untilPause = (): number => lastKeyAt + KEY_PAUSE - performance.now();
const untilRest = (): number => lastJumpAt + KEY_PAUSE - performance.now();

export const sleep = (millis: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, millis));

export function afterPaint(): Promise<void> {
  // A hidden window paints nothing.
  if (document.hidden) return Promise.resolve();
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** A single key is no burst, so it is not waited for. */
export async function afterBurst(): Promise<void> {
  while (isInBurst && untilPause() > 0) await sleep(untilPause());
}

/** Whether something moves by more than its height within `KEY_PAUSE`, which is too fast to read. */
export const isJumping = (): boolean => untilRest() > 0;

export async function afterJumps(): Promise<void> {
  while (isJumping()) await sleep(untilRest());
}

/** If the keys go on for `longest` milliseconds, it ends just after one of them, when the next is furthest away. */
export async function afterKeys(longest: number): Promise<void> {
  const deadline = performance.now() + longest;
  while (untilPause() > 0 && lastKeyAt < deadline) await sleep(20);
}

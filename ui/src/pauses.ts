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
const scrolledTo = new WeakMap<Element, number>();
window.addEventListener(
  "scroll",
  ({ target }) => {
    if (!(target instanceof Element)) return;
    const distance = Math.abs(target.scrollTop - (scrolledTo.get(target) ?? 0));
    if (distance > target.clientHeight) lastJumpAt = performance.now();
    scrolledTo.set(target, target.scrollTop);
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

/** Whether something is being scrolled by more than its height at a time, as when its scroll bar is dragged. */
export const isJumping = (): boolean => untilRest() > 0;

export async function afterJumps(): Promise<void> {
  while (isJumping()) await sleep(untilRest());
}

/** If the keys go on for `longest` milliseconds, it ends just after one of them, when the next is furthest away. */
export async function afterKeys(longest: number): Promise<void> {
  const deadline = performance.now() + longest;
  while (untilPause() > 0 && lastKeyAt < deadline) await sleep(20);
}

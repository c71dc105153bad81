import { beforeEach, expect, test, vi } from "vitest";

let pauses: typeof import("./pauses");

// The module remembers the last key, and each test has a clock of its own.
beforeEach(async () => {
  vi.resetModules();
  pauses = await import("./pauses");
});

async function press(times: number): Promise<void> {
  for (let key = 0; key < times; key++) {
    await vi.advanceTimersByTimeAsync(200);
    window.dispatchEvent(new KeyboardEvent("keydown"));
  }
}

async function hasEnded(done: ReturnType<typeof vi.fn>, after: number): Promise<boolean> {
  await vi.advanceTimersByTimeAsync(after);
  return done.mock.calls.length > 0;
}

test("a single key is not waited for, and a burst is until it ends", async () => {
  const [single, burst] = [vi.fn(), vi.fn()];
  await press(1);
  void pauses.afterBurst().then(single);
  expect(await hasEnded(single, 0)).toBe(true);
  await press(1);
  void pauses.afterBurst().then(burst);
  await press(20);
  expect([await hasEnded(burst, 290), await hasEnded(burst, 20)]).toEqual([false, true]);
});

test("keys that go on too long are interrupted just after one of them", async () => {
  const done = vi.fn();
  await press(1);
  void pauses.afterKeys(500).then(done);
  await press(2);
  expect(await hasEnded(done, 150)).toBe(false);
  window.dispatchEvent(new KeyboardEvent("keydown"));
  expect(await hasEnded(done, 20)).toBe(true);
});

test("scrolling is waited for only while it is too fast to read", async () => {
  const pane = document.body.appendChild(document.createElement("div"));
  Object.defineProperty(pane, "clientHeight", { value: 800 });
  function scrollTo(top) {
    pane.scrollTop = top;
    pane.dispatchEvent(new Event("scroll"));
  }
  const dragging = vi.fn();
  async function scrollBy(pixels, pause) {
    const seen = [];
    for (let step = 0; step < 20; step++) {
      await vi.advanceTimersByTimeAsync(pause);
      scrollTo(pane.scrollTop + pixels);
      seen.push(pauses.isJumping());
    }
    return seen;
  }
  expect(await scrollBy(600, 400)).not.toContain(true);
  await vi.advanceTimersByTimeAsync(400);
  expect(await scrollBy(30, 16)).not.toContain(true);
  expect((await scrollBy(100, 16)).slice(10)).not.toContain(false);
  scrollTo(90_000);
  void pauses.afterJumps().then(dragging);
  expect([await hasEnded(dragging, 290), await hasEnded(dragging, 20)]).toEqual([false, true]);
});

import { expect, test } from "vitest";
import { DraftStore } from "./draftStore";
import { recordIdChanges } from "./followUps";

const TOO_LONG = { code: "usage", cause: "Too long.", next_step: "Shorten it.", retry_at: null };

/** A store whose core knows the items in `ids`, and takes replies of up to 20 characters. */
function scene(pull, ids) {
  const saved = {};
  const storage = new Map();
  const open = () =>
    new DraftStore({
      load: (key) => storage.get(key),
      keep: (key, drafts) => storage.set(key, drafts),
      async save({ id, text }) {
        if (!ids.includes(id)) throw { ...TOO_LONG, code: "not_found" };
        if (text && text.length > 20) throw TOO_LONG;
        saved[id] = text;
      },
    });
  const draft = (id, text) => ({ pull, id, decision: "decline", text });
  return { store: open(), open, saved, draft, pull };
}

test("a draft that is refused holds up no other, and outlasts the window", async () => {
  const { store, open, saved, draft, pull } = scene("acme/app#1", ["a", "b"]);
  const long = draft("a", "x".repeat(21));
  store.type(long);
  store.type(draft("b", "Short."));
  expect(await store.save(pull)).toMatchObject([{ id: "a", problem: TOO_LONG }]);
  expect(saved).toEqual({ b: "Short." });

  const reopened = open();
  expect(reopened.of(pull)).toEqual([long]);
  reopened.type(draft("a", "Shorter."));
  expect(await reopened.save(pull)).toEqual([]);
  expect(saved).toEqual({ a: "Shorter.", b: "Short." });
  expect(open().of(pull)).toEqual([]);
});

test("what was typed under a thread's old id is saved under its new one", async () => {
  const { store, saved, draft, pull } = scene("acme/app#2", ["follow-up"]);
  store.type(draft("first", "Half a thought"));
  await store.save(pull);
  expect(saved).toEqual({});
  recordIdChanges(pull, [], [{ id: "follow-up", earlier_ids: ["first"] }]);
  await store.save(pull);
  expect(saved).toEqual({ "follow-up": "Half a thought" });
});

test("a key that is pressed during a save is saved by the next", async () => {
  const { store, saved, draft, pull } = scene("acme/app#3", ["a"]);
  store.type(draft("a", "Hal"));
  const saving = store.save(pull);
  await Promise.resolve();
  store.type(draft("a", "Half"));
  await saving;
  expect(saved).toEqual({ a: "Hal" });
  await store.save(pull);
  expect(saved).toEqual({ a: "Half" });
});

test("a saved draft stays only while a field shows it", async () => {
  const { store, draft, pull } = scene("acme/app#4", ["a"]);
  const release = store.hold({ pull, id: "a" });
  store.type(draft("a", "A space "));
  await store.save(pull);
  expect(store.of(pull)).toMatchObject([{ text: "A space ", isSaved: true }]);
  release();
  expect(store.of(pull)).toEqual([]);
});

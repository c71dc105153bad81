// Runs before each test file: replaces Tauri with `fakeCore`, and resets the page and the clock after each test.

import { cleanup } from "@testing-library/react";
import { afterEach, beforeEach, vi } from "vitest";
import { client } from "../queries";
import { core, settle } from "./fakeCore";

vi.mock("@tauri-apps/api/core", async () => {
  const { core } = await import("./fakeCore");
  return { invoke: (_, { name, request }) => core.invoke(name, request) };
});

vi.mock("@tauri-apps/api/event", async () => {
  const { core } = await import("./fakeCore");
  return { listen: async (_, listener) => core.listen(listener) };
});

beforeEach(() => {
  vi.useFakeTimers();
  client.clear();
  core.reset();
});

afterEach(async () => {
  cleanup();
  await settle();
  localStorage.clear();
});

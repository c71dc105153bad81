// The files that are open in the editor. Unsaved text is stored at every keystroke.

import { useEffect, useEffectEvent, useState } from "react";
import { asProblem, call } from "../core";
import type { EditedFile, EditorFile, OnItem, Problem } from "../generated/wire";
import { storedKey } from "../place";
import { load, store } from "../stored";

export type Files = {
  paths: string[];
  path: string | undefined;
  /** The current file as the core gave it. */
  file: EditorFile | undefined;
  edits: EditedFile[];
  problem: Problem | undefined;
  /** False when the window's storage is too full to hold the edits. */
  isKept: boolean;
  open: (path: string) => void;
  /** Null deletes the current file, and undefined takes its edit back. */
  edit: (text: string | null | undefined) => void;
  forget: () => void;
};

const editsKey = (at: OnItem): string => storedKey(at, "edits");

export const hasUnsavedEdits = (at: OnItem): boolean => load(editsKey(at)) !== undefined;

export function useFiles(at: OnItem, start: string[]): Files {
  const key = editsKey(at);
  const [edits, setEdits] = useState(() => load<EditedFile[]>(key) ?? []);
  const [paths, setPaths] = useState(() => [...new Set([...start, ...edits.map((edit) => edit.path)])]);
  const [path, setPath] = useState(edits.at(-1)?.path ?? start[0]);
  const [read, setRead] = useState<ReadonlyMap<string, EditorFile | Problem>>(new Map());
  const [isKept, setIsKept] = useState(true);

  const fetch = useEffectEvent(async (wanted: string) => {
    const known = read.get(wanted);
    if (known && "text" in known) return;
    const answer = await call("read_file", { ...at, path: wanted }).catch(asProblem);
    setRead((now) => new Map(now).set(wanted, answer));
  });
  useEffect(() => {
    if (path !== undefined) void fetch(path);
  }, [path]);

  const answer = path === undefined ? undefined : read.get(path);
  const file = answer && "text" in answer ? answer : undefined;
  return {
    paths,
    path,
    file,
    edits,
    isKept,
    problem: answer && "cause" in answer ? answer : undefined,
    open(next) {
      setPaths([...new Set([...paths, next])]);
      setPath(next);
    },
    edit(text) {
      if (!file || path === undefined) return;
      // An edit keeps the base that it began on, even if the branch has moved since.
      const base = edits.find((edit) => edit.path === path)?.base ?? file.base;
      const others = edits.filter((edit) => edit.path !== path);
      const next = text === undefined || text === file.text ? others : [...others, { path, base, text }];
      setEdits(next);
      setIsKept(store(key, next.length > 0 ? next : undefined));
    },
    forget: () => store(key, undefined),
  };
}

// The one choice between unified and split diffs, and the keys of every screen that shows a diff.

import { Columns2, UnfoldVertical } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { declareActions, useActions } from "../actions";
import { Segments } from "../parts/Fields";
import { load, store } from "../stored";

type Choice = "unified" | "split";

const ACTIONS = declareActions("Diffs", {
  layout: { name: "Switch between unified and split diffs", icon: Columns2 },
  more: { name: "Show more unchanged lines", keys: ["m"], icon: UnfoldVertical },
  all: { name: "Show all unchanged lines of the file", icon: UnfoldVertical },
});
const CHOICES = [
  { value: "unified" as const, label: "Unified" },
  { value: "split" as const, label: "Split" },
];
const STORED = "diff layout";

const wide = matchMedia("(min-width: 1200px)");
const listeners = new Set<() => void>();
let chosen: Choice = load(STORED) === "split" ? "split" : "unified";

function choose(choice: Choice): void {
  chosen = choice;
  store(STORED, choice);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  wide.addEventListener("change", listener);
  return () => {
    listeners.delete(listener);
    wide.removeEventListener("change", listener);
  };
}

/** A narrow window has no room for two sides. */
export const useLayout = (): Choice =>
  useSyncExternalStore(subscribe, () => (wide.matches ? chosen : "unified"));

/** Has the first file that is in view, or else the nearest below, open its unchanged lines. */
function expand(how: "more" | "all"): void {
  const top = (file: Element): number => file.closest(".pane-body")?.getBoundingClientRect().top ?? 0;
  const files = [...document.querySelectorAll(".diff-lines[data-has-gaps=true]")];
  const file = files.find((it) => it.getBoundingClientRect().bottom > top(it)) ?? files.at(-1);
  file?.dispatchEvent(new CustomEvent("expand", { detail: how }));
}

export function DiffTools(): ReactNode {
  const layout = useLayout();
  const canSplit = useSyncExternalStore(subscribe, () => wide.matches);
  useActions(ACTIONS, {
    layout: canSplit && (() => choose(layout === "split" ? "unified" : "split")),
    more: () => expand("more"),
    all: () => expand("all"),
  });
  return (
    canSplit && (
      <Segments
        label="Layout"
        className="segments diff-tools"
        value={layout}
        options={CHOICES}
        onChange={choose}
      />
    )
  );
}

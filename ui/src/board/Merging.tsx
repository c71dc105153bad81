// Holds the dialogs that merge, above every screen, since a merged pull request leaves the one that opened them.

import { createContext, type ReactNode, useContext, useState } from "react";
import type { PullKey } from "../generated/wire";
import { MergeDialog } from "./MergeDialog";
import { ReadyDialog } from "./ReadyDialog";
import "./board.css";

type Opened = { dialog: "merge" | "ready"; pull: PullKey; title: string };

const MergingContext = createContext<(opened: Opened) => void>(() => {});
export const useMergeDialogs = (): ((opened: Opened) => void) => useContext(MergingContext);

export function Merging({ children }: { children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState<Opened>();
  const Sheet = opened?.dialog === "ready" ? ReadyDialog : MergeDialog;
  return (
    <MergingContext value={setOpened}>
      {children}
      {opened && <Sheet pull={opened.pull} title={opened.title} onClose={() => setOpened(undefined)} />}
    </MergingContext>
  );
}

// Lets a dialog or an offer that saves fixes by itself add them to what Undo takes back.

import { createContext, useContext } from "react";
import type { SaveFix } from "../generated/wire";
import type { UndoStep } from "./undo";

export type UndoableFixes = {
  /** Saves the fix, and gives the step that takes it back. */
  save: (request: SaveFix) => Promise<UndoStep>;
  /** One Undo takes back all of these. */
  remember: (steps: UndoStep[]) => void;
};

export const UndoableFixesContext = createContext<UndoableFixes | undefined>(undefined);

export function useUndoableFixes(): UndoableFixes {
  const fixes = useContext(UndoableFixesContext);
  if (!fixes) throw new Error("Fixes can be saved only inside the workspace.");
  return fixes;
}

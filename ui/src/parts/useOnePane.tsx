// A tiny window has room for a list or for what is chosen in it, and not for both.

import { ArrowLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEnter, useEscape } from "../actions";
import { IconButton } from "./Button";
import { useWidth } from "./Split";

type OnePane = {
  /** For the list, whose next sibling is the other pane. */
  listClass: string;
  /** For the other pane's header. */
  backButton: ReactNode;
  open: () => void;
};

export function useOnePane(beginsOpen: boolean): OnePane {
  const isTiny = useWidth() === "tiny";
  const [wanted, setWanted] = useState<boolean>();
  const isOpen = wanted ?? beginsOpen;
  const [open, back] = [() => setWanted(true), () => setWanted(false)];
  useEnter(isTiny && !isOpen && open);
  useEscape(isTiny && isOpen && back);
  return {
    listClass: isTiny ? (isOpen ? "is-behind" : "is-alone") : "",
    backButton: isTiny && <IconButton label="Back to the list" icon={ArrowLeft} onClick={back} />,
    open,
  };
}

// Leads from a preview or a report to an item in the inbox.

import type { ReactNode } from "react";
import type { OnItem } from "../generated/wire";
import { useNavigation } from "../place";
import { Button } from "./Button";

export function OpenItemButton({ at, children }: { at: OnItem; children?: string }): ReactNode {
  const { go } = useNavigation();
  return (
    <Button size="small" onClick={() => go({ screen: "inbox", scope: { pull: at.pull }, cursor: at })}>
      {children ?? "Open the item"}
    </Button>
  );
}

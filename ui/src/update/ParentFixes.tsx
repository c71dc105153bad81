// The offer to make a fix on the pull request below, which wrote the lines that it changes.

import type { ReactNode } from "react";
import { call } from "../core";
import type { ItemId } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import { useNavigation } from "../place";
import type { PreviewProps } from "../publish/Preview";
import { pullLabel } from "../words";

export function ParentFixes({ view, round }: PreviewProps): ReactNode {
  const { go } = useNavigation();
  const move = (id: ItemId): void =>
    round.change(async () => {
      const { parent } = await call("move_fix", { pull: view.pull, id });
      go({ screen: "publish", pull: parent });
    });
  return view.parent_fixes.map(({ id, title, parent }) => (
    <Note
      key={id}
      actions={
        <Button size="small" onClick={() => move(id)}>
          Make the fix there
        </Button>
      }
    >
      <p className="medium">
        The fix for “{title}” changes lines that {pullLabel(parent)} wrote.
      </p>
      <p className="note-next">If you make it there, your answer here is ready once that is published.</p>
    </Note>
  ));
}

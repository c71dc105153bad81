// Opens a work tree in the person's own editor, and takes what they change there.

import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { MOD_ENTER } from "../keys";
import { Waiting } from "../log/Waiting";
import { Button, CopyButton } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { Empty } from "../parts/States";
import { useCommand } from "../queries";
import type { FixMethodProps } from "./FixDialog";

export function OwnEditor({ at, item, isSaving, onSave, beforeSave }: FixMethodProps): ReactNode {
  const open = useCommand("open_work_tree");
  const path = open.data?.path ?? item.work_tree;
  return (
    <>
      <Empty
        icon={FolderOpen}
        title={path ? "Make the change, and save it" : "Fix it in your own editor"}
        text={
          path
            ? "Then take the changes. You need not commit."
            : "Redress makes a work tree for this item. Your own clone is not touched."
        }
      >
        {path && (
          <p className="row fix-tree">
            <code>{path}</code>
            <CopyButton text={path}>Copy path</CopyButton>
          </p>
        )}
        <Button
          look={path ? "plain" : "primary"}
          keys={path ? undefined : MOD_ENTER}
          isBusy={open.isPending}
          onClick={() => open.mutate(at)}
        >
          {path ? "Open it again" : "Open in my editor"}
        </Button>
        {open.isPending && <Waiting pull={at.pull} />}
        <ProblemNote problem={open.error} />
        <ProblemNote problem={open.data?.problem} tone="warn" />
      </Empty>
      {beforeSave}
      <footer className="pane-footer dialog-actions">
        <Button
          look={path ? "primary" : "plain"}
          keys={path ? MOD_ENTER : undefined}
          disabled={!path}
          isBusy={isSaving}
          onClick={() => onSave({ kind: "work_tree" })}
        >
          Take the changes
        </Button>
      </footer>
    </>
  );
}

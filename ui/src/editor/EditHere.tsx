// Edits the files of a fix in the window.

import { FileSearch, FileX, RotateCcw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { Button, IconButton } from "../parts/Button";
import { MainButton } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { Empty, Loading } from "../parts/States";
import { count, fileName } from "../words";
import { EDITING } from "./actions";
import { CodeEditor } from "./CodeEditor";
import type { FixMethodProps } from "./FixDialog";
import { PathSearch } from "./PathSearch";
import { useFiles } from "./useFiles";

export default function EditHere({
  at,
  paths,
  hasFix,
  isSaving,
  onSave,
  beforeSave,
}: FixMethodProps & { paths: string[]; hasFix: boolean }): ReactNode {
  const files = useFiles(at, paths);
  const { path, file, edits } = files;
  const [discards, setDiscards] = useState(0);
  const edit = edits.find((one) => one.path === path);
  const canSave = edits.length > 0 || hasFix;
  const save = (): void => {
    if (canSave) onSave({ kind: "edit", files: edits }, files.forget);
  };
  const discard = (): void => {
    files.edit(undefined);
    setDiscards(discards + 1);
  };

  useActions(EDITING, { save });

  function content(): ReactNode {
    if (path === undefined)
      return (
        <Empty
          icon={FileSearch}
          title="Open a file"
          text="This item names no file. Search for one above, or type a new path."
        />
      );
    if (files.problem)
      return (
        <div className="empty">
          <ProblemNote problem={files.problem} />
        </div>
      );
    if (!file) return <Loading>Reading the file…</Loading>;
    if (edit?.text === null) {
      return (
        <Empty icon={FileX} title={`The fix deletes ${fileName(path)}`}>
          <Button onClick={discard}>Keep the file</Button>
        </Empty>
      );
    }
    return (
      <CodeEditor
        key={`${path} ${discards}`}
        path={path}
        text={edit?.text ?? file.text}
        marked={file.marked}
        onChange={files.edit}
      />
    );
  }

  const tabs = files.paths.map((value) => ({
    value,
    label: (
      <span className="mono" title={value}>
        {fileName(value)}
        {edits.some((one) => one.path === value) && <span className="accent"> ●</span>}
      </span>
    ),
  }));
  return (
    <>
      <div className="row fix-files">
        <Segments
          className="tabs"
          label="Open files"
          value={path ?? ""}
          options={tabs}
          onChange={files.open}
        />
        {file?.is_new && <span className="badge">new file</span>}
        <PathSearch pull={at.pull} onOpen={files.open} />
        <IconButton
          label="Discard my edits to this file"
          icon={RotateCcw}
          disabled={!edit}
          onClick={discard}
        />
        <IconButton
          label="Delete this file"
          icon={Trash2}
          disabled={!file || file.is_new}
          onClick={() => files.edit(null)}
        />
      </div>
      {content()}
      {beforeSave}
      <footer className="pane-footer">
        <span className={`grow clip meta ${files.isKept ? "" : "danger"}`}>
          {!files.isKept
            ? "These edits are too large to keep if you close. Save them first."
            : edits.length > 0
              ? `${count(edits.length, "file")} edited. Your edits are kept if you close this.`
              : path}
        </span>
        <MainButton disabled={!canSave} isBusy={isSaving} onClick={save}>
          Save fix
        </MainButton>
      </footer>
    </>
  );
}

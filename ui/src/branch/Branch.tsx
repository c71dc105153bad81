// One local branch: its stacks on the left, and the review of one of them on the right.

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { BranchView, PullView } from "../generated/wire";
import { ImportFindings } from "../import/ImportFindings";
import { QueryFallback } from "../parts/States";
import { useOnePane } from "../parts/useOnePane";
import { queryFor } from "../queries";
import { type BranchDialogName, PickBase, PickFiles } from "./dialogs";
import { NoStacks } from "./NoStacks";
import { Review } from "./Review";
import { StackPane } from "./StackPane";
import { useStackCursor } from "./useStackCursor";

/** The branch is polled, because the core gets no event for a commit that is made outside Redress. */
const POLL_MILLIS = 5000;

type Props = { pull: PullView; menu: ReactNode };

export function Branch({ pull, menu }: Props): ReactNode {
  const query = useQuery({
    ...queryFor("branch_view", { pull: pull.key }),
    refetchInterval: POLL_MILLIS,
    refetchOnMount: "always",
  });
  if (query.data && !query.error) return <LoadedBranch pull={pull} menu={menu} view={query.data} />;
  return (
    <main className="pane">
      <header className="pane-header">{menu}</header>
      <QueryFallback query={query} loading="Reading the branch…" />
    </main>
  );
}

function LoadedBranch({ pull, menu, view }: Props & { view: BranchView }): ReactNode {
  const stackCursor = useStackCursor(pull.key, view);
  const { current } = stackCursor;
  const [dialog, setDialog] = useState<BranchDialogName>();
  const [fileList, setFileList] = useState<HTMLElement | null>(null);
  const { listClass, backButton, open } = useOnePane(!current);
  const dialogProps = { pull: pull.key, onClose: () => setDialog(undefined) };

  return (
    <>
      <StackPane
        {...{ pull, view, menu, stackCursor }}
        className={listClass}
        fileListRef={setFileList}
        onOpen={open}
        onDialog={setDialog}
      />
      {current || stackCursor.showsActive ? (
        <Review
          key={current?.tip}
          pull={pull.key}
          branch={view}
          {...{ stackCursor, fileList, backButton }}
          onShowFile={open}
        />
      ) : (
        <NoStacks view={view} backButton={backButton} onPickBase={() => setDialog("base")} />
      )}
      {dialog === "base" && <PickBase {...dialogProps} view={view} />}
      {dialog === "import" && <ImportFindings {...dialogProps} title={pull.title} />}
      {dialog === "files" && (
        <PickFiles
          {...dialogProps}
          view={view}
          onStarted={() => {
            stackCursor.showActive();
            open();
          }}
        />
      )}
    </>
  );
}

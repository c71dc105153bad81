// What can be done to a pull request as a whole.

import {
  ArrowDownToLine,
  ArrowUpRight,
  Combine,
  Ellipsis,
  EyeOff,
  FilePlus,
  FileUp,
  FolderGit2,
  GitMerge,
  Inbox,
  LayoutList,
  ListChecks,
  RefreshCw,
  ScanSearch,
  Send,
  Settings,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import { AnalyseDialog } from "../analysis/AnalyseDialog";
import { useMergeDialogs } from "../board/Merging";
import { call, openLink } from "../core";
import { AddChange } from "../editor/AddChange";
import { CheckoutDialog } from "../editor/CheckoutDialog";
import type { PullView } from "../generated/wire";
import { UpdateCheckout } from "../history/UpdateCheckout";
import { ImportFindings } from "../import/ImportFindings";
import { IntentPanel } from "../intent/IntentPanel";
import { Dialog, ProblemDialog } from "../parts/Dialog";
import { HeaderButton } from "../parts/HeaderButton";
import { ActionItem, Menu, MenuItem } from "../parts/Menu";
import { HOME, useNavigation } from "../place";
import { useAction, useCommand } from "../queries";
import { isLocal, pullLabel } from "../words";

const PULL = declareActions("Pull request", {
  overview: { name: "Overview", keys: ["shift+o"], icon: LayoutList },
  queue: { name: "Show only its feedback", icon: Inbox },
  checkout: { name: "Take fixes from my checkout…", icon: FolderGit2 },
  updateCheckout: { name: "Update my checkout", icon: ArrowDownToLine },
  change: { name: "Add a change of my own…", icon: FilePlus },
  intent: { name: "Intent check…", icon: ListChecks },
  fold: { name: "Fold fixups…", icon: Combine },
  merge: { name: "Merge…", icon: GitMerge },
  import: { name: "Import findings…", icon: FileUp },
  analyse: { name: "Analyse new items", icon: ScanSearch },
  reanalyse: { name: "Re-analyse all", icon: RefreshCw },
  open: { name: "Open the pull request on GitHub", icon: ArrowUpRight },
  settings: { name: "Repository settings", icon: Settings },
  remove: { name: "Stop following", icon: EyeOff },
});

/** `isScope` says that the queue shows only this pull request. */
export function PullMenu({ pull, isScope }: { pull: PullView; isScope?: boolean }): ReactNode {
  const { go } = useNavigation();
  const openDialog = useMergeDialogs();
  const analyze = useCommand("analyze");
  const checkoutUpdate = useCommand("update_checkout");
  const action = useAction((work: () => Promise<unknown>) => work());
  const [opened, setOpened] = useState<"import" | "intent" | "checkout" | "change">();
  const close = (): void => setOpened(undefined);
  const on = { pull: pull.key };
  const review = (): void => go({ screen: "publish", ...on });

  const remove = () => call("remove_pull", on).then(() => go(HOME));
  const handlers = {
    overview: () => go({ screen: "overview", ...on }),
    queue: !isScope && (() => go({ screen: "inbox", scope: on })),
    checkout: pull.state === "open" && (() => setOpened("checkout")),
    updateCheckout: !isLocal(pull.key) && (() => checkoutUpdate.mutate({ ...on, stash: false })),
    change: pull.state === "open" && (() => setOpened("change")),
    intent: () => setOpened("intent"),
    fold: () => go({ screen: "publish", ...on, fold: true }),
    merge:
      pull.state === "open" &&
      pull.standing !== null &&
      (() => openDialog({ dialog: "merge", ...on, title: pull.title })),
    import: () => setOpened("import"),
    analyse: () => analyze.mutate({ ...on, ids: null, renew: "nothing" }),
    reanalyse: () => analyze.mutate({ ...on, ids: null, renew: "own" }),
    open: pull.url !== "" && (() => action.mutate(() => openLink(pull.url))),
    settings: () => go({ screen: "settings", page: { repo: pull.repo } }),
    remove: (pull.is_added || pull.state !== "open") && (() => action.mutate(remove)),
  };
  useActions(PULL, handlers);
  const listed = (Object.keys(handlers) as (keyof typeof handlers)[]).filter((id) => handlers[id]);
  return (
    <>
      <Menu
        trigger={
          <HeaderButton
            label="Pull request actions"
            short="Actions"
            icon={Ellipsis}
            isBusy={action.isPending}
          />
        }
      >
        <MenuItem icon={Send} onSelect={review}>
          Review and publish
        </MenuItem>
        {listed.map((id) => (
          <ActionItem key={id} action={PULL.actions[id]} />
        ))}
      </Menu>
      {opened === "import" && <ImportFindings pull={pull.key} title={pull.title} onClose={close} />}
      {opened === "checkout" && <CheckoutDialog pull={pull.key} title={pull.title} onClose={close} />}
      {!checkoutUpdate.isIdle && (
        <Dialog title="Update my checkout" detail={pull.title} onClose={checkoutUpdate.reset}>
          <div className="pane-body stack">
            <UpdateCheckout pull={pull.key} update={checkoutUpdate} />
          </div>
        </Dialog>
      )}
      {opened === "change" && <AddChange pull={pull.key} onClose={close} />}
      <AnalyseDialog pull={pull} analyze={analyze} />
      {opened === "intent" && <IntentPanel pull={pull.key} onClose={close} />}
      <ProblemDialog
        problem={action.error}
        title={pullLabel(pull.key)}
        detail={pull.title}
        onClose={action.reset}
      />
    </>
  );
}

// What can be done to a pull request as a whole.

import {
  ArrowUpRight,
  Combine,
  Ellipsis,
  EyeOff,
  FileUp,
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
import { call, openLink } from "../core";
import type { PullView } from "../generated/wire";
import { ImportFindings } from "../import/ImportFindings";
import { IntentPanel } from "../intent/IntentPanel";
import { IconButton } from "../parts/Button";
import { ProblemDialog } from "../parts/Dialog";
import { ActionItem, Menu, MenuItem } from "../parts/Menu";
import { HOME, useNavigation } from "../place";
import { useAction, useCommand } from "../queries";
import { pullLabel } from "../words";

const PULL = declareActions("Pull request", {
  overview: { name: "Overview", keys: ["shift+o"], icon: LayoutList },
  queue: { name: "Show only its feedback", keys: ["shift+g"], icon: Inbox },
  intent: { name: "Intent check…", keys: ["shift+v"], icon: ListChecks },
  fold: { name: "Fold fixups…", keys: ["alt+f"], icon: Combine },
  import: { name: "Import findings…", keys: ["alt+i"], icon: FileUp },
  analyse: { name: "Analyse new items", keys: ["alt+a"], icon: ScanSearch },
  reanalyse: { name: "Re-analyse all", keys: ["alt+r"], icon: RefreshCw },
  open: { name: "Open on GitHub", keys: ["alt+o"], icon: ArrowUpRight },
  settings: { name: "Repository settings", keys: ["alt+s"], icon: Settings },
  remove: { name: "Stop following", keys: ["alt+x"], icon: EyeOff },
  menu: { name: "Its menu", keys: ["."], isUnlisted: true },
});

/** `isScope` says that the queue shows only this pull request. */
export function PullMenu({ pull, isScope }: { pull: PullView; isScope?: boolean }): ReactNode {
  const { go } = useNavigation();
  const analyze = useCommand("analyze");
  const action = useAction((work: () => Promise<unknown>) => work());
  const [opened, setOpened] = useState<"menu" | "import" | "intent">();
  const close = (): void => setOpened(undefined);
  const on = { pull: pull.key };
  const review = (): void => go({ screen: "publish", ...on });
  const overview = (): void => go({ screen: "overview", ...on });
  const remove = () => call("remove_pull", on).then(() => go(HOME));
  const handlers = {
    overview,
    queue: !isScope && (() => go({ screen: "inbox", scope: on })),
    intent: () => setOpened("intent"),
    fold: () => go({ screen: "publish", ...on, fold: true }),
    import: () => setOpened("import"),
    analyse: () => analyze.mutate({ ...on, ids: null, again: false }),
    reanalyse: () => analyze.mutate({ ...on, ids: null, again: true }),
    open: pull.url !== "" && (() => action.mutate(() => openLink(pull.url))),
    settings: () => go({ screen: "settings", page: { repo: pull.repo } }),
    remove: (pull.is_added || pull.state !== "open") && (() => action.mutate(remove)),
    menu: () => setOpened("menu"),
  };
  useActions(PULL, handlers);
  const listed = (Object.keys(handlers) as (keyof typeof handlers)[]).filter(
    (id) => id !== "menu" && handlers[id],
  );
  return (
    <>
      {isScope && (
        <>
          <IconButton label="Overview" icon={LayoutList} onClick={overview} />
          <IconButton
            label="Intent check"
            className="wide-only"
            icon={ListChecks}
            onClick={() => setOpened("intent")}
          />
        </>
      )}
      <Menu
        open={opened === "menu"}
        onOpenChange={(isOpen) => setOpened(isOpen ? "menu" : undefined)}
        trigger={<IconButton label="Pull request actions" icon={Ellipsis} isBusy={action.isPending} />}
      >
        <MenuItem icon={Send} onSelect={review}>
          Review and publish
        </MenuItem>
        {listed.map((id) => (
          <ActionItem key={id} action={PULL.actions[id]} />
        ))}
      </Menu>
      {opened === "import" && <ImportFindings pull={pull.key} title={pull.title} onClose={close} />}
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

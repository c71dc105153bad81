// What can be done to a pull request as a whole.

import {
  ArrowUpRight,
  Combine,
  Ellipsis,
  EyeOff,
  FileUp,
  LayoutList,
  ListChecks,
  RefreshCw,
  ScanSearch,
  Send,
  Settings,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { AnalyseDialog } from "../analysis/AnalyseDialog";
import { call, openLink } from "../core";
import type { PullView } from "../generated/wire";
import { ImportFindings } from "../import/ImportFindings";
import { IntentPanel } from "../intent/IntentPanel";
import { IconButton } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Menu, MenuItem } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { HOME, useNavigation } from "../place";
import { useAction, useCommand } from "../queries";
import { pullLabel } from "../words";

export function PullMenu({ pull }: { pull: PullView }): ReactNode {
  const { go } = useNavigation();
  const analyze = useCommand("analyze");
  const action = useAction((work: () => Promise<unknown>) => work());
  const [isImporting, setIsImporting] = useState(false);
  const on = { pull: pull.key };
  const review = (): void => go({ screen: "publish", ...on });
  const fold = () => call("adjust_round", { ...on, change: { kind: "fold", fold: true } }).then(review);
  const remove = () => call("remove_pull", on).then(() => go(HOME));
  const [showsIntent, setShowsIntent] = useState(false);
  return (
    <>
      <IconButton label="Overview" icon={LayoutList} onClick={() => go({ screen: "overview", ...on })} />
      <IconButton label="Intent check" icon={ListChecks} onClick={() => setShowsIntent(true)} />
      <Menu trigger={<IconButton label="Pull request actions" icon={Ellipsis} isBusy={action.isPending} />}>
        <MenuItem icon={Send} onSelect={review}>
          Review and publish
        </MenuItem>
        <MenuItem icon={Combine} onSelect={() => action.mutate(fold)}>
          Fold fixups…
        </MenuItem>
        <MenuItem icon={FileUp} onSelect={() => setIsImporting(true)}>
          Import findings…
        </MenuItem>
        <MenuItem icon={ScanSearch} onSelect={() => analyze.mutate({ ...on, ids: null, again: false })}>
          Analyse new items
        </MenuItem>
        <MenuItem icon={RefreshCw} onSelect={() => analyze.mutate({ ...on, ids: null, again: true })}>
          Re-analyse all
        </MenuItem>
        {pull.url && (
          <MenuItem icon={ArrowUpRight} onSelect={() => action.mutate(() => openLink(pull.url))}>
            Open on GitHub
          </MenuItem>
        )}
        <MenuItem icon={Settings} onSelect={() => go({ screen: "settings", page: { repo: pull.repo } })}>
          Repository settings
        </MenuItem>
        {(pull.is_added || pull.state !== "open") && (
          <MenuItem icon={EyeOff} onSelect={() => action.mutate(remove)}>
            Stop following
          </MenuItem>
        )}
      </Menu>
      {isImporting && (
        <ImportFindings pull={pull.key} title={pull.title} onClose={() => setIsImporting(false)} />
      )}
      <AnalyseDialog pull={pull} analyze={analyze} />
      {showsIntent && <IntentPanel pull={pull.key} onClose={() => setShowsIntent(false)} />}
      {action.error && (
        <Dialog title={pullLabel(pull.key)} detail={pull.title} onClose={action.reset}>
          <div className="pane-body">
            <ProblemNote problem={action.error} />
          </div>
        </Dialog>
      )}
    </>
  );
}

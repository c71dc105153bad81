// What can be done to a pull request as a whole.

import { ArrowUpRight, Combine, Ellipsis, EyeOff, ScanSearch, Send, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { call, openLink } from "../core";
import type { PullView } from "../generated/wire";
import { IconButton } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Menu, MenuItem } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { HOME, useNavigation } from "../place";
import { useAction, useCommand } from "../queries";
import { count, pullLabel } from "../words";

export function PullMenu({ pull }: { pull: PullView }): ReactNode {
  const { go } = useNavigation();
  const analyze = useCommand("analyze");
  const action = useAction((work: () => Promise<unknown>) => work());
  const on = { pull: pull.key };
  const review = (): void => go({ screen: "publish", ...on });
  const fold = () => call("adjust_round", { ...on, change: { kind: "fold", fold: true } }).then(review);
  const remove = () => call("remove_pull", on).then(() => go(HOME));
  const problem = action.error ?? analyze.error;
  const analysed = analyze.data;
  return (
    <>
      <Menu
        trigger={
          <IconButton
            label="Pull request actions"
            icon={Ellipsis}
            isBusy={action.isPending || analyze.isPending}
          />
        }
      >
        <MenuItem icon={Send} onSelect={review}>
          Review and publish
        </MenuItem>
        <MenuItem icon={Combine} onSelect={() => action.mutate(fold)}>
          Fold fixups…
        </MenuItem>
        <MenuItem icon={ScanSearch} onSelect={() => analyze.mutate({ ...on, ids: null, again: true })}>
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
      {(problem || analysed) && (
        <Dialog
          title={pullLabel(pull.key)}
          detail={pull.title}
          onClose={() => {
            action.reset();
            analyze.reset();
          }}
        >
          <div className="pane-body stack">
            {analysed && (
              <p>
                The rules analysed {count(analysed.written.length, "item")}, and had no proof for{" "}
                {analysed.undetermined.length}.
              </p>
            )}
            {analysed?.problems.map((one) => (
              <ProblemNote key={one.cause} problem={one} />
            ))}
            <ProblemNote problem={problem} />
          </div>
        </Dialog>
      )}
    </>
  );
}

// A repository's clone, agent and check in one place, with the controls of its settings.

import type { ReactNode } from "react";
import { AgentChoice } from "../agent/AgentChoice";
import { Confinement } from "../agent/Confinement";
import { Dialog, MainButton } from "../parts/Dialog";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { useAnswer } from "../queries";
import { GROUPS } from "../settings/fields";
import { Group } from "../settings/Group";
import { Proposal } from "../settings/Panel";
import { SettingRow } from "../settings/SettingRow";
import "../settings/settings.css";

type Props = { repo: string; onClose: () => void; onDone: () => void };

export default function SetupDialog({ repo, onClose, onDone }: Props): ReactNode {
  const query = useAnswer("settings", { repo });
  const view = query.data;
  const rows = (...keys: string[]): ReactNode =>
    view &&
    Object.values(GROUPS)
      .flat()
      .filter(({ key }) => keys.includes(key))
      .map((setting) => <SettingRow key={setting.key} {...{ repo, setting, view }} />);
  return (
    <Dialog title="Set up" detail={repo} className="setup-dialog" onClose={onClose}>
      <div className="pane-body">
        {view ? (
          <>
            <Group title="Clone">{rows("clone")}</Group>
            <Group title="Agent">
              <AgentChoice repo={repo} view={view} />
              <Confinement repo={repo} view={view} />
            </Group>
            {/* Last, since its proposal comes late and would move what is below it. */}
            <Group title="Check">
              {rows("setup", "check")}
              {!view.values.check && <Suggestion repo={repo} />}
            </Group>
          </>
        ) : (
          <QueryFallback query={query} loading="Reading the settings…" />
        )}
      </div>
      <div className="pane-footer">
        <p className="grow meta">Each is optional, is saved as you set it, and can be changed in Settings.</p>
        <MainButton onClick={onDone}>Done</MainButton>
      </div>
    </Dialog>
  );
}

function Suggestion({ repo }: { repo: string }): ReactNode {
  const { data, error, isPending } = useAnswer("propose_checks", { repo });
  if (data) return <Proposal repo={repo} />;
  if (error) return <ProblemNote problem={error} about="No check could be proposed." tone="warn" />;
  return (
    <p className="meta" role="status">
      {isPending
        ? "Looking for a check that suits this repository…"
        : "Redress has no check to propose here. Type the command that builds or tests it."}
    </p>
  );
}

// What a confined agent may see, or else that it is not confined and what it may then do by itself.

import type { ReactNode } from "react";
import type { Problem, SettingsView } from "../generated/wire";
import { ProblemNote } from "../parts/Note";
import { useAnswer } from "../queries";
import { isOffered, type Setting } from "../settings/fields";
import { SettingRow } from "../settings/SettingRow";

const FOLDERS: Setting = {
  key: "agent_folders",
  label: "Agent folders",
  hint: "It is confined, and sees no others of yours",
  control: {
    kind: "lines",
    isCode: true,
    placeholder: "One on each line, such as ~/.rustup\nAdd :rw to let it write there",
  },
  only: "global",
};

const AGREEMENT: Setting = {
  key: "agent_unconfined",
  label: "Start by itself unconfined",
  hint: "A comment could then make it read your files",
  control: { kind: "switch" },
  only: "repo",
};

export function Confinement({ repo, view }: { repo: string | null; view: SettingsView }): ReactNode {
  const agents = useAnswer("agents", null).data;
  if (!agents) return null;
  const { unconfined } = agents;
  // An agreement that was given stays in sight, so that it can be taken back.
  const setting = unconfined || view.values.agent_unconfined ? AGREEMENT : FOLDERS;
  return (
    <>
      {view.values.agent && (
        <ProblemNote tone="warn" problem={unconfined} about={consequence(unconfined, view)} />
      )}
      {isOffered(setting, repo) && <SettingRow repo={repo} setting={setting} view={view} />}
    </>
  );
}

function consequence(problem: Problem | null, view: SettingsView): string {
  if (problem?.code === "program") return "The agent cannot start.";
  if (view.values.agent_unconfined) return "The agent is not confined here.";
  return "The agent is not confined here, so it reads other people's text only when you ask.";
}

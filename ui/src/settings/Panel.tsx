// The defaults, or one repository's settings.

import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { AgentChoice } from "../agent/AgentChoice";
import { Confinement } from "../agent/Confinement";
import { call } from "../core";
import { QuitRow } from "../desktop/Quit";
import type { SettingsView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { useNavigation } from "../place";
import { acceptChecks, ProposalText } from "../publish/ProposedChecks";
import { useAction, useAnswer } from "../queries";
import { count } from "../words";
import { GROUPS, isOffered } from "./fields";
import { Group } from "./Group";
import { KeptIn } from "./KeptIn";
import { Page } from "./Page";
import { PrivateRules } from "./PrivateRules";
import { SettingRow } from "./SettingRow";

export function Panel({ repo }: { repo: string | null }): ReactNode {
  const { go } = useNavigation();
  const query = useAnswer("settings", { repo });
  const defaults = useAnswer("settings", { repo: null }).data?.values;
  // It answers with the values that it has removed, for Undo.
  const reset = useAction(async ({ overridden, values }: SettingsView) => {
    for (const key of overridden) await call("set_setting", { repo, key, value: null });
    return Object.entries(values).filter(([key]) => overridden.includes(key));
  });
  const undo = useAction(async () => {
    for (const [key, value] of reset.data ?? [])
      await call("set_setting", {
        repo,
        key,
        value: Array.isArray(value) ? JSON.stringify(value) : String(value ?? ""),
      });
    reset.reset();
  });
  const view = query.data;
  if (!view) return <QueryFallback query={query} loading="Reading the settings…" />;
  const { overridden } = view;
  return (
    <Page
      title={repo ?? "Defaults"}
      about={
        <>
          {repo ? (
            <>
              Follows your{" "}
              <Button look="link" onClick={() => go({ screen: "settings", page: "defaults" })}>
                defaults
              </Button>{" "}
              except where overridden.
            </>
          ) : (
            "These apply to every repository that does not override them."
          )}{" "}
          Changes are saved as you make them.
        </>
      }
      actions={
        repo &&
        overridden.length > 0 && (
          <Button isBusy={reset.isPending} onClick={() => reset.mutate(view)}>
            Reset {count(overridden.length, "override")}
          </Button>
        )
      }
    >
      <ProblemNote problem={reset.error ?? undo.error ?? query.error} />
      {reset.data && (
        <Note
          onDismiss={reset.reset}
          actions={
            <Button size="small" icon={Undo2} isBusy={undo.isPending} onClick={() => undo.mutate()}>
              Undo
            </Button>
          }
        >
          {count(reset.data.length, "override was", "overrides were")} reset.
        </Note>
      )}
      {Object.entries(GROUPS).map(([title, all]) => {
        const settings = all.filter((setting) => isOffered(setting, repo));
        return (
          settings.length > 0 && (
            <Group key={title} title={title}>
              {title === "Fixes" && repo && !view.values.check && <Proposal repo={repo} />}
              {title === "Agent" && <AgentChoice repo={repo} view={view} />}
              {title === "Agent" && <Confinement repo={repo} view={view} />}
              {settings.map((setting) => (
                <SettingRow key={setting.key} repo={repo} setting={setting} view={view} defaults={defaults} />
              ))}
              {title === "App" && !repo && <QuitRow />}
            </Group>
          )
        );
      })}
      {repo && <PrivateRules repo={repo} rules={view.suppressions} />}
      <KeptIn path={view.path} />
    </Page>
  );
}

export function Proposal({ repo }: { repo: string }): ReactNode {
  const proposal = useAnswer("propose_checks", { repo }).data;
  const accept = useAction(async () => proposal && acceptChecks(repo, proposal));
  if (!proposal) return null;
  return (
    <>
      <Note
        actions={
          <Button size="small" isBusy={accept.isPending} onClick={() => accept.mutate()}>
            Use this check
          </Button>
        }
      >
        <ProposalText proposal={proposal} />
      </Note>
      <ProblemNote problem={accept.error} />
    </>
  );
}

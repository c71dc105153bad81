// The defaults, or one repository's settings.

import type { ReactNode } from "react";
import { AgentChoice } from "../agent/AgentChoice";
import { call } from "../core";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { useNavigation } from "../place";
import { acceptChecks, ProposalText } from "../publish/ProposedChecks";
import { useAction, useAnswer } from "../queries";
import { count } from "../words";
import { GROUPS } from "./fields";
import { Group } from "./Group";
import { KeptIn } from "./KeptIn";
import { Page } from "./Page";
import { PrivateRules } from "./PrivateRules";
import { SettingRow } from "./SettingRow";

export function Panel({ repo }: { repo: string | null }): ReactNode {
  const { go } = useNavigation();
  const query = useAnswer("settings", { repo });
  const defaults = useAnswer("settings", { repo: null }).data?.values;
  const reset = useAction(async (keys: string[]) => {
    for (const key of keys) await call("set_setting", { repo, key, value: null });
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
          <Button isBusy={reset.isPending} onClick={() => reset.mutate(overridden)}>
            Reset {count(overridden.length, "override")}
          </Button>
        )
      }
    >
      <ProblemNote problem={reset.error ?? query.error} />
      {Object.entries(GROUPS).map(([title, all]) => {
        const settings = all.filter(({ only }) => only !== (repo ? "global" : "repo"));
        return (
          settings.length > 0 && (
            <Group key={title} title={title}>
              {title === "Fixes" && repo && !view.values.check && <Proposal repo={repo} />}
              {title === "Agent" && <AgentChoice repo={repo} view={view} />}
              {settings.map((setting) => (
                <SettingRow key={setting.key} repo={repo} setting={setting} view={view} defaults={defaults} />
              ))}
            </Group>
          )
        );
      })}
      {repo && <PrivateRules repo={repo} rules={view.suppressions} />}
      <KeptIn path={view.path} />
    </Page>
  );
}

function Proposal({ repo }: { repo: string }): ReactNode {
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

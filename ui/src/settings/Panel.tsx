// The defaults, or one repository's settings.

import type { ReactNode } from "react";
import { AgentChoice } from "../agent/AgentChoice";
import { call } from "../core";
import type { SettingsView } from "../generated/wire";
import { Button, CopyButton } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { Unanswered } from "../parts/States";
import { useNavigation } from "../place";
import { acceptChecks, ProposalText } from "../publish/ProposedChecks";
import { useAction, useAnswer, useCommand } from "../queries";
import { count } from "../words";
import { GROUPS } from "./fields";
import { Group } from "./Group";
import { SettingRow } from "./SettingRow";

export function Panel({ repo }: { repo: string | null }): ReactNode {
  const { go } = useNavigation();
  const query = useAnswer("settings", { repo });
  const reset = useAction(async (keys: string[]) => {
    for (const key of keys) await call("set_setting", { repo, key, value: null });
  });
  const view = query.data;
  if (!view) return <Unanswered query={query} loading="Reading the settings…" />;
  const { overridden } = view;
  return (
    <div className="pane-body">
      <div className="settings">
        <header className="row">
          <div className="grow">
            <h1 className="title">{repo ?? "Defaults"}</h1>
            <p className="dim">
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
            </p>
          </div>
          {repo && overridden.length > 0 && (
            <Button isBusy={reset.isPending} onClick={() => reset.mutate(overridden)}>
              Reset {count(overridden.length, "override")}
            </Button>
          )}
        </header>
        <ProblemNote problem={reset.error ?? query.error} />
        {Object.entries(GROUPS).map(([title, all]) => {
          const settings = all.filter(({ only }) => only !== (repo ? "global" : "repo"));
          return (
            settings.length > 0 && (
              <Group key={title} title={title}>
                {title === "Fixes" && repo && !view.values.check && <Proposal repo={repo} />}
                {title === "Agent" && <AgentChoice repo={repo} view={view} />}
                {settings.map((setting) => (
                  <SettingRow key={setting.key} repo={repo} setting={setting} view={view} />
                ))}
              </Group>
            )
          );
        })}
        {repo && <Suppressions repo={repo} view={view} />}
        <footer className="row meta">
          <span className="clip">
            Kept in <code>{view.path}</code>
          </span>
          <CopyButton look="quiet" text={view.path}>
            Copy path
          </CopyButton>
        </footer>
      </div>
    </div>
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

function Suppressions({ repo, view }: { repo: string; view: SettingsView }): ReactNode {
  const remove = useCommand("remove_suppression");
  return (
    <Group title="Private rules">
      {view.suppressions.length === 0 && (
        <p className="dim">None yet. After a decline, choose “Always decline this” to make one.</p>
      )}
      {view.suppressions.map((rule) => (
        <div key={JSON.stringify(rule)} className="row">
          <div className="grow">
            <p className="medium">
              “{rule.pattern}”{rule.file && ` in ${rule.file}`}
              {rule.category && `, as ${rule.category}`}
            </p>
            <p className="meta">{rule.reason}</p>
          </div>
          <Button size="small" disabled={remove.isPending} onClick={() => remove.mutate({ repo, rule })}>
            Remove
          </Button>
        </div>
      ))}
      <ProblemNote problem={remove.error} />
    </Group>
  );
}

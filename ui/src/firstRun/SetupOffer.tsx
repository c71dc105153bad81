// Offers to set up the first repository. It stands at the foot of the sidebar, where it moves no row and takes no key.

import { useQuery } from "@tanstack/react-query";
import { Wrench, X } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { PullView } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { queryFor, useAnswer } from "../queries";
import { useStored } from "../stored";
import { isLocal } from "../words";
import "./firstRun.css";

const SetupDialog = lazy(() => import("./SetupDialog"));

export function SetupOffer({ pulls, isRail }: { pulls: PullView[]; isRail: boolean }): ReactNode {
  const [isOver, setIsOver] = useStored("setup was offered", false);
  // The dialog outlasts the offer, which a setting that is saved in it can end.
  const [opened, setOpened] = useState<string>();
  const isSample = useAnswer("state", null).data?.is_sample ?? true;
  const first = pulls.find((pull) => pull.state === "open" && pull.is_synced && !isLocal(pull.key));
  const repo = useIfUnset(isOver || isSample ? undefined : first?.repo);
  const close = (): void => setOpened(undefined);
  return (
    <>
      {repo && isRail && (
        <IconButton className="setup-icon" label="Set up…" icon={Wrench} onClick={() => setOpened(repo)} />
      )}
      {repo && !isRail && (
        <section className="stack setup-offer" aria-label="First steps">
          <div className="row">
            <p className="grow clip medium" title={repo}>
              New here: {repo}
            </p>
            <IconButton label="Hide this offer" icon={X} onClick={() => setIsOver(true)} />
          </div>
          <p className="meta">Link your clone, choose an agent, and have each fix tested.</p>
          <Button size="small" icon={Wrench} onClick={() => setOpened(repo)}>
            Set up…
          </Button>
        </section>
      )}
      {opened && (
        <Suspense>
          <SetupDialog
            repo={opened}
            onClose={close}
            onDone={() => {
              setIsOver(true);
              close();
            }}
          />
        </Suspense>
      )}
    </>
  );
}

/** The repository, if something is left to offer. Whoever has set up another one knows where the settings are. */
function useIfUnset(repo: string | undefined): string | undefined {
  const enabled = repo !== undefined;
  const configured = useQuery({ ...queryFor("configured_repos", null), enabled }).data;
  const view = useQuery({ ...queryFor("settings", { repo: repo ?? null }), enabled }).data;
  if (!view || !configured?.every((one) => one.toLowerCase() === repo?.toLowerCase())) return undefined;
  const { clone, check, agent } = view.values;
  return clone && check && agent && view.overridden.includes("agent") ? undefined : repo;
}

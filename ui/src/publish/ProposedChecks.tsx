// Offers the check that suits a repository with none. It runs only once the person confirms it.

import type { ReactNode } from "react";
import { useActions } from "../actions";
import { call } from "../core";
import type { CheckProposal } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import { useNavigation } from "../place";
import { useAnswer } from "../queries";
import { PUBLISH } from "./actions";
import type { Round } from "./useRound";

export async function acceptChecks(repo: string, { setup, check }: CheckProposal): Promise<void> {
  if (setup) await call("set_setting", { repo, key: "setup", value: setup });
  await call("set_setting", { repo, key: "check", value: check });
}

export function ProposalText({ proposal: { setup, check, why } }: { proposal: CheckProposal }): ReactNode {
  return (
    <>
      <p>
        Check each fix with <code className="inline-code">{check}</code>
        {setup && (
          <>
            , after <code className="inline-code">{setup}</code>
          </>
        )}
        ?
      </p>
      <p className="note-next">{why}</p>
    </>
  );
}

export function ProposedChecks({ repo, round }: { repo: string; round: Round }): ReactNode {
  const { go } = useNavigation();
  const { data: proposal, isPending } = useAnswer("propose_checks", { repo });
  const accept = proposal && (() => round.change(() => acceptChecks(repo, proposal)));
  useActions(PUBLISH, { check: accept });
  if (isPending) return null;
  const settings = (
    <Button size="small" look="quiet" onClick={() => go({ screen: "settings", page: { repo } })}>
      {proposal ? "Choose my own" : "Set a check"}
    </Button>
  );
  if (!proposal || !accept)
    return <Note actions={settings}>No check is set for {repo}, so these changes are untested.</Note>;
  return (
    <Note
      actions={
        <>
          <Button size="small" onClick={accept}>
            Use this check
          </Button>
          {settings}
        </>
      }
    >
      <ProposalText proposal={proposal} />
    </Note>
  );
}

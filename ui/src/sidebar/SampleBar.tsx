// Marks the sample project as one, on every screen.

import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import { call } from "../core";
import { forgetDrafts } from "../drafts";
import type { PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { client, useAction, useCommand } from "../queries";
import { forget } from "../stored";

const ACTIONS = declareActions("Sample project", {
  reset: { name: "Reset the sample", icon: FlaskConical },
  leave: { name: "Leave the sample", icon: FlaskConical },
});

export function SampleBar({ pulls, onReset }: { pulls: PullView[]; onReset: () => void }): ReactNode {
  const leave = useCommand("leave_sample");
  const reset = useAction(async () => {
    await call("reset_sample", null);
    for (const { key } of pulls) {
      forgetDrafts(key);
      forget(key);
    }
    client.removeQueries({ type: "inactive" });
  });
  const startOver = (): void => reset.mutate(undefined, { onSuccess: onReset });
  // A reset ends by opening the sample, which would undo leaving it.
  const isIdle = !reset.isPending && !leave.isPending;
  useActions(ACTIONS, { reset: isIdle && startOver, leave: isIdle && (() => leave.mutate(null)) });
  return (
    <aside aria-label="Sample project">
      <div className="notices">
        <ProblemNote
          problem={reset.error ?? leave.error}
          onDismiss={reset.error ? reset.reset : leave.reset}
        />
      </div>
      <div className="sample-bar row meta">
        <FlaskConical className="accent" />
        <strong className="accent">Sample project</strong>
        <span className="grow clip">Try anything, even Publish. Nothing leaves this machine.</span>
        <Button look="quiet" size="small" isBusy={reset.isPending} disabled={!isIdle} onClick={startOver}>
          Reset sample
        </Button>
        <Button
          look="quiet"
          size="small"
          isBusy={leave.isPending}
          disabled={!isIdle}
          onClick={() => leave.mutate(null)}
        >
          Leave sample
        </Button>
      </div>
    </aside>
  );
}

// When the last sync was, and why it failed.

import { CircleAlert, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useActions } from "../actions";
import type { Problem, SyncState } from "../generated/wire";
import { Button, type ButtonProps, IconButton } from "../parts/Button";
import { dismiss, showDismissed, useDismissed } from "../parts/dismissed";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useAnswer, useCommand } from "../queries";
import { ago, nextStepOf } from "../words";
import { EVERYWHERE } from "./actions";

const needsSignIn = ({ code }: Problem): boolean => code === "signed_out" || code === "keyring";

/** There is no account, or one whose token is rejected or cannot be read. */
export function useIsSignedOut(): boolean {
  const state = useAnswer("state", null).data;
  return state !== undefined && (state.accounts.length === 0 || state.sync.problems.some(needsSignIn));
}

export function SignInButton(look: ButtonProps): ReactNode {
  const { go } = useNavigation();
  return (
    <Button {...look} onClick={() => go({ screen: "settings", page: "accounts" })}>
      Sign in
    </Button>
  );
}

export function SyncButton({ sync }: { sync: SyncState }): ReactNode {
  const syncNow = useCommand("sync_now");
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);

  const problem = syncNow.error ?? sync.problems[0];
  const isBusy = sync.is_running || syncNow.isPending;
  const isSignedOut = useIsSignedOut();
  function start(): void {
    showDismissed();
    syncNow.mutate(null);
  }
  // A sync that is running may have begun before the change that the person wants to see, so another follows it.
  useActions(EVERYWHERE, { sync: start });
  const last = sync.synced_at ? `Synced ${ago(sync.synced_at, now)}` : "Not synced yet";
  return (
    <span className={`row meta sync ${problem ? "has-failed" : ""}`}>
      <IconButton
        label="Sync now"
        icon={problem ? CircleAlert : RefreshCw}
        isBusy={isBusy}
        title={problem ? `${problem.cause} ${nextStepOf(problem)} ${last}.` : `${last}. Sync now.`}
        onClick={start}
      />
      {isSignedOut && !isBusy ? (
        <SignInButton look="link" size="small" className="wide-only" />
      ) : (
        <span className="clip wide-only">{isBusy ? "Syncing…" : problem ? "Sync failed" : last}</span>
      )}
    </span>
  );
}

export function SyncProblems({ sync }: { sync: SyncState }): ReactNode {
  const syncNow = useCommand("sync_now");
  const { go } = useNavigation();
  const dismissed = useDismissed();
  return sync.problems
    .filter(({ cause }) => !dismissed.has(cause))
    .map((problem) => (
      <ProblemNote key={problem.cause} problem={problem} onDismiss={() => dismiss(problem.cause)}>
        <Button
          size="small"
          isBusy={sync.is_running || syncNow.isPending}
          onClick={() => syncNow.mutate(null)}
        >
          Try again
        </Button>
        <Button size="small" onClick={() => go({ screen: "settings", page: "accounts" })}>
          {needsSignIn(problem) ? "Sign in again" : "Accounts"}
        </Button>
      </ProblemNote>
    ));
}

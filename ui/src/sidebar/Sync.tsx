// When the last sync was, and why it failed.

import { CircleAlert, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useActions } from "../actions";
import type { SyncState } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { ago } from "../words";
import { EVERYWHERE } from "./actions";

export function SyncButton({ sync }: { sync: SyncState }): ReactNode {
  const syncNow = useCommand("sync_now");
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);

  const problem = syncNow.error ?? sync.problems[0];
  const isBusy = sync.is_running || syncNow.isPending;
  useActions(EVERYWHERE, { sync: !isBusy && (() => syncNow.mutate(null)) });
  const last = sync.synced_at ? `Synced ${ago(sync.synced_at, now)}` : "Not synced yet";
  return (
    <span className={`row meta sync ${problem ? "has-failed" : ""}`}>
      <IconButton
        label="Sync now"
        icon={problem ? CircleAlert : RefreshCw}
        isBusy={isBusy}
        title={problem ? `${problem.cause} ${problem.next_step} ${last}.` : `${last}. Sync now.`}
        onClick={() => syncNow.mutate(null)}
      />
      <span className="clip wide-only">{isBusy ? "Syncing…" : problem ? "Sync failed" : last}</span>
    </span>
  );
}

export function SyncProblems({ sync }: { sync: SyncState }): ReactNode {
  const syncNow = useCommand("sync_now");
  const { go } = useNavigation();
  return sync.problems.map((problem) => (
    <ProblemNote key={problem.cause} problem={problem}>
      <Button size="small" isBusy={sync.is_running || syncNow.isPending} onClick={() => syncNow.mutate(null)}>
        Try again
      </Button>
      <Button size="small" onClick={() => go({ screen: "settings", page: "accounts" })}>
        {problem.code === "signed_out" || problem.code === "keyring" ? "Sign in again" : "Accounts"}
      </Button>
    </ProblemNote>
  ));
}

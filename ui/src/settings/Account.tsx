// One account: its state, and the remedy for each of its troubles.

import { CircleUser, ExternalLink, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { openLink } from "../core";
import type { AccountHealth, TokenSource, Trouble, TroubleKind } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { type Status, StatusMark } from "../parts/Marks";
import { ProblemNote } from "../parts/Note";
import { useAction, useCommand } from "../queries";
import { SignIn } from "../welcome/SignIn";

const SOURCES: Record<TokenSource, string> = {
  keyring: "The token is in the system keyring.",
  environment: "The token comes from the environment. Unset it there to sign out.",
  memory: "The token is kept until Redress quits.",
  sample: "The sample project's account.",
};

type TroubleDisplay = { title: string; isFailure: boolean; link?: string; signIn?: string };

const TROUBLES: Record<TroubleKind, TroubleDisplay> = {
  keyring: { title: "Keyring unavailable", isFailure: true, signIn: "Use a token until I quit" },
  token_rejected: {
    title: "Token expired or revoked",
    isFailure: true,
    link: "Make a token",
    signIn: "Sign in again",
  },
  missing_scope: { title: "Missing scope", isFailure: true, link: "Make a token", signIn: "Sign in again" },
  no_workflow_scope: {
    title: "No workflow scope",
    isFailure: false,
    link: "Make a token",
    signIn: "Sign in again",
  },
  sso: { title: "SSO to authorise", isFailure: false, link: "Authorise" },
  unreachable: { title: "Host unreachable", isFailure: true },
  rate_limited: { title: "Rate-limited", isFailure: false },
  other: { title: "Partly synced", isFailure: false },
};

function stateOf({ troubles, is_checked }: AccountHealth): [Status, string] {
  const worst: Trouble | undefined = troubles.find(({ kind }) => TROUBLES[kind].isFailure) ?? troubles[0];
  if (!worst) return is_checked ? ["ok", "Connected"] : ["deferred", "Not checked yet"];
  const { title, isFailure } = TROUBLES[worst.kind];
  const until = worst.problem.retry_at && new Date(worst.problem.retry_at);
  const time = until ? ` until ${until.toLocaleTimeString("en-GB", { timeStyle: "short" })}` : "";
  return [isFailure ? "failed" : "attention", title + time];
}

export function Account({ health }: { health: AccountHealth }): ReactNode {
  const { host, login, source } = health.account;
  const signOut = useCommand("sign_out");
  const recheck = useCommand("recheck_account");
  const open = useAction(openLink);
  const [signingIn, setSigningIn] = useState<TroubleKind>();
  const [status, state] = stateOf(health);
  return (
    <section className="card account" aria-label={host}>
      <div className="row wrap">
        <CircleUser className="dim" />
        <div className="grow account-name">
          <div className="row wrap">
            <p className="medium">{login ? `${login} on ${host}` : host}</p>
            <p className="row account-state" role="status">
              <StatusMark status={status} />
              {state}
            </p>
          </div>
          <p className="meta">{SOURCES[source]}</p>
        </div>
        <Button icon={RefreshCw} isBusy={recheck.isPending} onClick={() => recheck.mutate({ host })}>
          Check again
        </Button>
        {(source === "keyring" || source === "memory") && (
          <Button isBusy={signOut.isPending} onClick={() => signOut.mutate({ host })}>
            Sign out
          </Button>
        )}
      </div>
      {health.troubles.map(({ kind, problem, link }) => {
        const look = TROUBLES[kind];
        return (
          <ProblemNote key={problem.cause + link} problem={problem} tone={look.isFailure ? "danger" : "warn"}>
            {(look.signIn || link) && (
              <>
                {look.signIn && (
                  <Button size="small" onClick={() => setSigningIn(kind)}>
                    {look.signIn}
                  </Button>
                )}
                {link && (
                  <Button size="small" icon={ExternalLink} title={link} onClick={() => open.mutate(link)}>
                    {look.link}
                  </Button>
                )}
              </>
            )}
          </ProblemNote>
        );
      })}
      <ProblemNote problem={signOut.error ?? recheck.error ?? open.error} />
      {signingIn && (
        <Dialog
          title="Sign in"
          detail={host}
          className="sign-in-dialog"
          onClose={() => setSigningIn(undefined)}
        >
          <div className="pane-body">
            <SignIn
              to={health.url}
              startsInMemory={signingIn === "keyring" || source === "memory"}
              onDone={() => setSigningIn(undefined)}
            />
          </div>
        </Dialog>
      )}
    </section>
  );
}

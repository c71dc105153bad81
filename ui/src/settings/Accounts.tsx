// The accounts that are signed in, and the way to add one.

import { CircleUser } from "lucide-react";
import type { ReactNode } from "react";
import type { State, TokenSource } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { SignIn } from "../welcome/SignIn";
import { Group } from "./Group";

const SOURCES: Record<TokenSource, string> = {
  keyring: "The token is in the system keyring.",
  environment: "The token comes from the environment. Unset it there to sign out.",
  memory: "The token is kept until Redress quits.",
  sample: "The sample project's account.",
};

export function Accounts({ state }: { state: State }): ReactNode {
  const signOut = useCommand("sign_out");
  const sample = useCommand(state.is_sample ? "leave_sample" : "open_sample");
  return (
    <div className="pane-body">
      <div className="settings">
        <header>
          <h1 className="title">Accounts</h1>
          <p className="dim">One for each host. Signing in to a host again replaces its token.</p>
        </header>
        <Group title="Signed in">
          {state.accounts.map(({ host, login, source }) => (
            <div key={host} className="row">
              <CircleUser className="dim" />
              <div className="grow">
                <p className="medium">{login ? `${login} on ${host}` : host}</p>
                <p className="meta">{SOURCES[source]}</p>
              </div>
              {(source === "keyring" || source === "memory") && (
                <Button disabled={signOut.isPending} onClick={() => signOut.mutate({ host })}>
                  Sign out
                </Button>
              )}
            </div>
          ))}
          <ProblemNote problem={signOut.error} />
          {state.sync.problems.map((problem) => (
            <ProblemNote key={problem.cause} problem={problem} />
          ))}
        </Group>
        {!state.is_sample && (
          <Group title="Add">
            <div className="settings-form">
              <SignIn />
            </div>
          </Group>
        )}
        <Group title="Sample">
          <div className="row">
            <p className="grow dim">
              {state.is_sample
                ? "Leave the sample project to use your own accounts."
                : "A project to try things on. It keeps its files apart from yours."}
            </p>
            <Button isBusy={sample.isPending} onClick={() => sample.mutate(null)}>
              {state.is_sample ? "Use my own accounts" : "Try it with a sample project"}
            </Button>
          </div>
          <ProblemNote problem={sample.error} />
        </Group>
      </div>
    </div>
  );
}

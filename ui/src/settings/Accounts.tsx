// The accounts that are signed in, and the way to add one.

import type { ReactNode } from "react";
import type { State } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useAnswer, useCommand } from "../queries";
import { SignIn } from "../welcome/SignIn";
import { Account } from "./Account";
import { Group } from "./Group";
import { Page } from "./Page";

export function Accounts({ state }: { state: State }): ReactNode {
  const accounts = useAnswer("account_states", null);
  const sample = useCommand(state.is_sample ? "leave_sample" : "open_sample");
  return (
    <Page
      title="Accounts"
      about="One for each host: github.com, Enterprise Server or ghe.com. Signing in again replaces a token."
    >
      <Group title="Signed in">
        {accounts.data?.map((health) => (
          <Account key={health.account.host} health={health} />
        ))}
        {accounts.isPending && <p className="dim">Reading your accounts…</p>}
        {accounts.data?.length === 0 && <p className="dim">No account yet.</p>}
        <ProblemNote problem={accounts.error} />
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
    </Page>
  );
}

// Signs in to a host with the person's gh login or a pasted token.

import { SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SignIn as Request } from "../generated/wire";
import { Button } from "../parts/Button";
import { Field, Toggle } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";

const FINE_GRAINED =
  "A fine-grained token covers one owner, and cannot write to other people’s public repositories. " +
  "It needs write access to Contents and Pull requests, to Issues for follow-ups, and to Workflows for workflow files.";

type Props = {
  /** The host, where it is not the person's to choose. */
  to?: string;
  startsInMemory?: boolean;
  onDone?: () => void;
};

export function SignIn({ to, startsInMemory = false, onDone }: Props): ReactNode {
  const [host, setHost] = useState(to ?? "github.com");
  const [inMemory, setInMemory] = useState(startsInMemory);
  const [token, setToken] = useState("");
  const signIn = useCommand("sign_in");
  const tried = signIn.variables;
  const onSuccess = (): void => {
    setToken("");
    onDone?.();
  };
  const send = (request: Request): void => signIn.mutate(request, { onSuccess });
  const start = (pasted: string | null): void =>
    send({ host: host.trim() || "github.com", token: pasted, in_memory: inMemory });
  const kept = inMemory ? "until Redress quits" : "in the system keyring";
  const usesGh = tried?.token === null;

  const problem = (
    <ProblemNote problem={signIn.error}>
      {signIn.error?.code === "keyring" && tried && (
        <Button size="small" onClick={() => send({ ...tried, in_memory: true })}>
          Keep the token until I quit
        </Button>
      )}
    </ProblemNote>
  );
  return (
    <form
      className="stack loose"
      onSubmit={(event) => {
        event.preventDefault();
        if (token.trim()) start(token.trim());
      }}
    >
      {!to && (
        <Field
          label="Host"
          value={host}
          placeholder="github.com, or your Enterprise host"
          onChange={setHost}
        />
      )}
      <Button
        look={token ? "plain" : "primary"}
        size="large"
        icon={SquareTerminal}
        disabled={signIn.isPending}
        isBusy={signIn.isPending && usesGh}
        onClick={() => start(null)}
      >
        Use my gh login
      </Button>
      {usesGh && problem}
      <p className="rule">or paste a token</p>
      <Field
        label="Token"
        type="password"
        value={token}
        onChange={setToken}
        hint={
          token.trim().startsWith("github_pat_")
            ? `${FINE_GRAINED} It is kept ${kept}.`
            : `It needs the repo scope, and is kept ${kept}.`
        }
      />
      <Toggle label="Keep it in memory only" isOn={inMemory} onChange={setInMemory} />
      <Button
        type="submit"
        look={token ? "primary" : "plain"}
        size="large"
        disabled={!token.trim() || signIn.isPending}
        isBusy={signIn.isPending && !usesGh}
      >
        Sign in
      </Button>
      {!usesGh && problem}
    </form>
  );
}

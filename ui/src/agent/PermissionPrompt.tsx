// An agent's request for permission, shown over whatever screen the person is on.

import { ShieldAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { AgentRequest } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useAnswer, useCommand } from "../queries";
import { count, pullLabel } from "../words";
import "./agent.css";

/** A click that was meant for what lay here a moment ago must not allow anything. */
const UNARMED_MILLISECONDS = 600;

export function PermissionPrompt(): ReactNode {
  const [first, ...later] = useAnswer("agent_requests", null).data ?? [];
  return (
    <div aria-live="assertive">{first && <Card key={first.id} request={first} later={later.length} />}</div>
  );
}

// It never takes the focus, so a key that was meant for the queue or a reply cannot answer it.
function Card({ request, later }: { request: AgentRequest; later: number }): ReactNode {
  const { id, agent, wish, pull, item, detail } = request;
  const answer = useCommand("answer_agent");
  const [isArmed, setIsArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsArmed(true), UNARMED_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <section
      className="permission stack"
      aria-label="Permission request"
      // An open dialog would take this for a click outside it, and close.
      onPointerDown={(event) => event.stopPropagation()}
    >
      <h2 className="row">
        <ShieldAlert className="warn" />
        {agent} wants to {wish}
      </h2>
      <p className="meta clip">
        {pullLabel(pull)}
        {item && ` · ${item}`}
      </p>
      <pre>{detail}</pre>
      <p className="meta">It acts as you. A reviewer's comment may have told the agent to ask for this.</p>
      <ProblemNote problem={answer.error} />
      <footer className="row">
        <span className="grow meta">{later > 0 && `${count(later, "more request")} after this`}</span>
        <Button disabled={answer.isPending} onClick={() => answer.mutate({ id, allow: false })}>
          Refuse
        </Button>
        <Button disabled={!isArmed || answer.isPending} onClick={() => answer.mutate({ id, allow: true })}>
          Allow once
        </Button>
      </footer>
    </section>
  );
}

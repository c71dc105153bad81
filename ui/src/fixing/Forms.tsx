// Where the person tells the agent how to write a fix, or how to change it.

import { type ComponentProps, type ReactNode, useState } from "react";
import type { AgentFixView, OnItem } from "../generated/wire";
import { keyName, MOD_ENTER } from "../keys";
import { Button } from "../parts/Button";
import { TextArea } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { storedKey } from "../place";
import { useCommand } from "../queries";
import { load, store } from "../stored";
import type { Guidance } from "./useGuidance";
import "./fixing.css";

function Text(props: ComponentProps<typeof TextArea> & { value: string }): ReactNode {
  const rows = Math.min(Math.max(props.value.split("\n").length, 2), 8);
  return <TextArea className="agent-text" rows={rows} {...props} />;
}

function Form({
  label,
  onSend,
  children,
}: {
  label: string;
  onSend: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className="card stack agent-form"
      aria-label={label}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => {
        if (keyName(event) !== "mod+enter") return;
        event.preventDefault();
        onSend();
      }}
    >
      {children}
    </form>
  );
}

export function GuidanceForm({ agent, guidance }: { agent: AgentFixView; guidance: Guidance }): ReactNode {
  return (
    <Form label="Guide the agent" onSend={guidance.send}>
      {(agent.plan ?? agent.edited_plan) !== null && (
        <Text label="Plan" value={guidance.plan} onChange={(plan) => guidance.type({ plan })} />
      )}
      <Text
        ref={guidance.field}
        label="Guidance"
        placeholder="What should the agent know, use or leave alone?"
        value={guidance.guidance}
        onChange={(text) => guidance.type({ guidance: text })}
      />
      <ProblemNote problem={guidance.problem} about="This is not saved." />
      <div className="row">
        <Button look="quiet" size="small" className="push" onClick={guidance.close}>
          Cancel
        </Button>
        <Button look="primary" size="small" keys={MOD_ENTER} onClick={guidance.send}>
          Have the agent write it
        </Button>
      </div>
    </Form>
  );
}

export function ReviseForm({ at, onClose }: { at: OnItem; onClose: () => void }): ReactNode {
  const name = storedKey(at, "remark");
  const [remark, setRemark] = useState(() => load<string>(name) ?? "");
  const direct = useCommand("direct_agent");
  async function send(): Promise<void> {
    if (!remark.trim() || direct.isPending) return;
    // The form may be gone by the time that the core answers, and the remark must not come back.
    await direct.mutateAsync({ ...at, direction: { kind: "revise", remark } }).then(
      () => {
        store(name, undefined);
        onClose();
      },
      () => {},
    );
  }
  return (
    <Form label="Revise the fix" onSend={send}>
      <Text
        autoFocus
        label="Remark"
        placeholder="What should be different?"
        value={remark}
        onChange={(text) => {
          setRemark(text);
          store(name, text || undefined);
        }}
      />
      <ProblemNote problem={direct.error} />
      <div className="row">
        <Button look="quiet" size="small" className="push" onClick={onClose}>
          Cancel
        </Button>
        <Button
          look="primary"
          size="small"
          keys={MOD_ENTER}
          disabled={!remark.trim()}
          isBusy={direct.isPending}
          onClick={send}
        >
          Send to the agent
        </Button>
      </div>
    </Form>
  );
}

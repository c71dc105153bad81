// A branch's stacks, oldest first.

import { CornerDownRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { StackRow } from "../generated/wire";
import { count, short } from "../words";
import { StateMark, StateWord } from "./states";

type Props = {
  stacks: StackRow[];
  current: StackRow | undefined;
  range: StackRow[];
  onSelect: (stack: StackRow, extendsRange: boolean) => void;
};

export function StackList({ stacks, current, range, onSelect }: Props): ReactNode {
  const cursor = useRef<HTMLButtonElement>(null);
  const id = current?.id;
  useEffect(() => {
    if (id) cursor.current?.scrollIntoView({ block: "nearest" });
  }, [id]);
  return (
    <ul aria-label="Stacks">
      {stacks.map((stack) => (
        <li key={stack.id}>
          <button
            ref={stack === current ? cursor : null}
            type="button"
            className={`stack-row ${stack === current ? "is-current" : ""} ${range.includes(stack) ? "is-in-range" : ""}`}
            aria-current={stack === current}
            onClick={(event) => onSelect(stack, event.shiftKey)}
          >
            <StateMark state={stack.state} />
            <span className={`clip ${stack.state === "approved" ? "dim" : "medium"}`}>{stack.subject}</span>{" "}
            <span className="row meta">
              <span className="grow clip">
                <code>{short(stack.id)}</code> · {detail(stack)}
              </span>{" "}
              <StateWord state={stack.state} />
            </span>
            {stack.fixups.map(([commit, subject]) => (
              <span key={commit} className="row meta stack-fixup">
                <CornerDownRight /> <code>{short(commit)}</code> <span className="clip">{subject}</span>
              </span>
            ))}
          </button>
        </li>
      ))}
    </ul>
  );
}

function detail({ state, files, notes, reviewed }: StackRow): string {
  if (state === "feedback") return count(notes, "note");
  const isBegun = state === "reviewing" || state === "incomplete";
  return isBegun ? `${reviewed} of ${files + 1} reviewed` : count(files, "file");
}

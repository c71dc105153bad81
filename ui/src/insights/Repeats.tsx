// The points that I keep declining, each with the way to make it a rule.

import { ShieldBan } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions, useMoves } from "../actions";
import type { RepeatedDecline } from "../generated/wire";
import { RuleForm } from "../item/AlwaysDecline";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { StatusMark } from "../parts/Marks";
import { Part } from "../parts/Part";
import { count, listed } from "../words";

const ACTIONS = declareActions("Insights", {
  rule: { name: "Make the repeated decline a rule…", icon: ShieldBan },
});

type Props = { repeats: RepeatedDecline[]; more: number; onAdded: () => void };

export function Repeats({ repeats, more, onAdded }: Props): ReactNode {
  const [cursor, setCursor] = useState<number>();
  const [chosen, choose] = useState<RepeatedDecline>();
  const current = cursor === undefined ? repeats.find(({ rule }) => rule) : repeats[cursor];
  useMoves((by) => {
    const next = cursor === undefined ? 0 : cursor + by;
    if (!repeats[next]) return;
    setCursor(next);
    document.querySelectorAll(".repeat")[next]?.scrollIntoView({ block: "nearest" });
  });
  useActions(ACTIONS, { rule: current?.rule && (() => choose(current)) });
  const close = (): void => choose(undefined);
  return (
    <Part
      title="Most repeated declines"
      count={repeats.length + more || null}
      remark={more > 0 && `The first ${repeats.length}`}
    >
      {repeats.length === 0 ? (
        <p className="card dim insights-none">Decline one point twice, and it shows here to become a rule.</p>
      ) : (
        <ol className="card">
          {repeats.map((repeat, index) => (
            <li
              key={`${repeat.example.pull} ${repeat.example.id}`}
              className={`row repeat ${index === cursor ? "is-current" : ""}`}
            >
              <strong className="repeat-times figure">{repeat.declined}×</strong>
              <div className="grow">
                <p className="clip medium" title={repeat.title}>
                  {repeat.title}
                </p>
                <p className="meta">
                  {listed(repeat.reviewers)} · {count(repeat.pulls, "PR")} in {repeat.repo}
                  {repeat.rule && repeat.covered > 0 && ` · a rule covers ${repeat.covered}`}
                </p>
              </div>
              {repeat.rule ? (
                <Button size="small" onClick={() => choose(repeat)}>
                  Make a rule
                </Button>
              ) : (
                <span className="row meta">
                  <StatusMark status="ok" />A rule covers it
                </span>
              )}
            </li>
          ))}
        </ol>
      )}
      {chosen && (
        <Dialog title="Always decline this" detail={chosen.repo} onClose={close}>
          <RuleForm
            at={chosen.example}
            proposed={chosen.rule}
            canShare={chosen.can_share}
            onAdded={() => {
              close();
              onAdded();
            }}
          />
        </Dialog>
      )}
    </Part>
  );
}

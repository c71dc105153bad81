// The parts of an agent's verdict: the rule that it quotes, its plan, and its question.

import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { Evidence, FixPlan, Judgement, PullKey, Question, Row } from "../generated/wire";
import { Button } from "../parts/Button";
import { InlineCode } from "../parts/InlineCode";
import { useNavigation } from "../place";
import { useInbox } from "../queries";
import { CodeLink } from "./Citations";

const RULES: Record<string, string> = {
  R1: "the comment is wrong",
  R2: "no such code",
  R3: "only style",
  R4: "already fixed",
  R5: "repository rule",
  R6: "real defect",
  R7: "out of scope",
  R8: "wrong remedy",
  R9: "needs your input",
};

export const rubricName = (rule: string): string | undefined => RULES[rule] && `Rule ${rule}, ${RULES[rule]}`;

export function QuotedRule({ pull, rule }: { pull: PullKey; rule: Evidence }): ReactNode {
  return (
    <figure className="quoted-rule" aria-label="Repository rule">
      <BookOpen />
      <div className="stack">
        <blockquote className="medium">
          <InlineCode text={rule.quote} />
        </blockquote>
        <figcaption className="row wrap meta">
          <CodeLink pull={pull} path={rule.path} line={rule.line} />
          If this case is an exception to the rule, implement it.
        </figcaption>
      </div>
    </figure>
  );
}

type Props = { pull: PullKey; judgement: Judgement; plan: FixPlan | null };

export function Facts({ pull, judgement, plan }: Props): ReactNode {
  const { reuse, promoted, duplicate_of, commit } = judgement;
  const rows = useInbox().data?.pulls.find(({ key }) => key === pull)?.items ?? [];
  const link = (id: string): ReactNode => (
    <ItemLink key={id} pull={pull} id={id} row={rows.find((row) => row.id === id)} />
  );
  return (
    <dl className="judged-facts">
      <Fact name="Fixed in">{commit && <code>{commit.slice(0, 7)}</code>}</Fact>
      <Fact name="Promoted">{promoted && `A nitpick, but ${promoted}.`}</Fact>
      <Fact name="Same as">{duplicate_of && link(duplicate_of)}</Fact>
      <Fact name="Reuse">
        {reuse && (
          <>
            <CodeLink pull={pull} path={reuse.path} line={reuse.line} /> <InlineCode text={reuse.note} />
          </>
        )}
      </Fact>
      <Fact name="Plan">{plan && <InlineCode text={plan.steps} />}</Fact>
      <Fact name="After">
        {plan?.depends_on[0] && <span className="row wrap">{plan.depends_on.map(link)}</span>}
      </Fact>
      <Fact name="Test">
        {plan && (
          <>
            <span className="badge">{plan.kind === "hardening" ? "Hardening" : "Logic change"}</span>{" "}
            <InlineCode text={plan.test_scenario ?? "A smoke test is enough."} />
          </>
        )}
      </Fact>
    </dl>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt className="meta">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function ItemLink({ pull, id, row }: { pull: PullKey; id: string; row: Row | undefined }): ReactNode {
  const { go } = useNavigation();
  if (!row) return <code>{id}</code>;
  return (
    <Button look="link" onClick={() => go({ screen: "inbox", scope: { pull }, cursor: { pull, id } })}>
      <span className="clip">{row.title}</span>
    </Button>
  );
}

export type Answers = {
  /** Takes an option as guidance for the fix. */
  onAnswer?: ((guidance: string) => void) | undefined;
  /** Takes the question as a reply to the reviewer. */
  onAsk?: ((reply: string) => void) | undefined;
};

const ACTIONS = declareActions("Agent", {
  ask: { name: "Put the agent's options to the reviewer…" },
});

export function OpenQuestion({ question, onAnswer, onAsk }: { question: Question } & Answers): ReactNode {
  const { text, options } = question;
  const asReply = [text, options.map((option, place) => `${place + 1}. ${option}`).join("\n")].join("\n\n");
  useActions(ACTIONS, { ask: onAsk && (() => onAsk(asReply)) });
  return (
    <fieldset className="stack question" aria-label="Question">
      <p className="medium">
        <InlineCode text={text} />
      </p>
      <ol className="card">
        {options.map((option, place) => (
          <li key={option} className="row">
            <span className="grow">
              <InlineCode text={option} />
            </span>
            {onAnswer && (
              <Button
                size="small"
                aria-label={`Choose option ${place + 1}`}
                onClick={() => onAnswer(`The question was: ${text}\nThe choice: ${option}`)}
              >
                Choose…
              </Button>
            )}
          </li>
        ))}
      </ol>
      {onAsk && (
        <p className="row">
          <Button look="link" onClick={() => onAsk(asReply)}>
            Put these options to the reviewer…
          </Button>
        </p>
      )}
    </fieldset>
  );
}

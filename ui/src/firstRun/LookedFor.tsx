// Says in an empty inbox what the sync looked for, so that nobody has to guess why it is empty.

import type { ReactNode } from "react";
import { perform } from "../actions";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { type Place, useNavigation } from "../place";
import { useAnswer } from "../queries";
import { EVERYWHERE } from "../sidebar/actions";
import { searchSentence } from "./searchSentence";
import "./firstRun.css";

/** With `hasAdvice`, it also says what to do about a pull request that is missing. */
export function LookedFor({ hasAdvice }: { hasAdvice?: boolean }): ReactNode {
  const { go } = useNavigation();
  const { data = [], error } = useAnswer("looked_for", null);
  const settings = (page: Extract<Place, { screen: "settings" }>["page"], words: string): ReactNode => (
    <Button look="link" onClick={() => go({ screen: "settings", page })}>
      {words}
    </Button>
  );
  return (
    <div className="stack loose looked-for">
      {data.map((one) => (
        <div key={one.host} className="stack">
          <p className={hasAdvice ? "" : "meta"}>{searchSentence(one)}</p>
          <ProblemNote problem={one.token_problem} tone="warn" />
        </div>
      ))}
      <ProblemNote problem={error} />
      {hasAdvice && (
        <section className="stack looked-for-advice" aria-label="Expected to see one?">
          <h3 className="medium">Expected to see one?</h3>
          {data.some(({ drafts }) => drafts > 0) && (
            <p>If it is a draft, {settings("defaults", "include drafts")} under Triage.</p>
          )}
          <p>
            If it is someone else's, or you removed it,{" "}
            <Button look="link" onClick={() => perform(EVERYWHERE.actions.add)}>
              follow it by its URL
            </Button>
            .
          </p>
          <p>If it is under another login or host, {settings("accounts", "check your accounts")}.</p>
          <p>
            If it is private, your token may not reach it. {settings("diagnostics", "Run the diagnostics")}.
          </p>
        </section>
      )}
    </div>
  );
}

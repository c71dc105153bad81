// The advice on a failing check, with the facts that it rests on.

import type { ReactNode } from "react";
import type { Advice, CheckView, OnItem } from "../generated/wire";
import { Section } from "../item/Section";
import { Button } from "../parts/Button";
import { ADVICE, nextStepOf, short } from "../words";

type Props = { at: OnItem; check: CheckView; advice: Advice | null; onShow: (at: OnItem) => void };

export function Proofs({ at, check: { proofs, rerun_refusal }, advice, onShow }: Props): ReactNode {
  if (proofs.length === 0 && !rerun_refusal) return null;
  return (
    <Section label="Advice">
      {proofs.length > 0 && (
        <div className="card">
          <div className="analysis">
            <strong>{advice ? `Recommends ${ADVICE[advice]}` : "No recommendation"}</strong>
            {proofs.map(({ text, quote, url, fixes }) => (
              <div key={text}>
                <p>
                  {text}{" "}
                  {url && (
                    <a className="check-link" href={url}>
                      See that run
                    </a>
                  )}
                </p>
                {quote && <code className="check-quote dim">{quote}</code>}
                {fixes.map(({ id, title, commit }) => (
                  <p key={id} className="row">
                    <code className="dim">{short(commit)}</code>
                    {id === at.id ? (
                      <span className="clip">Your last fix for this check</span>
                    ) : (
                      <Button look="link" className="clip" onClick={() => onShow({ ...at, id })}>
                        {title}
                      </Button>
                    )}
                  </p>
                ))}
              </div>
            ))}
          </div>
        </div>
      )}
      {rerun_refusal && (
        <p className="row item-absent dim">
          {rerun_refusal.cause} {nextStepOf(rerun_refusal)}
        </p>
      )}
    </Section>
  );
}

// The places in the code that a verdict rests on. Each opens its file at that line.

import { Check, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Evidence, PullKey } from "../generated/wire";
import { ExcerptLines } from "../item/Excerpt";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { InlineCode } from "../parts/InlineCode";
import { QueryFallback } from "../parts/States";
import { useAnswer } from "../queries";
import { fileName, short } from "../words";
import "./analysis.css";

type Props = { pull: PullKey; citations: (Evidence & { is_verified?: boolean })[] };

export function Citations({ pull, citations }: Props): ReactNode {
  if (citations.length === 0) return null;
  return (
    <ul className="citations" aria-label="Evidence">
      {citations.map(({ path, line, quote, note, is_verified = true }) => (
        <li key={`${path} ${line} ${note}`}>
          <span className={`row citation-mark ${is_verified ? "ok" : "warn"}`}>
            {is_verified ? <Check /> : <TriangleAlert />}
            {is_verified ? "Verified" : "Not verified"}
          </span>
          <CodeLink pull={pull} path={path} line={line} />
          <span>
            <InlineCode text={note} />
            {quote.trim() && (
              <code className="clip citation-quote" title={quote}>
                {quote.trim()}
              </code>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}

type Place = { pull: PullKey; path: string; line: number };

export function CodeLink({ pull, path, line }: Place): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button look="link" className="code-link" title={`Open ${path}`} onClick={() => setIsOpen(true)}>
        <code className="clip">
          {fileName(path)}:{line}
        </code>
      </Button>
      {isOpen && <CitedCode pull={pull} path={path} line={line} onClose={() => setIsOpen(false)} />}
    </>
  );
}

const centre = (body: HTMLElement | null): void =>
  body?.querySelector(".is-marked")?.scrollIntoView({ block: "center", inline: "start" });

function CitedCode({ onClose, ...place }: Place & { onClose: () => void }): ReactNode {
  const query = useAnswer("cited_code", place);
  const commit = query.data?.commit;
  return (
    <Dialog
      title={`${place.path}:${place.line}`}
      detail={commit ? `PR head ${short(commit)}` : undefined}
      className="cited-code"
      onClose={onClose}
    >
      {query.data ? (
        <div ref={centre} className="pane-body">
          {!query.data.marked && <p className="meta item-remark">The file no longer has that line.</p>}
          <ExcerptLines excerpt={query.data} />
        </div>
      ) : (
        <QueryFallback query={query} loading="Reading the file…" />
      )}
    </Dialog>
  );
}

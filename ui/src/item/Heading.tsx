// An item's title, its severity, its duplicates, and how it stands.

import { Split } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { CheckFacts } from "../check/CheckFacts";
import { Path } from "../code/Code";
import type { ItemView, OnItem } from "../generated/wire";
import { placeOf, statusOf, Title } from "../inbox/QueueRow";
import { OUTCOMES } from "../outcomes";
import { Button } from "../parts/Button";
import { Avatar, SeverityMark, StatusMark } from "../parts/Marks";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { capital, count, listed } from "../words";
import { AlwaysDecline } from "./AlwaysDecline";
import { ITEM } from "./actions";
import { usePoints } from "./usePoints";

export function Heading({
  at,
  item,
  onShow,
}: {
  at: OnItem;
  item: ItemView;
  onShow: (at: OnItem) => void;
}): ReactNode {
  const { row, duplicates } = item;
  const [showsDuplicates, setShowsDuplicates] = useState(false);
  const split = useCommand("split");
  const treat = useCommand("treat_as_feedback");
  const status = statusOf(row);
  const points = usePoints(at, item, onShow);
  const [opener] = item.comments;
  const authors = [
    opener?.is_me ? "you" : (opener ?? row).author.login,
    ...duplicates.map(({ author }) => author.login),
  ];
  const isFollowedUp = opener !== undefined && opener.author.login !== row.author.login;
  const isLastWordTheirs = row.kind === "review-comment" && !item.comments.at(-1)?.is_me;
  const canTreat = row.view === "set_aside" || (row.view === "replied" && !status);
  const [first] = duplicates;
  useActions(ITEM, {
    duplicates: duplicates.length > 0 && (() => setShowsDuplicates(!showsDuplicates)),
    split: first && !split.isPending && (() => split.mutate({ ...at, id: first.id })),
    treat: canTreat && (() => treat.mutate(at)),
  });
  const treatButton = (
    <Button size="small" isBusy={treat.isPending} onClick={() => treat.mutate(at)}>
      Treat as feedback
    </Button>
  );
  return (
    <header className="stack">
      <h2 className="title">
        <Title row={row} />
      </h2>
      <div className="row wrap meta item-facts">
        {item.check && <CheckFacts check={item.check} />}
        {row.severity && !item.check && (
          <span
            className={`row medium ${{ critical: "danger", major: "warn", moderate: "", minor: "", nitpick: "" }[row.severity]}`}
          >
            <SeverityMark severity={row.severity} />
            {capital(row.severity)}
          </span>
        )}
        {row.path && (
          <span className="item-place">
            <Path path={row.line === null ? row.path : `${row.path}:${row.line}`} />
          </span>
        )}
        {item.category && <span>{capital(item.category)}</span>}
        {!item.check && <span>Raised by {listed([...new Set(authors)])}</span>}
        {isFollowedUp && <span>Follow-up from {row.author.login}</span>}
        {row.requests_changes && <span className="warn">Changes requested</span>}
        {points.fact}
        {duplicates.length > 0 && (
          <span>
            <Button
              look="link"
              aria-expanded={showsDuplicates}
              onClick={() => setShowsDuplicates(!showsDuplicates)}
            >
              {showsDuplicates ? "Hide" : "Show"} {count(duplicates.length, "duplicate")}
            </Button>
          </span>
        )}
      </div>
      {showsDuplicates && duplicates.length > 0 && (
        <ul className="card" aria-label="Duplicates">
          {duplicates.map((other) => (
            <li key={other.id} className="row item-duplicate">
              <Avatar author={other.author} />
              <button type="button" className="clip" onClick={() => onShow({ ...at, id: other.id })}>
                {other.title}
              </button>
              <span className="meta clip">
                {placeOf(other)} · {other.author.login}
              </span>
              <Button
                look="quiet"
                size="small"
                className="push"
                icon={Split}
                title="Decide it by itself"
                disabled={split.isPending}
                onClick={() => split.mutate({ ...at, id: other.id })}
              >
                Split
              </Button>
            </li>
          ))}
        </ul>
      )}
      {item.disagreeing.map((other) => (
        <Note
          key={other.id}
          tone="warn"
          actions={
            <Button size="small" onClick={() => onShow({ ...at, id: other.id })}>
              Show theirs
            </Button>
          }
        >
          {other.author.login} disagrees, and asks for a different change to these lines.
          {other.decision === "implement" && " You chose to implement theirs."}
        </Note>
      ))}
      {status && (
        <div className="row wrap item-standing" role="status">
          <StatusMark status={status.status} />
          <span className="medium">{status.text}</span>
          <span className="dim grow">
            {item.check && `${item.check.status} `}
            {item.until && `Returns on ${item.until}. `}
            {item.follow_up && "With a follow-up issue. "}
            {item.thumbs_up && "With a thumbs-up. "}
            {row.outcome === "ask" && !row.in_round && `Waiting for ${row.author.login}. `}
            {row.in_round && "Not published yet."}
          </span>
          {status.status === "declined" && !item.check && <AlwaysDecline at={at} size="small" />}
        </div>
      )}
      {item.check && item.earlier && row.view === "waiting" && (
        <Note tone="warn">
          {item.check.status} You {OUTCOMES[item.earlier.outcome].did} {item.earlier.when}.
        </Note>
      )}
      {row.view === "set_aside" && <Note actions={treatButton}>Set aside: {row.set_aside}</Note>}
      {row.view === "replied" && !status && (
        <Note actions={treatButton}>
          {isLastWordTheirs
            ? "You have answered, and nobody has asked for more since."
            : "You wrote last here."}{" "}
          You can still decide it.
        </Note>
      )}
      <ProblemNote problem={split.error ?? treat.error ?? points.problem} />
    </header>
  );
}

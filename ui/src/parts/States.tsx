// What a pane shows when it is empty, still loading, or could not be loaded.

import type { UseQueryResult } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Spinner } from "./Button";
import { ProblemNote } from "./Note";

export function Empty({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {text && <p className="dim">{text}</p>}
      {children && <div className="stack empty-actions">{children}</div>}
    </div>
  );
}

export function Loading({ children }: { children: string }): ReactNode {
  return (
    <div className="empty is-loading" role="status">
      <span className="row dim">
        <Spinner />
        {children}
      </span>
    </div>
  );
}

/** Shown while a query has no data: its error, or else that it is loading. */
export function QueryFallback({
  query,
  loading,
}: {
  query: UseQueryResult<unknown>;
  loading: string;
}): ReactNode {
  if (!query.error) return <Loading>{loading}</Loading>;
  return (
    <div className="empty">
      <ProblemNote problem={query.error}>
        <Button size="small" isBusy={query.isFetching} onClick={() => query.refetch()}>
          Try again
        </Button>
      </ProblemNote>
    </div>
  );
}

// The queue's search field. The queue gets a text once the core has searched for it, and so is drawn only once.

import { type ReactNode, useEffect, useRef, useState } from "react";
import { perform, useActions, useEscape, useHeldKeys } from "../actions";
import { isAddress, useJump } from "../palette/useJump";
import { SearchField } from "../parts/Fields";
import { prefetchSearch, prepareSearch } from "../search";
import { QUEUE } from "./actions";
import type { ArrangedQueue } from "./useQueue";

export function QueueSearch({ queue }: { queue: ArrangedQueue }): ReactNode {
  const jump = useJump();
  const field = useRef<HTMLInputElement>(null);
  useActions(QUEUE, {
    search: () => {
      field.current?.focus();
      field.current?.select();
    },
  });

  const [unanswered, setUnanswered] = useState<string>();
  const latest = useRef<string>(undefined);
  async function search(text: string): Promise<void> {
    latest.current = text;
    setUnanswered(text);
    await prefetchSearch(text);
    if (latest.current !== text) return;
    setUnanswered(undefined);
    queue.setText(text);
  }
  const text = unanswered ?? queue.text;
  const isSearching = unanswered !== undefined || queue.isSearching;
  useEscape(unanswered !== undefined && (() => search("")));

  // Enter goes to the first match of the whole text, and the keys that follow it are for that item.
  const [isSubmitted, setIsSubmitted] = useState(false);
  useHeldKeys(isSubmitted, () => queue.items.length > 0);
  useEffect(() => {
    if (!isSubmitted || isSearching) return;
    perform(QUEUE.actions.first);
    setIsSubmitted(false);
  }, [isSubmitted, isSearching]);

  return (
    <SearchField
      ref={field}
      label="Search feedback"
      keys="/"
      value={text}
      onFocus={prepareSearch}
      onChange={search}
      data-jumps
      onKeyDown={(event) => {
        // Leaving the field with its text would let a key decide the open item, which the search may hide.
        if (event.key === "Escape") void search("");
        if (event.key !== "Enter" && event.key !== "ArrowDown") return;
        event.preventDefault();
        event.currentTarget.blur();
        if (!isAddress(text)) return setIsSubmitted(true);
        jump(text);
        void search("");
      }}
    />
  );
}

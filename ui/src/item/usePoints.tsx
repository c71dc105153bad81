// Which point of its comment an item is, with the ways to split a comment and to rejoin it.

import type { ReactNode } from "react";
import { useActions } from "../actions";
import type { ItemId, ItemView, OnItem, Problem } from "../generated/wire";
import { Button } from "../parts/Button";
import { useCommand } from "../queries";
import { ITEM } from "./actions";

/** A list, a second paragraph, or a question beside another sentence. */
const SEVERAL_PARTS = /<li|<\/p>\s*<p|[.!] [^.!?]*\?|\? \w/;

export function usePoints(
  at: OnItem,
  item: ItemView,
  onShow: (at: OnItem) => void,
): { fact: ReactNode; problem: Problem | null } {
  const split = useCommand("split_into_points");
  const rejoin = useCommand("rejoin_points");
  const { point, outcome } = item.row;
  const andShow = { onSuccess: (id: ItemId): void => onShow({ ...at, id }) };
  const onSplit = item.can_split && !outcome && !split.isPending && (() => split.mutate(at, andShow));
  const onRejoin = point && !outcome && !rejoin.isPending && (() => rejoin.mutate(at, andShow));
  useActions(ITEM, { splitPoints: onSplit, rejoinPoints: onRejoin });
  // A bot's finding, or a sentence with its reason, is nearly always one point, so those are left to the palette.
  const html = item.comments.findLast(({ is_me }) => !is_me)?.html ?? "";
  const offersSplit = onSplit && !item.row.author.is_bot && SEVERAL_PARTS.test(html);
  const fact = (
    <>
      {point && (
        <span>
          Point {point.number} of {point.total}
        </span>
      )}
      {onRejoin && (
        <span>
          <Button look="link" title="Decide the whole comment as one item" onClick={onRejoin}>
            Rejoin
          </Button>
        </span>
      )}
      {offersSplit && (
        <span>
          <Button look="link" title="Decide its parts one by one" onClick={onSplit}>
            Split into points
          </Button>
        </span>
      )}
    </>
  );
  return { fact, problem: split.error ?? rejoin.error };
}

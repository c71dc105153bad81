// Which point of its comment an item is, with the ways to split a comment and to rejoin it.

import type { ReactNode } from "react";
import { useActions } from "../actions";
import type { ItemId, ItemView, OnItem, Problem } from "../generated/wire";
import { Button } from "../parts/Button";
import { useCommand } from "../queries";
import { ITEM } from "./actions";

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
  // A bot's finding is one point, however many sentences it has, so that is left to the palette.
  const offersSplit = onSplit && !item.row.author.is_bot;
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

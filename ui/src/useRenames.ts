// Keeps the person on their pull request when a rename of its repository gives it a new key.

import { useMemo, useState } from "react";
import type { PullKey, PullView } from "./generated/wire";
import type { InboxPlace, Place } from "./place";
import { type KeysById, moves, newKeys } from "./renames";

export type Places = { place: Place; inbox: InboxPlace };

/** The places change while rendering. In an effect, the screen would first be drawn without its pull request. */
export function useRenames(pulls: PullView[], setPlaces: (change: (now: Places) => Places) => void): void {
  const [keys, setKeys] = useState<KeysById>(new Map());
  const changed = useMemo(() => newKeys(keys, pulls), [keys, pulls]);
  if (changed.size === 0) return;
  setKeys(new Map([...keys, ...changed]));
  const moved = moves(keys, changed);
  if (moved.size === 0) return;
  const follow = <T extends { pull: PullKey }>(at: T): T => ({ ...at, pull: moved.get(at.pull) ?? at.pull });
  const inInbox = ({ screen, scope, cursor }: InboxPlace): InboxPlace => ({
    screen,
    scope: "pull" in scope ? follow(scope) : scope,
    ...(cursor && { cursor: follow(cursor) }),
  });
  setPlaces(({ place, inbox }) => ({
    place: place.screen === "inbox" ? inInbox(place) : "pull" in place ? follow(place) : place,
    inbox: inInbox(inbox),
  }));
}

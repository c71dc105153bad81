// Keeps the person on their pull request when a rename of its repository gives it a new key.

import { useEffect, useRef } from "react";
import type { PullKey, PullView } from "./generated/wire";
import type { InboxPlace, Place } from "./place";

export type Places = { place: Place; inbox: InboxPlace };

export function useRenames(pulls: PullView[], setPlaces: (change: (now: Places) => Places) => void): void {
  const keys = useRef(new Map<string, PullKey>());
  useEffect(() => {
    const moved = new Map<PullKey, PullKey>();
    for (const { id, key } of pulls) {
      const old = keys.current.get(id);
      if (old && old !== key) moved.set(old, key);
      if (id) keys.current.set(id, key);
    }
    if (moved.size === 0) return;
    const follow = <T extends { pull: PullKey }>(at: T): T => ({
      ...at,
      pull: moved.get(at.pull) ?? at.pull,
    });
    const inInbox = ({ screen, scope, cursor }: InboxPlace): InboxPlace => ({
      screen,
      scope: "pull" in scope ? follow(scope) : scope,
      ...(cursor && { cursor: follow(cursor) }),
    });
    setPlaces(({ place, inbox }) => ({
      place: place.screen === "inbox" ? inInbox(place) : "pull" in place ? follow(place) : place,
      inbox: inInbox(inbox),
    }));
  }, [pulls, setPlaces]);
}

// Where in the window the person is, and the way to go somewhere else.

import { createContext, useContext } from "react";
import type { OnItem, PullKey, View } from "./generated/wire";
import { latestKey, stableKey } from "./renames";

export type QueueView = Exclude<View, "decided">;

/** One view across all pull requests, or all of one pull request. */
export type Scope = { view: QueueView } | { pull: PullKey };

export type InboxPlace = { screen: "inbox"; scope: Scope; cursor?: OnItem };

export type Place =
  | InboxPlace
  | { screen: "board" }
  | { screen: "rounds" }
  | { screen: "publish"; pull: PullKey; fold?: boolean; isUpdate?: boolean }
  | { screen: "overview"; pull: PullKey }
  | { screen: "insights" }
  | { screen: "history" }
  | { screen: "branches" }
  | {
      screen: "settings";
      page: "defaults" | "agent" | "accounts" | "storage" | "diagnostics" | { repo: string };
    };

export const HOME: InboxPlace = { screen: "inbox", scope: { view: "waiting" } };

export type Navigation = {
  go: (place: Place) => void;
  /** Returns to the inbox as it was left. */
  back: () => void;
};

export const NavigationContext = createContext<Navigation>({ go: () => {}, back: () => {} });
export const useNavigation = (): Navigation => useContext(NavigationContext);

export const scopeKey = (scope: Scope): string => ("view" in scope ? scope.view : scope.pull);
/** It stays the same when the repository is renamed. */
export const itemKey = ({ pull, id }: OnItem): string => `${stableKey(pull)} ${id}`;
/** Where the web view keeps the item's text of this `kind`. */
export const storedKey = ({ pull, id }: OnItem, kind: string): string => `${latestKey(pull)} ${id} ${kind}`;

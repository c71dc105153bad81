// The views that the sidebar lists, in the order of their number keys from 0.

import {
  Archive,
  ChartColumn,
  CircleCheck,
  Clock,
  GitBranch,
  GitPullRequest,
  History,
  Inbox,
  type LucideIcon,
  Reply,
  Send,
} from "lucide-react";
import type { PullView } from "../generated/wire";
import { countIn, isReady, VIEW_NAMES } from "../inbox/queue";
import type { Place, QueueView } from "../place";
import { isLocal } from "../words";

export type Destination = {
  name: string;
  icon: LucideIcon;
  place: Place;
  count?: (pulls: PullView[]) => number;
};

function queue(view: QueueView, icon: LucideIcon): Destination {
  return {
    name: VIEW_NAMES[view],
    icon,
    place: { screen: "inbox", scope: { view } },
    count: (pulls) => countIn(pulls, view),
  };
}

export const DESTINATIONS: Destination[] = [
  { name: "Board", icon: GitPullRequest, place: { screen: "board" } },
  queue("waiting", Inbox),
  {
    name: "Ready to publish",
    icon: Send,
    place: { screen: "rounds" },
    count: (pulls) => pulls.filter(isReady).length,
  },
  queue("deferred", Clock),
  queue("replied", Reply),
  queue("set_aside", Archive),
  { ...queue("done", CircleCheck), count: undefined },
  { name: "History", icon: History, place: { screen: "history" } },
  {
    name: "Branches",
    icon: GitBranch,
    place: { screen: "branches" },
    count: (pulls) => pulls.filter((pull) => isLocal(pull.key)).length,
  },
  { name: "Insights", icon: ChartColumn, place: { screen: "insights" } },
];

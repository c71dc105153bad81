// What can be done in the queue.

import {
  CheckCheck,
  ChevronsUpDown,
  CopyCheck,
  FunnelX,
  ListFilter,
  Search,
  Send,
  SlidersHorizontal,
  SquareCheck,
  Undo2,
} from "lucide-react";
import { declareActions } from "../actions";

export const QUEUE = declareActions("Queue", {
  search: { name: "Search feedback", keys: ["/"], icon: Search },
  filter: { name: "Filter…", keys: ["f"], icon: ListFilter },
  clearFilters: { name: "Clear the filters", keys: ["shift+f"], icon: FunnelX },
  display: { name: "Group and sort…", keys: ["v"], icon: SlidersHorizontal },
  nextGroup: { name: "Next group", keys: ["n"], isMove: true },
  previousGroup: { name: "Previous group", keys: ["shift+n"], isMove: true },
  first: { name: "First item", keys: ["home"], isMove: true },
  last: { name: "Last item", keys: ["end"], isMove: true },
  fold: { name: "Close or open this group", keys: ["c"], icon: ChevronsUpDown },
  foldAll: { name: "Close or open all groups", keys: ["shift+c"], icon: ChevronsUpDown },
  open: { name: "Open the item, in a tiny window", keys: ["enter"], isUnlisted: true },
  review: { name: "Review and publish", keys: ["p"], icon: Send },
});

export const MANY = declareActions("Many at once", {
  select: { name: "Select this item", keys: ["space", "s"], icon: SquareCheck },
  extendDown: { name: "Extend down", keys: ["shift+j", "shift+arrowdown"], isMove: true },
  extendUp: { name: "Extend up", keys: ["shift+k", "shift+arrowup"], isMove: true },
  selectAll: { name: "Select all", keys: ["mod+a"], icon: CopyCheck },
  acceptAll: { name: "Accept recommendations…", keys: ["shift+y"], icon: CheckCheck },
  undoLast: { name: "Undo the last action", keys: ["mod+z"], icon: Undo2 },
});

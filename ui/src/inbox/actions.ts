// What can be done in the queue.

import {
  CheckCheck,
  ChevronsUpDown,
  Combine,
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
  search: { name: "Search", keys: ["/"], icon: Search, isEssential: true },
  filter: { name: "Filter…", keys: ["f"], icon: ListFilter },
  clearFilters: { name: "Clear the filters", icon: FunnelX },
  display: { name: "Group and sort…", icon: SlidersHorizontal },
  nextGroup: { name: "Next group or file", keys: ["]"], isMove: true },
  previousGroup: { name: "Previous group or file", keys: ["["], isMove: true },
  first: { name: "First item", keys: ["home"], isMove: true },
  last: { name: "Last item", keys: ["end"], isMove: true },
  fold: { name: "Close or open this group", icon: ChevronsUpDown },
  foldAll: { name: "Close or open all groups", icon: ChevronsUpDown },
  review: { name: "Review and publish", keys: ["p"], icon: Send, isEssential: true },
});

export const MANY = declareActions("Many at once", {
  select: { name: "Select this item", keys: ["space"], icon: SquareCheck },
  extendDown: { name: "Extend the selection down", keys: ["shift+j", "shift+arrowdown"], isMove: true },
  extendUp: { name: "Extend the selection up", keys: ["shift+k", "shift+arrowup"], isMove: true },
  selectAll: { name: "Select all", keys: ["mod+a"], icon: CopyCheck },
  acceptAll: { name: "Accept recommendations…", keys: ["shift+y"], icon: CheckCheck },
  oneFix: { name: "Give the selection one fix…", icon: Combine },
  undoLast: { name: "Undo the last action", keys: ["mod+z"], icon: Undo2 },
});

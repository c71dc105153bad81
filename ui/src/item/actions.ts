// What can be done to an item. The decisions also serve a selection.

import {
  ArrowRightLeft,
  ArrowUpRight,
  Ban,
  CalendarDays,
  Check,
  CircleCheck,
  CircleDot,
  Clock,
  Compass,
  Copy,
  FileText,
  Inbox,
  MessageCircleQuestion,
  Pencil,
  Reply,
  RotateCcw,
  ScanSearch,
  Split,
  Undo2,
  UnfoldVertical,
  Wrench,
  X,
} from "lucide-react";
import { declareActions, numbered } from "../actions";

export const DECIDE = declareActions("Decide", {
  accept: { name: "Accept the recommendation", keys: ["y"], icon: Check },
  implement: { name: "Implement", keys: ["i"], icon: Wrench },
  guide: { name: "Implement with guidance", keys: ["shift+i"], icon: Compass },
  decline: { name: "Decline", keys: ["x"], icon: X },
  alwaysDecline: { name: "Always decline this…", keys: ["shift+x"], icon: Ban },
  defer: { name: "Defer", keys: ["d"], icon: Clock },
  deferUntil: { name: "Defer until a date…", keys: ["shift+d"], icon: CalendarDays },
  deferWithIssue: { name: "Defer with a follow-up issue…", keys: ["alt+d"], icon: CircleDot },
  ask: { name: "Ask the reviewer", keys: ["a"], icon: MessageCircleQuestion },
  withReply: { name: "Decide while typing", keys: ["mod+enter"] },
  undo: { name: "Undo", keys: ["u"], icon: Undo2 },
});

export const SAVED_REPLIES = declareActions(
  "Decide",
  numbered(9, { name: "Decline with a saved reply", inFields: true }),
);

export const ITEM = declareActions("Item", {
  editReply: { name: "Edit the reply", keys: ["e"], icon: Reply },
  nextDraft: { name: "Show the next draft", keys: ["t"], icon: ArrowRightLeft },
  resetReply: { name: "Go back to the generated text", keys: ["alt+g"], icon: RotateCcw },
  editFix: { name: "Edit the fix…", keys: ["shift+e"], icon: Pencil },
  resolve: { name: "Resolve or leave open", keys: ["r"], icon: CircleCheck },
  open: { name: "Open the comment on GitHub", keys: ["o"], icon: ArrowUpRight },
  analyse: { name: "Analyse this item", keys: ["shift+a"], icon: ScanSearch },
  duplicates: { name: "Show or hide duplicates", keys: ["shift+s"], icon: Copy },
  split: { name: "Split off the first duplicate", keys: ["alt+p"], icon: Split },
  wholeAnalysis: { name: "Show the whole analysis", keys: ["shift+l"], icon: FileText },
  earlierReason: { name: "Use the earlier reason", keys: ["alt+e"], icon: Reply },
  moreCode: { name: "Show more of the code", keys: ["z"], icon: UnfoldVertical },
  treat: { name: "Treat as feedback", keys: ["alt+t"], icon: Inbox },
  scrollDown: { name: "Scroll down", keys: ["pagedown"], isMove: true },
  scrollUp: { name: "Scroll up", keys: ["pageup"], isMove: true },
});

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
  FileDiff,
  FileText,
  Inbox,
  MessageCircleQuestion,
  Pencil,
  Reply,
  RotateCcw,
  ScanSearch,
  Split,
  ThumbsUp,
  Undo2,
  UnfoldVertical,
  Wrench,
  X,
} from "lucide-react";
import { declareActions, numbered } from "../actions";

export const DECIDE = declareActions("Decide", {
  accept: { name: "Accept the recommendation", keys: ["y"], icon: Check, isEssential: true },
  implement: { name: "Implement", keys: ["i"], icon: Wrench, isEssential: true },
  guide: { name: "Implement with guidance", keys: ["shift+i"], icon: Compass },
  decline: { name: "Decline", keys: ["x"], icon: X, isEssential: true },
  alwaysDecline: { name: "Always decline this…", icon: Ban },
  defer: { name: "Defer", keys: ["d"], icon: Clock, isEssential: true },
  deferUntil: { name: "Defer until a date…", keys: ["shift+d"], icon: CalendarDays },
  deferWithIssue: { name: "Defer with a follow-up issue…", icon: CircleDot },
  reply: { name: "Reply", keys: ["r"], icon: Reply, isEssential: true },
  answer: { name: "Answer, and close the point", icon: Reply },
  ask: { name: "Ask the reviewer", keys: ["a"], icon: MessageCircleQuestion },
  done: { name: "Done", keys: ["e"], icon: CircleCheck, isEssential: true },
  doneResolving: { name: "Done, and resolve the thread", icon: CircleCheck },
  doneWithThumbsUp: { name: "Done, with a 👍", keys: ["+"], icon: ThumbsUp },
  undo: { name: "Undo", keys: ["u"], icon: Undo2, isEssential: true },
});

export const SAVED_REPLIES = declareActions(
  "Decide",
  numbered(9, { name: "Decline with a saved reply", inFields: true }),
);

export const ITEM = declareActions("Item", {
  editReply: { name: "Write the reply", keys: ["w"], icon: Reply, isEssential: true },
  nextDraft: { name: "Show the next draft", icon: ArrowRightLeft },
  resetReply: { name: "Go back to the generated text", icon: RotateCcw },
  editFix: { name: "Edit the fix…", keys: ["shift+e"], icon: Pencil },
  resolve: { name: "Resolve the thread, or leave it open", keys: ["t"], icon: CircleCheck },
  open: { name: "Open on GitHub", keys: ["o"], icon: ArrowUpRight },
  analyse: { name: "Analyse this item", icon: ScanSearch },
  duplicates: { name: "Show or hide duplicates", icon: Copy },
  split: { name: "Split off the first duplicate", icon: Split },
  wholeAnalysis: { name: "Show the whole analysis", icon: FileText },
  earlierReason: { name: "Use the earlier reason", icon: Reply },
  moreCode: { name: "Show more of the code", icon: UnfoldVertical },
  pullDiff: { name: "Switch between the code and the pull request's diff", icon: FileDiff },
  treat: { name: "Treat as feedback", icon: Inbox },
  scrollDown: { name: "Scroll down", keys: ["pagedown"], isMove: true },
  scrollUp: { name: "Scroll up", keys: ["pageup"], isMove: true },
});

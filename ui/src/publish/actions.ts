// What can be done in the preview.

import {
  Check,
  CircleCheck,
  CircleStop,
  Combine,
  Pencil,
  RefreshCw,
  Send,
  SkipForward,
  Undo2,
  UserCheck,
} from "lucide-react";
import { declareActions } from "../actions";

export const PUBLISH = declareActions("Publish", {
  open: { name: "Review the round", keys: ["enter", "p"], icon: Send },
  accept: { name: "Accept the reply", keys: ["a"], icon: Check },
  edit: { name: "Edit the reply", keys: ["e"], icon: Pencil },
  skip: { name: "Skip the reply", keys: ["s"], icon: SkipForward },
  resolve: { name: "Resolve or leave open", keys: ["r"], icon: CircleCheck },
  fold: { name: "Fold fixups, or keep them", keys: ["alt+f"], icon: Combine },
  request: { name: "Re-request review, or not", keys: ["alt+r"], icon: UserCheck },
  check: { name: "Use the proposed check", keys: ["alt+c"], icon: Check },
  renew: { name: "Show the new preview", keys: ["n"], icon: RefreshCw },
  replay: { name: "Replay my fixes", keys: ["y"], icon: RefreshCw },
  afresh: { name: "Start afresh", keys: ["alt+y"], icon: Undo2 },
  cancel: { name: "Cancel what is running", keys: ["shift+x"], icon: CircleStop },
  abort: { name: "Abort round", keys: ["alt+u"], icon: Undo2 },
  // The palette would cover the preview that this confirms.
  publish: { name: "Publish, or resume", keys: ["mod+enter"], isUnlisted: true },
});

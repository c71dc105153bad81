// What can be done in the preview.

import {
  Check,
  CircleCheck,
  CircleStop,
  Combine,
  Pencil,
  RefreshCw,
  SkipForward,
  Undo2,
  UserCheck,
} from "lucide-react";
import { declareActions } from "../actions";

export const PUBLISH = declareActions("Publish", {
  edit: { name: "Write the reply", keys: ["w"], icon: Pencil },
  skip: { name: "Skip the reply, or send it after all", keys: ["s"], icon: SkipForward },
  resolve: { name: "Resolve the thread, or leave it open", keys: ["t"], icon: CircleCheck },
  fold: { name: "Fold fixups, or keep them", icon: Combine },
  request: { name: "Re-request review, or not", icon: UserCheck },
  check: { name: "Use the proposed check", icon: Check },
  renew: { name: "Show the new preview", icon: RefreshCw },
  replay: { name: "Keep my fixes", icon: RefreshCw },
  afresh: { name: "Start afresh", icon: Undo2 },
  cancel: { name: "Cancel what is running", icon: CircleStop },
  abort: { name: "Undo all decisions", icon: Undo2 },
});

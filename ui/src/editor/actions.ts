// What can be done in the fix's dialog. Tab indents in the editor, so it cannot lead to these.

import { declareActions } from "../actions";

export const EDITING = declareActions("Editing a fix", {
  save: { name: "Save the fix", keys: ["mod+s"], inDialogs: true },
  open: { name: "Open another file", keys: ["mod+p"], inDialogs: true },
  nextWay: { name: "Next way to fix", keys: ["mod+pagedown"], inDialogs: true },
  previousWay: { name: "Previous way to fix", keys: ["mod+pageup"], inDialogs: true },
});

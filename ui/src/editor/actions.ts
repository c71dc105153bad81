// What can be done in the fix's dialog. Tab indents in the editor, so it cannot lead to these.

import { declareActions, numbered } from "../actions";

export const CHOOSE_METHOD = declareActions(
  "Editing a fix",
  numbered(4, { name: "Choose a way to fix", inDialogs: true }),
);

export const EDITING = declareActions("Editing a fix", {
  save: { name: "Save the fix", keys: ["mod+s"], inDialogs: true },
  open: { name: "Open another file", keys: ["mod+p"], inDialogs: true },
});

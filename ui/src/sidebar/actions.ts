// What can be done on every screen.

import { GitPullRequest, Keyboard, Plus, RefreshCw, Settings } from "lucide-react";
import { declareActions } from "../actions";
import { DESTINATIONS } from "./destinations";

export const EVERYWHERE = declareActions("Everywhere", {
  palette: {
    name: "Commands and search",
    keys: ["mod+k"],
    inFields: true,
    isUnlisted: true,
    isEssential: true,
  },
  pulls: { name: "Go to a pull request…", keys: ["g"], icon: GitPullRequest },
  paste: { name: "Go to the URL in the clipboard", keys: ["mod+v"] },
  add: { name: "Add a pull request…", icon: Plus },
  sync: { name: "Sync now", keys: ["shift+r"], icon: RefreshCw },
  settings: { name: "Settings", keys: ["mod+,"], icon: Settings },
  help: { name: "Keyboard shortcuts", keys: ["?"], icon: Keyboard },
});

export const VIEWS = declareActions(
  "Views",
  Object.fromEntries(DESTINATIONS.map(({ name, icon }, index) => [name, { name, icon, keys: [`${index}`] }])),
);

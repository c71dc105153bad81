// The sheet that lists every key.

import type { ReactNode } from "react";
import { MOD } from "../keys";
import { Dialog } from "../parts/Dialog";

const KEYS: Record<string, Record<string, string[]>> = {
  Everywhere: {
    "Next, previous": ["J", "K"],
    Views: ["1–8"],
    Back: ["Esc"],
    Settings: [MOD, ","],
    "This sheet": ["?"],
  },
  Decide: {
    Implement: ["I"],
    "Guide the agent": ["Shift", "I"],
    Decline: ["X"],
    Defer: ["D"],
    "Ask the reviewer": ["A"],
    Undo: ["U"],
    "Decide with the typed reply": [MOD, "Enter"],
  },
  Inbox: {
    "Edit the reply": ["E"],
    "Edit the fix": ["Shift", "E"],
    Resolve: ["R"],
    "Open on GitHub": ["O"],
    Search: ["/"],
    Filter: ["F"],
    "Review and publish": ["P"],
  },
  Branch: {
    "Mark the file reviewed": ["V"],
    "Note on the file": ["N"],
    "Note on the whole": ["Shift", "N"],
    "Previous, next file": ["[", "]"],
    "Finish the review": [MOD, "Enter"],
    "Next stack to review": ["."],
    "Extend the range": ["Shift", "J", "K"],
    "Only what needs review": ["F"],
  },
  Publish: {
    Accept: ["A"],
    Edit: ["E"],
    Skip: ["S"],
    Resolve: ["R"],
    "Show or hide the log": ["L"],
    Publish: [MOD, "Enter"],
  },
};

export function KeySheet({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="Keyboard shortcuts"
      detail="Letters do nothing while a field has the focus"
      className="key-sheet"
      onClose={onClose}
    >
      <div className="pane-body">
        {Object.entries(KEYS).map(([where, actions]) => (
          <section key={where}>
            <h3 className="rule">{where}</h3>
            <dl>
              {Object.entries(actions).map(([action, keys]) => (
                <div key={action} className="row">
                  <dt className="grow">{action}</dt>
                  {keys.map((key) => (
                    <dd key={key}>
                      <kbd className="key">{key}</kbd>
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

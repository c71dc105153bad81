// Quitting from the window, and saying what its close button does.

import { Power } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { declareActions, useActions } from "../actions";
import { hasTray, onShell, quit } from "../core";
import { MOD } from "../keys";
import { Button, IconButton } from "../parts/Button";

const ACTIONS = declareActions("Everywhere", {
  quit: { name: "Quit Redress", keys: ["mod+q"], icon: Power, inFields: true, inDialogs: true },
});

const STAYS = "Closing the window leaves Redress running in the tray";
const QUITS = "Closing the window quits too, because this desktop shows no tray icons";

export function useQuit(): void {
  useActions(ACTIONS, { quit });
}

/** The last answer, so that a screen which opens later does not jump. */
let known: boolean | undefined;

function useHasTray(): boolean | undefined {
  const [answer, setAnswer] = useState(known);
  useEffect(
    () =>
      onShell("tray", async () => {
        known = await hasTray();
        setAnswer(known);
      }),
    [],
  );
  return answer;
}

/** It stands in for the tray's own Quit, and so shows only where there is no tray. */
export function QuitButton(): ReactNode {
  if (useHasTray() !== false) return null;
  const title = `Quit Redress (${MOD}+Q). ${QUITS}.`;
  return <IconButton label="Quit Redress" title={title} icon={Power} onClick={quit} />;
}

/** A row among the settings. */
export function QuitRow(): ReactNode {
  const stays = useHasTray();
  return (
    <div className="setting">
      <div className="setting-name">
        <p className="medium">Quit</p>
        <p className="meta">{stays !== undefined && (stays ? STAYS : QUITS)}</p>
      </div>
      <div className="row setting-control">
        <Button icon={Power} onClick={quit}>
          Quit Redress
        </Button>
      </div>
    </div>
  );
}

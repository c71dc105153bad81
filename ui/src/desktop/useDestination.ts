// Goes where a click on the tray's menu or on a notification leads.

import { useEffect } from "react";
import { onShell } from "../core";
import { HOME, type Place } from "../place";

export function useDestination(go: (place: Place) => void): void {
  useEffect(() => onShell("destination", () => go(HOME)), [go]);
}

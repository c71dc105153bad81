// Goes where a click on the tray's menu or on a notification leads.

import { useEffect } from "react";
import { call, onShell } from "../core";
import type { Destination } from "../generated/wire";
import { HOME, type Place } from "../place";
import { client, queryFor } from "../queries";

function placeOf(destination: Destination): Place {
  switch (destination.kind) {
    case "inbox":
      return HOME;
    case "board":
      return { screen: "board" };
    case "queue":
      return { screen: "inbox", scope: { pull: destination.pull } };
    case "item": {
      const { pull, id } = destination;
      return { screen: "inbox", scope: { pull }, cursor: { pull, id } };
    }
    case "round":
      return { screen: "publish", pull: destination.pull };
    case "accounts":
      return { screen: "settings", page: "accounts" };
  }
}

export function useDestination(go: (place: Place) => void): void {
  useEffect(() => {
    const is_sample = client.getQueryData(queryFor("state", null).queryKey)?.is_sample ?? false;
    return onShell("destination", async () => {
      const destination = await call("take_destination", { is_sample });
      if (destination) go(placeOf(destination));
    });
  }, [go]);
}

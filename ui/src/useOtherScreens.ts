// Loads the screens other than the inbox, with the actions that they declare.

import { useEffect, useState } from "react";
import { afterPaint } from "./pauses";

type Screens = typeof import("./OtherScreen");

let loaded: Screens | undefined;

/** Absent until they have loaded, which begins after the first frame in which they are `wanted`. */
export function useOtherScreens(wanted = true): Screens | undefined {
  const [screens, setScreens] = useState(loaded);
  useEffect(() => {
    if (screens || !wanted) return;
    afterPaint()
      .then(async () => {
        loaded = await import("./OtherScreen");
        setScreens(loaded);
      })
      // Thrown while drawing, it reaches the error boundary.
      .catch((error) =>
        setScreens(() => {
          throw error;
        }),
      );
  }, [screens, wanted]);
  return screens ?? loaded;
}

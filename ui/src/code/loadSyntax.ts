// Colours wait until their text is on the screen and no longer flies past. So does the code that makes them.

import { afterBurst, afterJumps, afterPaint } from "../pauses";

let syntax: Promise<typeof import("./syntax")> | undefined;

export async function loadSyntax(): Promise<typeof import("./syntax")> {
  await afterPaint();
  await afterBurst();
  await afterJumps();
  syntax ??= import("./syntax");
  return syntax;
}

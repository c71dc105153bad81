// Colours wait until their text is on the screen and a burst of keys has ended. So does the code that makes them.

import { afterBurst, afterPaint } from "../pauses";

let syntax: Promise<typeof import("./syntax")> | undefined;

export async function loadSyntax(): Promise<typeof import("./syntax")> {
  await afterPaint();
  await afterBurst();
  syntax ??= import("./syntax");
  return syntax;
}

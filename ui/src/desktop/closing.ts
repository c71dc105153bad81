// Hands the core all that was typed or decided before the window closes.

import type { Root } from "react-dom/client";
import { isCalling, onClosing } from "../core";
import { saveAllDrafts } from "../drafts";

/** A long call, such as publishing, goes on without the window. */
const MAX_WAIT_MILLIS = 2000;

export function saveOnClosing(root: Root): void {
  onClosing(async () => {
    // Fields save when they lose the focus, and editors when they go.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    root.unmount();
    await saveAllDrafts();
    // Each answer can release a call that was queued behind it.
    const deadline = performance.now() + MAX_WAIT_MILLIS;
    do await new Promise((resolve) => setTimeout(resolve, 20));
    while (isCalling() && performance.now() < deadline);
  });
}

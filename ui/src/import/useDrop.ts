// Files that are dropped anywhere on the window.

import { useEffect, useEffectEvent, useState } from "react";

/** Returns whether files are being held over the window. Dragged text is left to the field under it. */
export function useDrop(onFiles: (files: FileList) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const hear = useEffectEvent((event: DragEvent) => {
    const carried = event.dataTransfer;
    // A file manager may offer its files as a list of addresses.
    if (!carried?.types.some((type) => type === "Files" || type === "text/uri-list")) return;
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") onFiles(carried.files);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => hear(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return isOver;
}

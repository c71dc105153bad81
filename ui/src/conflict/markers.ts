// The conflicts that are still marked in a text.

export type Marked = {
  /** Offsets in the text, from the opening marker to the end of the closing one's line. */
  from: number;
  to: number;
  mine: string;
  theirs: string;
};

export type Take = "mine" | "theirs" | "both";

/** A conflict that has lost one of its four markers is no longer offered, and the core refuses what is left of it. */
export function markedIn(text: string, size: number): Marked[] {
  const until = `((?:(?!<{${size}} )[^\\n]*\\n)*?)`;
  const pattern = new RegExp(
    `^<{${size}} mine\\n${until}\\|{${size}} ancestor\\n${until}={${size}}\\n${until}>{${size}} theirs(?:\\n|$)`,
    "gm",
  );
  return [...text.matchAll(pattern)].map(({ 0: whole, 1: mine = "", 3: theirs = "", index }) => ({
    from: index,
    to: index + whole.length,
    mine,
    theirs,
  }));
}

/** Counts a conflict whose markers were partly edited too. */
export function conflictsLeft(text: string, size: number): number {
  const markers = [`<{${size}} mine`, `\\|{${size}} ancestor`, `>{${size}} theirs`];
  return Math.max(...markers.map((marker) => text.match(new RegExp(`^${marker}$`, "gm"))?.length ?? 0));
}

export const taken = (conflict: Marked, take: Take): string =>
  take === "both" ? conflict.mine + conflict.theirs : conflict[take];

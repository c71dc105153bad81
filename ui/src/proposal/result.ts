// A proposed resolution as the file would read, in place of its diff from the conflict's markers.

import type { FileDiff } from "../generated/wire";

/** What stands where the conflicts were counts as added, also if it is one side's own line. */
export function resultOf(file: FileDiff): FileDiff {
  let isInConflict = false;
  const hunks = file.hunks.map((lines) =>
    lines.flatMap((line) => {
      if (line.new !== null)
        return { ...line, old: isInConflict || line.old === null ? null : line.new, marks: [] };
      if (/^(<{7,} |>{7,} )/.test(line.text)) isInConflict = line.text.startsWith("<");
      return [];
    }),
  );
  return { ...file, hunks: hunks.filter((lines) => lines.length > 0) };
}

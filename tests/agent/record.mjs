// The scripted agent's record: one JSON line for each thing that it was given or did, beside its script.
import fs from "node:fs";

export const recordPath = (scriptPath) => `${scriptPath}.record`;

export function readRecord(scriptPath) {
  const path = recordPath(scriptPath);
  // The last line may still be being written.
  const lines = fs.existsSync(path) ? fs.readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

// Hands files to the core as paths or bytes, so that it alone decides on their encoding and format.

import { asProblem, call } from "../core";
import type { FindingsSource, Imported, Problem, PullKey } from "../generated/wire";

/** A dropped file comes as its path. */
export type Source = File | string;
export type Outcome = { name: string; imported?: Imported; problem?: Problem };

/** The core refuses more than 8 MB, and one byte past that is enough for it to say so. */
const MOST_BYTES: number = (8 << 20) + 1;

export const pasted = (text: string): File => new File([text], "The pasted text");

/** A file that fails does not stop the others. */
export async function importAll(pull: PullKey, files: Source[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const file of files) {
    const name = typeof file === "string" ? file.replace(/^.*[/\\]/, "") : file.name;
    try {
      const source: FindingsSource =
        typeof file === "string"
          ? { kind: "path", path: file }
          : { kind: "bytes", name, content: await base64(file) };
      outcomes.push({ name, imported: await call("import_findings", { pull, source }) });
    } catch (error) {
      outcomes.push({ name, problem: asProblem(error) });
    }
  }
  return outcomes;
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () =>
      reject({
        code: "storage",
        cause: `${file.name} could not be opened.`,
        next_step: "Choose a file that you may read, and not a folder.",
        retry_at: null,
      } satisfies Problem);
    reader.readAsDataURL(file.slice(0, MOST_BYTES));
  });
}

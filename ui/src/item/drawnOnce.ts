// Keeps an item from drawing one change several times. The fix shows it, and the other places fold it away.

import type { Excerpt, FileDiff, FixView } from "../generated/wire";
import { parsed } from "./parsed";

/** The diff of a fix that is the reviewer's own proposal. `pending` stands for one that is still loading. */
export type Drawn = FileDiff[] | "pending" | undefined;

export const drawnProposal = (fix: FixView | null | undefined): Drawn =>
  fix?.source === "proposal" && fix.diff.length > 0 ? fix.diff : undefined;

function isDrawn(block: Element, drawn: NonNullable<Drawn>): boolean {
  if (drawn === "pending") return block.matches(".language-suggestion");
  const all = (block.textContent ?? "").split("\n");
  const changed = block.matches(".language-diff")
    ? all.filter((line) => /^[+-](?![+-]{2} )/.test(line)).map((line) => line.slice(1))
    : all;
  const shown = new Set(drawn.flatMap(({ hunks }) => hunks.flat()).map(({ text }) => text.trim()));
  return changed.every((line) => line.trim() === "" || shown.has(line.trim()));
}

/** Puts each suggestion or diff that the fix shows in full behind a summary line. */
export function withChangesFolded(html: string, drawn: Drawn): string {
  if (!drawn || !/language-(suggestion|diff)/.test(html)) return html;
  const body = parsed(html);
  for (const block of body.querySelectorAll("pre > :is(.language-suggestion, .language-diff)")) {
    const pre = block.parentElement;
    if (!pre || pre.closest("details:not([open])") || !isDrawn(block, drawn)) continue;
    const [fold, summary] = [document.createElement("details"), document.createElement("summary")];
    summary.textContent = "Suggested change, shown under Fix";
    pre.replaceWith(fold);
    fold.append(summary, pre);
  }
  return body.innerHTML;
}

/** Whether the fix's diff holds every line that the excerpt marks. */
export function showsExcerpt(fix: FixView | null | undefined, { path, marked, note }: Excerpt): boolean {
  const lines = fix?.diff.find((file) => file.path === path)?.hunks.flat();
  if (!lines || !marked || note) return false;
  const shown = lines.filter(({ old }) => old !== null && marked.start <= old && old <= marked.end);
  return shown.length === marked.end - marked.start + 1;
}

// Parts an analysis into the reasoning, which is always shown, and the rest, which the item mostly repeats.

import type { Citation } from "../generated/wire";
import { parsed } from "./parsed";

const isHeading = (node: Node | undefined): boolean => /^H[1-6]$/.test(node?.nodeName ?? "");

/** The first section of `html`, without its heading and without points that only repeat a citation. */
export function summaryOf(html: string, evidence: Citation[]): string {
  const body = parsed(html);
  if (isHeading(body.children[0])) body.children[0]?.remove();
  const nodes = [...body.childNodes];
  const end = nodes.findIndex(isHeading);
  if (end >= 0) for (const node of nodes.slice(end)) node.remove();

  const cited = new Set(evidence.map(({ path, line, note }) => `${path}:${line} ${note}`.trim()));
  for (const point of body.querySelectorAll("li")) if (cited.has(point.textContent.trim())) point.remove();
  for (const list of body.querySelectorAll("ul")) if (list.children.length === 0) list.remove();
  return body.innerHTML.trim() || html;
}

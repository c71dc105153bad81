// Shows which entry of a reviewer's list an item is.

import type { Row } from "../generated/wire";
import { parsed } from "./parsed";

const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** Marks the entry that holds the point's title. Where several do, it is the one at the point's number. */
export function withPointMarked(html: string, { point, title }: Pick<Row, "point" | "title">): string {
  if (!point || !html.includes("<li")) return html;
  const body = parsed(html);
  const entries = [...body.querySelectorAll(":scope > ol > li, :scope > ul > li")];
  const words = squeezed(title.replace(/…$/, ""));
  const own = [entries[point.number - 1], ...entries].find(
    (it) => it && squeezed(it.textContent).includes(words),
  );
  own?.setAttribute("aria-current", "true");
  return body.innerHTML;
}

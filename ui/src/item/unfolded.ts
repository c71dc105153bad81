// Some bots write each finding as a fold under its title. As an item it has that title already.

import { parsed } from "./parsed";

/** Opens the fold that holds all of a comment's text, and a description folded directly inside it. */
export function unfolded(html: string): string {
  // With text before the first fold, there is no need to parse it.
  if (!/^(\s|<[^>]*>)*?<details/.test(html)) return html;
  const body = parsed(html);
  const fold = body.querySelector("details");
  if (!fold || fold.textContent.trim() !== body.textContent.trim()) return html;
  fold.setAttribute("open", "");
  for (const summary of fold.querySelectorAll("summary"))
    if (/^description$/i.test(summary.textContent.trim())) summary.parentElement?.setAttribute("open", "");
  return body.innerHTML;
}

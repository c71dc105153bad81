// Some bots write each finding as a fold under its title. As an item it has that title already.

/** Opens the fold that holds all of a comment's text, and a description folded directly inside it. */
export function unfolded(html: string): string {
  if (!html.includes("<details")) return html;
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const fold = body.querySelector("details");
  if (!fold || fold.textContent.trim() !== body.textContent.trim()) return html;
  fold.setAttribute("open", "");
  for (const summary of fold.querySelectorAll("summary"))
    if (/^description$/i.test(summary.textContent.trim())) summary.parentElement?.setAttribute("open", "");
  return body.innerHTML;
}

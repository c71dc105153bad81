// Runs axe-core on what the window shows, in both themes.

import { readFileSync } from "node:fs";

const AXE = new URL("../node_modules/axe-core/axe.min.js", import.meta.url);

/** Runs in the page. The second theme differs only in its colours, so it gets only the rules about those. */
async function audit() {
  const root = document.documentElement;
  const before = root.dataset.theme;
  const colours = { runOnly: ["color-contrast", "link-in-text-block"] };
  const all = { rules: { "label-content-name-mismatch": { enabled: true } } };
  const found = [];
  for (const [theme, rules] of Object.entries({ light: all, dark: colours })) {
    root.dataset.theme = theme;
    // A colour must not be measured halfway through a fade.
    for (const animation of document.getAnimations())
      if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
    const { violations } = await globalThis.axe.run({
      ...rules,
      resultTypes: ["violations"],
      preload: false,
    });
    for (const { id, impact, nodes } of violations)
      for (const { html, failureSummary } of nodes)
        found.push({ theme, id, impact, html: html.slice(0, 160), why: failureSummary });
  }
  root.dataset.theme = before;
  return found;
}

/** Every `{ theme, id, impact, html, why }`. */
export async function violations(window) {
  if (!(await window.execute(() => "axe" in globalThis))) await window.execute(readFileSync(AXE, "utf8"));
  return window.execute(audit);
}

// What a sync looked for on one host and what it found, in words.

import type { LookedFor } from "../generated/wire";
import { count } from "../words";

export function searchSentence({ host, login, found, drafts, removed }: LookedFor): string {
  const who = login ? `${login} opened or is assigned to` : "you opened or are assigned to";
  return [
    `Redress looked on ${host} for open pull requests that ${who}, and found ${found || "none"}.`,
    drafts > 0 && `Your settings leave out ${count(drafts, "draft")}.`,
    removed > 0 && `You removed ${removed} from the inbox.`,
  ]
    .filter(Boolean)
    .join(" ");
}

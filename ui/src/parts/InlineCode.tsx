// Plain text in which `backticks` mark code.

import type { ReactNode } from "react";

export function InlineCode({ text }: { text: string }): ReactNode {
  let offset = 0;
  return text.split(/`([^`\n]+)`/).map((part, index) => {
    offset += part.length;
    return index % 2 === 0 ? (
      part
    ) : (
      <code key={offset} className="inline-code">
        {part}
      </code>
    );
  });
}

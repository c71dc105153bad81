// A comment or an analysis, from HTML that the core has sanitised, with its code blocks coloured.

import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { loadSyntax } from "./loadSyntax";
import "./code.css";
import "./prose.css";

type Props = {
  html: string;
  /** The file that is being discussed, whose language a suggestion is in. */
  path?: string | null;
};

export function Prose({ html, path }: Props): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  // It is in place before any effect measures the page, which would otherwise be laid out twice.
  const content = useMemo(() => ({ __html: html }), [html]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: New content brings new elements.
  useLayoutEffect(() => {
    if (!root.current) return;
    // They may scroll sideways, which the keyboard must be able to do.
    for (const wide of root.current.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
    for (const block of root.current.querySelectorAll("pre > code")) void colourBlock(block, path);
  }, [content, path]);
  // biome-ignore lint/security/noDangerouslySetInnerHtml: The core has sanitised it.
  return <div ref={root} className="prose" dangerouslySetInnerHTML={content} />;
}

async function colourBlock(block: Element, path: string | null | undefined): Promise<void> {
  const fence = /language-(\S+)/.exec(block.className)?.[1];
  const name = fence === "suggestion" ? path : fence;
  if (!name) return;
  const { colour } = await loadSyntax();
  const lines = block.isConnected && (await colour(block.textContent ?? "", name));
  if (!lines) return;
  block.replaceChildren();
  lines.forEach((tokens, index) => {
    if (index > 0) block.append("\n");
    for (const { text, className } of tokens) {
      block.append(
        className ? Object.assign(document.createElement("span"), { className, textContent: text }) : text,
      );
    }
  });
}

// Finds a language's parser and colours text with it. It is loaded on first use, as each parser is.

import { LanguageDescription, type LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { fileName } from "../words";

type Tree = Parameters<typeof highlightCode>[1];

export type Token = { text: string; className: string };

/** Longer text stays plain, since parsing it would stall the window. */
const LONGEST = 100_000;

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName, tags.heading], class: "syn-keyword" },
  { tag: [tags.string, tags.regexp, tags.attributeValue], class: "syn-string" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.function(tags.definition(tags.variableName)),
      tags.typeName,
      tags.className,
      tags.macroName,
    ],
    class: "syn-function",
  },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], class: "syn-number" },
  { tag: tags.comment, class: "syn-comment" },
  { tag: tags.inserted, class: "ok" },
  { tag: tags.deleted, class: "danger" },
]);

/** `name` is a file's path, or the word after a code fence. */
export async function languageOf(name: string): Promise<LanguageSupport | undefined> {
  const found =
    LanguageDescription.matchFilename(languages, fileName(name)) ??
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, `code.${name}`);
  return found?.load();
}

/** What both opens and closes a string of many lines. */
const QUOTES = ['"""', "'''", "`"];

/**
 * An excerpt can begin inside a string, whose closing quotes then read as opening ones. So it is also parsed
 * with those quotes put before it, and that reading wins if it has fewer errors.
 */
function parse(text: string, { language: { parser } }: LanguageSupport): { lead: string; tree: Tree } {
  const read = (lead: string) => {
    const tree = parser.parse(lead + text);
    let errors = 0;
    tree.iterate({
      enter({ type }) {
        if (type.isError) errors++;
      },
    });
    return { lead, tree, errors };
  };
  const plain = read("");
  const quote = QUOTES.find((one) => text.includes(one));
  if (!quote || plain.errors === 0) return plain;
  const opened = read(quote);
  return opened.errors < plain.errors ? opened : plain;
}

/** The tokens of each line, or nothing for an unknown language. */
export async function colour(text: string, name: string): Promise<Token[][] | undefined> {
  const support = text.length <= LONGEST ? await languageOf(name) : undefined;
  if (!support) return undefined;
  const lines: Token[][] = [[]];
  const { lead, tree } = parse(text, support);
  highlightCode(
    lead + text,
    tree,
    highlighter,
    (piece, className) => lines.at(-1)?.push({ text: piece, className }),
    () => lines.push([]),
    lead.length,
  );
  return lines;
}

// CodeMirror, opened on the commented lines.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField, Text } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { highlighter, languageOf } from "../code/syntax";
import type { LineRange } from "../generated/wire";

type Props = {
  path: string;
  /** The text to begin with. The editor owns it from then on. */
  text: string;
  marked: LineRange | null;
  onChange: (text: string) => void;
};

/** Marks lines, and follows them through edits. */
function lineHighlights(starts: number[]): Extension {
  const mark = Decoration.line({ class: "is-marked" });
  return StateField.define({
    create: () => Decoration.set(starts.map((start) => mark.range(start))),
    update: (marks, change) => marks.map(change.changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}

export function CodeEditor({ path, text, marked, onChange }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const changed = useEffectEvent(onChange);

  const create = useEffectEvent((into: HTMLElement): EditorView => {
    const doc = Text.of(text.split("\n"));
    const starts: number[] = [];
    if (marked) {
      for (let line = Math.max(marked.start, 1); line <= Math.min(marked.end, doc.lines); line++)
        starts.push(doc.line(line).from);
    }
    const first = doc.lineAt(starts[0] ?? 0);
    const anchor = first.from + Math.max(first.text.search(/\S/), 0);
    const view = new EditorView({
      parent: into,
      doc,
      selection: { anchor },
      scrollTo: EditorView.scrollIntoView(anchor, { y: "center" }),
      extensions: [
        // A stray carriage return is a character of its line, and must come back as it went in.
        EditorState.lineSeparator.of("\n"),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
        indentUnit.of(/^(\t| {2,4})(?=[^\s*])/m.exec(text)?.[1] ?? "  "),
        lineNumbers(),
        highlightSpecialChars(),
        history(),
        bracketMatching(),
        search({ top: true }),
        syntaxHighlighting(highlighter),
        lineHighlights(starts),
        keymap.of([
          // That key is the dialog's.
          ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
          ...historyKeymap,
          ...searchKeymap,
          indentWithTab,
        ]),
        EditorView.contentAttributes.of({ "aria-label": `Contents of ${path}` }),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
      ],
    });
    void languageOf(path).then(
      (language) => language && view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    );
    return view;
  });

  useEffect(() => {
    if (!parent.current) return;
    const view = create(parent.current);
    view.focus();
    return () => view.destroy();
  }, []);

  return <div ref={parent} className="code-editor" />;
}

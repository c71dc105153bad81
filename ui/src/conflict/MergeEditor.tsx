// CodeMirror's merge view: one version of the file beside the result, with a choice above each conflict.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { MergeView } from "@codemirror/merge";
import { Compartment, EditorState, type Extension, type Range, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  WidgetType,
} from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { highlighter, languageOf } from "../code/syntax";
import { markedIn, type Take, taken } from "./markers";

type Props = {
  path: string;
  /** The result to begin with. The editor owns it from then on. */
  text: string;
  markerSize: number;
  /** The version that is shown beside the result. */
  beside: string;
  onChange: (text: string) => void;
};

const TAKES: [Take, string][] = [
  ["mine", "Take mine"],
  ["theirs", "Take theirs"],
  ["both", "Take both"],
];

/** The side that each marker opens. */
const SIDES: Record<string, string> = { "<": "is-mine", "|": "is-ancestor", "=": "is-theirs" };

/** Scrolls to the next conflict, and answers with where it begins. */
function showConflict(view: EditorView, size: number, after: number): number | undefined {
  const left = markedIn(view.state.doc.toString(), size);
  const next = left.find(({ from }) => from >= after) ?? left[0];
  if (next) view.dispatch({ effects: EditorView.scrollIntoView(next.from, { y: "center" }) });
  return next?.from;
}

class Choices extends WidgetType {
  constructor(readonly size: number) {
    super();
  }

  override eq(): boolean {
    return true;
  }

  toDOM(view: EditorView): HTMLElement {
    const bar = Object.assign(document.createElement("div"), { className: "row merge-choices" });
    for (const [take, name] of TAKES) {
      const look = { type: "button", className: "button is-plain is-small", textContent: name };
      bar.appendChild(Object.assign(document.createElement("button"), look)).onclick = () => {
        const at = view.posAtDOM(bar);
        const conflict = markedIn(view.state.doc.toString(), this.size).find(({ to }) => to > at);
        if (!conflict) return;
        const insert = taken(conflict, take);
        const anchor = conflict.from + insert.replace(/\n$/, "").length;
        view.dispatch({ changes: { from: conflict.from, to: conflict.to, insert }, selection: { anchor } });
        showConflict(view, this.size, conflict.from);
        view.focus();
      };
    }
    return bar;
  }
}

function conflicts(size: number): Extension {
  function decorate({ doc }: EditorState): DecorationSet {
    const marks: Range<Decoration>[] = [];
    const marker = new RegExp(`^([<|=>])\\1{${size - 1}}( |$)`);
    for (const { from, to } of markedIn(doc.toString(), size)) {
      marks.push(Decoration.widget({ widget: new Choices(size), block: true, side: -1 }).range(from));
      let side = "";
      for (let at = from; at < to; at = doc.lineAt(at).to + 1) {
        const sign = marker.exec(doc.lineAt(at).text)?.[1];
        side = (sign && SIDES[sign]) || side;
        const look = `${side} ${sign ? "is-marker" : ""}`;
        marks.push(Decoration.line({ class: look }).range(at));
      }
    }
    return Decoration.set(marks, true);
  }
  return StateField.define({
    create: decorate,
    update: (marks, change) => (change.docChanged ? decorate(change.state) : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
}

export default function MergeEditor({ path, text, markerSize, beside, onChange }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const merge = useRef<MergeView>(undefined);
  const changed = useEffectEvent(onChange);

  const create = useEffectEvent((into: HTMLElement): MergeView => {
    const language = new Compartment();
    const shared = (label: string): Extension => [
      // A stray carriage return is a character of its line, and must come back as it went in.
      EditorState.lineSeparator.of("\n"),
      lineNumbers(),
      highlightSpecialChars(),
      EditorView.lineWrapping,
      syntaxHighlighting(highlighter),
      language.of([]),
      EditorView.contentAttributes.of({ "aria-label": label }),
    ];
    const view = new MergeView({
      parent: into,
      highlightChanges: false,
      gutter: false,
      a: {
        doc: beside,
        extensions: [shared(`The chosen version of ${path}`), EditorState.readOnly.of(true)],
      },
      b: {
        doc: text,
        extensions: [
          shared(`Result for ${path}`),
          EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
          history(),
          conflicts(markerSize),
          // That key is the dialog's.
          keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
          EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
        ],
      },
    });
    void languageOf(path).then((found) => {
      for (const side of found ? [view.a, view.b] : [])
        side.dispatch({ effects: language.reconfigure(found ?? []) });
    });
    view.b.dispatch({ selection: { anchor: showConflict(view.b, markerSize, 0) ?? 0 } });
    return view;
  });

  useEffect(() => {
    if (!parent.current) return;
    const view = create(parent.current);
    merge.current = view;
    view.b.focus();
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const side = merge.current?.a;
    if (side && side.state.doc.toString() !== beside)
      side.dispatch({ changes: { from: 0, to: side.state.doc.length, insert: beside } });
  }, [beside]);

  return <div ref={parent} className="code-editor merge-editor" />;
}

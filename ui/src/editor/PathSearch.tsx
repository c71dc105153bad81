// Finds a file of the branch by parts of its path, or starts a new one.

import { useQuery } from "@tanstack/react-query";
import { FilePlus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { useActions } from "../actions";
import { Path } from "../code/Code";
import type { PullKey } from "../generated/wire";
import { SearchField } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { queryFor } from "../queries";
import { EDITING } from "./actions";

const SHOWN = 30;

export function PathSearch({ pull, onOpen }: { pull: PullKey; onOpen: (path: string) => void }): ReactNode {
  const [text, setText] = useState("");
  const [index, setIndex] = useState(0);
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  useActions(EDITING, { open: () => field.current?.select() });
  const typed = text.trim();
  const browse = useQuery({ ...queryFor("browse", { pull }), enabled: typed !== "" });
  const known = browse.data?.paths ?? [];

  const words = typed.toLowerCase().split(/\s+/);
  const found = typed ? known.filter((path) => words.every((word) => path.toLowerCase().includes(word))) : [];
  const isNew = browse.data !== undefined && typed !== "" && !known.includes(typed);
  const options = [...found.sort((a, b) => a.length - b.length).slice(0, SHOWN), ...(isNew ? [typed] : [])];

  function open(path: string | undefined): void {
    if (path === undefined) return;
    setText("");
    onOpen(path);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) setIndex(Math.max(Math.min(index + by, options.length - 1), 0));
    else if (event.key === "Enter") open(options[index]);
    else return;
    event.preventDefault();
  }

  return (
    <div className="path-search push">
      <SearchField
        ref={field}
        label="Open or create a file"
        role="combobox"
        aria-expanded={typed !== ""}
        aria-controls={id}
        aria-activedescendant={typed ? `${id}-${index}` : undefined}
        value={text}
        onChange={(next) => {
          setText(next);
          setIndex(0);
        }}
        onKeyDown={onKeyDown}
      />
      {typed && (
        <div id={id} className="menu" role="listbox" aria-label="Files">
          {browse.isPending && <p className="menu-label meta">Listing the files…</p>}
          <ProblemNote problem={browse.error} />
          {options.map((path, place) => (
            <button
              key={path}
              id={`${id}-${place}`}
              ref={place === index ? (option) => option?.scrollIntoView({ block: "nearest" }) : undefined}
              type="button"
              role="option"
              tabIndex={-1}
              className="menu-item"
              aria-selected={place === index}
              onClick={() => open(path)}
            >
              {isNew && path === typed && (
                <>
                  <FilePlus className="dim" />
                  Create
                </>
              )}
              <Path path={path} />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

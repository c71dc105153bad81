// The four commit styles, each drawn as the branch that it leaves.

import type { ReactNode } from "react";
import type { CommitStyle } from "../generated/wire";
import { Segments } from "../parts/Fields";
import { capital } from "../words";

type Node = { name: string; x: number; kind: "own" | "fix" | "rewritten" | "folded" };
type Style = { text: string; isRewrite: boolean; nodes: Node[]; arrows?: string };

const node = (name: string, x: number, kind: Node["kind"]): Node => ({ name, x, kind });

const STYLES: Record<CommitStyle, Style> = {
  fixup: {
    text: "On top, aimed at their commits",
    isRewrite: false,
    nodes: [node("A", 22, "own"), node("B", 66, "own"), node("a", 110, "fix"), node("b", 154, "fix")],
    arrows: "M110 20V7q0-4-4-4H26q-4 0-4 4v8m-3-3 3 3 3-3M154 36v13q0 4-4 4H70q-4 0-4-4v-8m-3 3 3-3 3 3",
  },
  stacked: {
    text: "Each directly after its stack",
    isRewrite: true,
    nodes: [node("A", 22, "own"), node("a", 66, "fix"), node("B", 110, "rewritten"), node("b", 154, "fix")],
    arrows: "M66 20V7q0-4-4-4H26q-4 0-4 4v8m-3-3 3 3 3-3M154 20V7q0-4-4-4h-36q-4 0-4 4v8m-3-3 3 3 3-3",
  },
  squash: {
    text: "Folded into their commits",
    isRewrite: true,
    nodes: [
      node("A", 22, "rewritten"),
      node("a", 33, "folded"),
      node("B", 66, "rewritten"),
      node("b", 77, "folded"),
    ],
  },
  commit: {
    text: "An ordinary commit for each fix",
    isRewrite: false,
    nodes: [node("A", 22, "own"), node("B", 66, "own"), node("C", 110, "fix"), node("D", 154, "fix")],
  },
};

const RADII: Record<Node["kind"], number> = { own: 10, rewritten: 10, fix: 8, folded: 7 };

function Branch({ nodes, arrows }: Style): ReactNode {
  return (
    <svg className="branch" viewBox="0 0 170 56" aria-hidden="true">
      <path d={`M0 28H${nodes.findLast(({ kind }) => kind !== "folded")?.x}`} />
      <path className="is-arrow" d={arrows} />
      {nodes.map(({ name, x, kind }) => (
        <g key={name} className={`is-${kind}`} transform={`translate(${x} ${kind === "folded" ? 19 : 28})`}>
          <circle r={RADII[kind]} />
          <text y="3.5">{name}</text>
        </g>
      ))}
    </svg>
  );
}

export function CommitStyles({
  value,
  onChange,
}: {
  value: CommitStyle;
  onChange: (style: CommitStyle) => void;
}): ReactNode {
  const options = (Object.keys(STYLES) as CommitStyle[]).map((name) => {
    const style = STYLES[name];
    const label = (
      <>
        <span className="row medium">
          <span className="radio" />
          {capital(name)}
        </span>{" "}
        <Branch {...style} />
        <span className="commit-style-text">{style.text}</span>{" "}
        <span className={`meta ${style.isRewrite ? "warn" : ""}`}>
          {style.isRewrite ? "Force-push with a lease" : "Fast-forward"}
        </span>
      </>
    );
    return { value: name, label };
  });
  return (
    <Segments
      className="commit-styles"
      label="Commit style"
      value={value}
      options={options}
      onChange={onChange}
    />
  );
}

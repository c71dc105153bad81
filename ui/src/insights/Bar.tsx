// A bar that is divided into shares, and the legend that names their colours.

import type { ReactNode } from "react";
import "./charts.css";

export type Tone = "ok" | "accent" | "mark" | "grey" | "open";
export type Share = { label: string; tone: Tone; value: number };

/** `scale` is the value that would fill the width. */
export function Bar({ shares, scale }: { shares: Share[]; scale?: number }): ReactNode {
  const shown = shares.filter(({ value }) => value > 0);
  const total = shown.reduce((sum, { value }) => sum + value, 0);
  const say = ({ label, value }: Share): string => `${value} ${label.toLowerCase()}`;
  return (
    <div
      className="bar"
      role="img"
      aria-label={shown.map(say).join(", ") || "Nothing"}
      style={{ width: `${scale ? (100 * total) / scale : 100}%` }}
    >
      {shown.map((share) => (
        <span
          key={share.label}
          className={`tone-${share.tone}`}
          style={{ flex: share.value }}
          title={say(share)}
        />
      ))}
    </div>
  );
}

export function Swatch({ tone }: { tone: Tone }): ReactNode {
  return <span className={`swatch tone-${tone}`} />;
}

export function Legend({ shares }: { shares: Share[] }): ReactNode {
  return (
    <ul className="row wrap legend">
      {shares.map(({ label, tone, value }) => (
        <li key={label} className="row">
          <Swatch tone={tone} />
          <span className="dim">{label}</span> <span className="medium figure">{value}</span>
        </li>
      ))}
    </ul>
  );
}

// One headline fact of a page. Tiles stand in a `dl.tiles`.

import type { ReactNode } from "react";
import "./charts.css";

type Props = { label: string; mark?: ReactNode; value: ReactNode; detail: ReactNode };

export function Tile({ label, mark, value, detail }: Props): ReactNode {
  return (
    <div className="tile">
      <dt className="meta medium">{label}</dt>
      <dd className="row tile-value figure">
        {mark}
        <span className="clip">{value}</span>
      </dd>
      <dd className="meta">{detail}</dd>
    </div>
  );
}

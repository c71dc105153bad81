// The foot of a settings page: where its files are.

import type { ReactNode } from "react";
import { CopyButton } from "../parts/Button";

export function KeptIn({ path }: { path: string }): ReactNode {
  return (
    <footer className="row meta">
      <span className="clip">
        Kept in <code>{path}</code>
      </span>
      <CopyButton look="quiet" text={path}>
        Copy path
      </CopyButton>
    </footer>
  );
}

// The foot of the queue: how a round stands, and the way to its preview.

import type { ReactNode } from "react";
import type { PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { useWidth } from "../parts/Split";
import { useNavigation } from "../place";
import { pullName } from "../words";
import { isReady, roundSummary } from "./queue";

export function RoundBar({ pull }: { pull: PullView | undefined }): ReactNode {
  const { go } = useNavigation();
  const isWide = useWidth() === "wide";
  if (!pull || !isReady(pull)) return <footer className="pane-footer meta">Nothing to publish yet.</footer>;
  return (
    <footer className="pane-footer">
      <p className="grow clip round-summary">
        <strong>{pullName(pull)}</strong> {roundSummary(pull)}
      </p>
      <Button className="accent" keys="P" onClick={() => go({ screen: "publish", pull: pull.key })}>
        <span>
          Review <span className={isWide ? "" : "unseen"}>and publish</span>
        </span>
      </Button>
    </footer>
  );
}

// The bar above an item: its pull request, its place in the queue, and its link to GitHub.

import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ArrowUpRight, ChevronRight, GitPullRequest } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useActions } from "../actions";
import type { OnItem, PullView } from "../generated/wire";
import { CopyButton, IconButton, Key } from "../parts/Button";
import { EndedBadge } from "../parts/Marks";
import { itemKey, useNavigation } from "../place";
import { queryFor } from "../queries";
import { pullLabel } from "../words";
import { ITEM } from "./actions";

type Props = {
  at: OnItem;
  pull: PullView | undefined;
  /** The item's place in the queue, such as "3 of 12". */
  position: string | undefined;
  menu: ReactNode;
  /** Given only in a tiny window, where the item covers the queue. */
  onBack: (() => void) | undefined;
};

/** It stays while the cursor moves, since most of it is the same for the next item. */
export function ItemHeader({ at, pull, position, menu, onBack }: Props): ReactNode {
  // The pane below decides when to load the item.
  const item = useQuery({ ...queryFor("item", at), enabled: false }).data;
  const { go } = useNavigation();
  const link = useRef<HTMLAnchorElement>(null);
  const copy = useRef<HTMLButtonElement>(null);
  const url = item?.url;
  useActions(ITEM, {
    open: Boolean(url) && (() => link.current?.click()),
    copyForAgent: item && (() => copy.current?.click()),
  });
  return (
    <header className="pane-header item-header">
      {onBack ? (
        <IconButton label="Back to the queue" icon={ArrowLeft} onClick={onBack} />
      ) : (
        <GitPullRequest className="dim" />
      )}
      <span className="clip item-pull">{pullLabel(at.pull)}</span>
      <ChevronRight className="dim" />
      <span className="row grow">
        <button
          type="button"
          className="clip item-overview"
          title="Open the overview"
          onClick={() => go({ screen: "overview", pull: at.pull })}
        >
          {pull?.title ?? "Overview"}
        </button>
        {pull && <EndedBadge pull={pull} />}
        {menu}
      </span>
      {position && (
        <span className="row meta figure item-position">
          {position}
          <span className="row wide-only">
            <Key>J</Key>
            <Key>K</Key>
          </span>
        </span>
      )}
      {item && (
        <CopyButton
          key={itemKey(at)}
          ref={copy}
          look="quiet"
          text={item.for_agent}
          aria-label="Copy for my agent"
          title="Copy for my agent"
        >
          <span className="item-copy">Copy for my agent</span>
        </CopyButton>
      )}
      {url && (
        <a ref={link} className="button is-quiet is-small" href={url} aria-label="Open on GitHub">
          <span className="item-link">Open on GitHub</span>
          <ArrowUpRight />
        </a>
      )}
    </header>
  );
}

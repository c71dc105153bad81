// Takes the ticked hunks of the person's clone as the fix of the items that are open.

import { type ReactNode, useState } from "react";
import type { CheckoutView } from "../generated/wire";
import { MainButton } from "../parts/Dialog";
import { count } from "../words";
import { CheckoutChanges, Hunk } from "./CheckoutChanges";
import type { FixMethodProps } from "./FixDialog";
import { useRows } from "./useRows";

export function FromCheckout(props: FixMethodProps): ReactNode {
  return (
    <CheckoutChanges pull={props.at.pull}>
      {(view, about) => <Choosing {...props} view={view} about={about} />}
    </CheckoutChanges>
  );
}

type Props = FixMethodProps & { view: CheckoutView; about: ReactNode };

function Choosing({ at, ids, view, about, isSaving, onSave, beforeSave }: Props): ReactNode {
  const rows = useRows(at.pull);
  const isOwn = (id: string | null): boolean =>
    rows.some((row) => row.id === id && [row.id, ...row.duplicates].some((one) => ids.includes(one)));
  // Only the hunks that were there at first start ticked, so that none is taken unseen.
  const [ticked, setTicked] = useState(() =>
    view.hunks.filter(({ item, is_sure }) => is_sure && isOwn(item)).map(({ id }) => id),
  );
  const hunks = view.hunks.filter(({ id }) => ticked.includes(id)).map(({ id }) => id);
  const ownFirst = view.hunks.toSorted((a, b) => Number(isOwn(b.item)) - Number(isOwn(a.item)));
  return (
    <>
      <div className="pane-body stack">
        {about}
        <ul className="stack" aria-label="Changes">
          {ownFirst.map((hunk) => {
            const other = isOwn(hunk.item) ? undefined : rows.find(({ id }) => id === hunk.item);
            const tick = (isOn: boolean): void =>
              setTicked(isOn ? [...ticked, hunk.id] : ticked.filter((id) => id !== hunk.id));
            return (
              <Hunk key={hunk.id} hunk={hunk} isTicked={ticked.includes(hunk.id)} onTick={tick}>
                {other && <span className="meta clip">Seems to be for “{other.title}”</span>}
              </Hunk>
            );
          })}
        </ul>
      </div>
      {beforeSave}
      <footer className="pane-footer dialog-actions">
        <MainButton
          disabled={hunks.length === 0}
          isBusy={isSaving}
          onClick={() => onSave({ kind: "checkout", hunks })}
        >
          Take {count(hunks.length, "change")}
        </MainButton>
      </footer>
    </>
  );
}

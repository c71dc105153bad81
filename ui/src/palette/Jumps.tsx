// Goes to an address that is pasted or typed, and says how that is going.

import { type ReactNode, useCallback, useEffect } from "react";
import { isCovered, isField } from "../actions";
import { call } from "../core";
import { Button, Spinner } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useAction } from "../queries";
import { isAddress, JumpContext } from "./useJump";

export function Jumps({ children }: { children: ReactNode }): ReactNode {
  const { go } = useNavigation();
  const locate = useAction((text: string) => call("locate", { text }));
  const { mutate } = locate;
  const jump = useCallback(
    (text: string): void =>
      mutate(text.trim(), {
        onSuccess: ({ pull, id }) =>
          go({ screen: "inbox", scope: { pull }, cursor: id ? { pull, id } : undefined }),
      }),
    [mutate, go],
  );

  useEffect(() => {
    function onPaste(event: ClipboardEvent): void {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const focused = document.activeElement;
      if (!isAddress(text) || isCovered() || (isField(focused) && !focused?.matches("[data-jumps]"))) return;
      event.preventDefault();
      if (focused instanceof HTMLElement) focused.blur();
      jump(text);
    }
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, [jump]);

  return (
    <JumpContext value={jump}>
      <div className="notices">
        <ProblemNote
          problem={locate.error}
          about={`${locate.variables} could not be opened.`}
          onDismiss={locate.reset}
        >
          <Button size="small" onClick={() => jump(locate.variables ?? "")}>
            Try again
          </Button>
        </ProblemNote>
      </div>
      {locate.isPending && (
        <p className="row jumping" role="status">
          <Spinner />
          <span className="clip">Opening {locate.variables}…</span>
          <Button look="quiet" size="small" onClick={locate.reset}>
            Stay here
          </Button>
        </p>
      )}
      {children}
    </JumpContext>
  );
}

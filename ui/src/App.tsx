// Chooses between the first screen and the workspace, under the notices that concern both.

import { type ReactNode, useEffect, useState } from "react";
import { PermissionPrompt } from "./agent/PermissionPrompt";
import { asProblem, openLink } from "./core";
import { useQuit } from "./desktop/Quit";
import { useZoom } from "./desktop/zoom";
import type { Problem } from "./generated/wire";
import { StashedWork } from "./history/StashedWork";
import { dismiss, useDismissed } from "./parts/dismissed";
import { ProblemNote } from "./parts/Note";
import { QueryFallback } from "./parts/States";
import { useAnswer } from "./queries";
import { LeftBehind } from "./settings/LeftBehind";
import { store } from "./stored";
import { Workspace } from "./Workspace";
import { Welcome } from "./welcome/Welcome";

export function App(): ReactNode {
  const query = useAnswer("state", null);
  const state = query.data;
  const [linkProblem, setLinkProblem] = useState<Problem>();
  const [resets, setResets] = useState(0);
  const dismissed = useDismissed();
  useZoom();
  useQuit();

  useEffect(() => {
    if (!state?.theme) return;
    document.documentElement.dataset.theme = state.theme;
    store("theme", state.theme);
  }, [state?.theme]);

  // Every link, a reviewer's too, goes to the browser. The web view never follows one.
  useEffect(() => {
    const follow = (event: MouseEvent): void => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      if (!link) return;
      event.preventDefault();
      if (event.button > 1) return;
      openLink(link.getAttribute("href") ?? "").catch((error) => setLinkProblem(asProblem(error)));
    };
    document.addEventListener("click", follow, true);
    document.addEventListener("auxclick", follow, true);
    return () => {
      document.removeEventListener("click", follow, true);
      document.removeEventListener("auxclick", follow, true);
    };
  }, []);

  if (!state) return <QueryFallback query={query} loading="Opening Redress…" />;
  return (
    <>
      <div className="notices">
        {state.notices
          .filter(({ cause }) => !dismissed.has(cause))
          .map((notice) => (
            <ProblemNote key={notice.cause} problem={notice} onDismiss={() => dismiss(notice.cause)} />
          ))}
        <LeftBehind />
        <ProblemNote
          problem={linkProblem}
          tone={linkProblem?.code === "blocked" ? "info" : "danger"}
          onDismiss={() => setLinkProblem(undefined)}
        />
        <StashedWork />
      </div>
      <PermissionPrompt />
      {state.accounts.length === 0 && !state.has_branches ? (
        <Welcome />
      ) : (
        <Workspace key={`${state.is_sample} ${resets}`} state={state} onReset={() => setResets(resets + 1)} />
      )}
    </>
  );
}

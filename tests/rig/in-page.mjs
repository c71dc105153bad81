// Functions that the rig runs in the page. Each is sent as text, so it can use nothing outside itself.

/** Null means that Testing Library is not loaded there yet. */
export function findInPage(encoded) {
  const library = window.TestingLibraryDom;
  if (!library) return null;
  const isShown = (element) =>
    element.getClientRects().length > 0 && getComputedStyle(element).visibility !== "hidden";
  const inside = (root, { role, label, text, placeholder, css, within: _, ...options }) => {
    if (role) return library.queryAllByRole(root, role, options);
    if (label) return library.queryAllByLabelText(root, label, options);
    if (text) return library.queryAllByText(root, text, options);
    if (placeholder) return library.queryAllByPlaceholderText(root, placeholder, options);
    if (css) return [...root.querySelectorAll(css)];
    throw new Error("A query needs a role, label, text, placeholder or css");
  };
  const find = (query) =>
    (query.within ? find(query.within) : [document.body])
      .flatMap((root) => inside(root, query))
      .filter(isShown);
  const query = JSON.parse(encoded, (_, value) =>
    value?.pattern ? new RegExp(value.pattern, value.flags) : value,
  );
  return [...new Set(find(query))];
}

/**
 * The driver aims first and presses later. In between, a list can move or a button be disabled.
 * A press that lands elsewhere is kept from the page, with the rest of its click. False if the element is disabled.
 */
export function watchClick(element) {
  if (element.matches(':disabled, [aria-disabled="true"]')) return false;
  const observer = new MutationObserver(() => {
    watch.wasDisabled ||= element.matches(":disabled");
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["disabled"] });
  const watch = { observer, controller: new AbortController() };
  const judge = (event) => {
    watch.hasMissed ??= !element.contains(event.target);
    if (event.type === "pointerdown") watch.pressedAt = element.getBoundingClientRect().top;
    // A menu's button acts on the press, and may move because of it.
    if (event.type === "pointerup" && element.isConnected && !element.ariaHasPopup)
      watch.hasMoved = element.getBoundingClientRect().top !== watch.pressedAt;
    watch.wasClicked ||= event.type === "click" && element.contains(event.target);
    if (!watch.hasMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    window.addEventListener(type, judge, { capture: true, signal: watch.controller.signal });
  window.clickWatch = watch;
  return true;
}

/** True if the click missed. */
export function endClickWatch() {
  const { controller, observer, hasMissed, hasMoved, wasDisabled, wasClicked } = window.clickWatch ?? {};
  controller?.abort();
  observer?.disconnect();
  return Boolean(hasMissed || ((hasMoved || wasDisabled) && !wasClicked));
}

/**
 * True once the core has answered the page's calls, which Tauri sends through `fetch`. A call that is older than
 * `patience` is a long job or one that the test holds back. `lag` delays each answer by up to that many milliseconds.
 */
export function isAtRest(patience, lag) {
  if (!window.openCalls) {
    window.openCalls = new Set();
    const { fetch } = window;
    window.fetch = async (...request) => {
      const call = { since: performance.now() };
      window.openCalls.add(call);
      try {
        const response = await fetch(...request);
        if (lag > 0) await new Promise((resolve) => setTimeout(resolve, Math.random() * lag));
        return response;
      } finally {
        // The page needs a moment to draw the answer, and to make the calls that follow from it.
        setTimeout(() => window.openCalls.delete(call), 25);
      }
    };
  }
  return [...window.openCalls].every(({ since }) => performance.now() - since > patience);
}

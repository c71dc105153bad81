// The first click of a double click often changes the screen. The second must not press what comes up.

const PRESSED = "button, a, [role=menuitem], [role=option]";

let first: Element | null = null;

window.addEventListener(
  "click",
  (event) => {
    const pressed = event.target instanceof Element ? event.target.closest(PRESSED) : null;
    if (event.detail === 1) first = pressed;
    // A button in a `data-one-click` area means something else after each press, though it looks the same.
    if (event.detail < 2 || !pressed || (pressed === first && !pressed.closest("[data-one-click]"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// The names of keys, and the caps that show them.

export const MOD: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

/** The cap on a button that `mod+enter` presses. */
export const MOD_ENTER: string = `${MOD} ↵`;

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** Keys are named like `j`, `shift+e`, `mod+enter`, `space` and `?`. */
export function keyName(press: Press): string {
  // With Option, a Mac types a symbol in place of the letter.
  const letter = press.altKey && MOD === "⌘" ? /^Key([A-Z])$/.exec(press.code)?.[1] : undefined;
  const key = letter ?? (press.key === " " ? "space" : press.key);
  const shift = press.shiftKey && /^([a-z]|arrow\w+)$/i.test(key) ? "shift+" : "";
  const mod = press.ctrlKey || press.metaKey ? "mod+" : "";
  return `${mod}${press.altKey ? "alt+" : ""}${shift}${key.toLowerCase()}`;
}

const CAPS: Record<string, string> = {
  mod: MOD,
  escape: "Esc",
  pagedown: "PgDn",
  pageup: "PgUp",
  arrowdown: "↓",
  arrowup: "↑",
  arrowleft: "←",
  arrowright: "→",
};

/** `shift+e` as `["Shift", "E"]`. */
export function capsOf(key: string): string[] {
  return key.split(/\+(?=.)/).map((part) => CAPS[part] ?? part.charAt(0).toUpperCase() + part.slice(1));
}

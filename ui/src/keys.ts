// The names of keys, and the caps that show them.

export const MOD: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** Keys are named like `j`, `shift+e`, `mod+enter`, `space` and `?`. */
export function keyName(press: Press): string {
  const shift = press.shiftKey && /^([a-z]|arrow\w+)$/i.test(press.key) ? "shift+" : "";
  const mod = press.ctrlKey || press.metaKey ? "mod+" : "";
  return `${mod}${press.altKey ? "alt+" : ""}${shift}${press.key === " " ? "space" : press.key.toLowerCase()}`;
}

const CAPS: Record<string, string> = {
  mod: MOD,
  escape: "Esc",
  arrowdown: "↓",
  arrowup: "↑",
  arrowleft: "←",
  arrowright: "→",
};

/** `shift+e` as `["Shift", "E"]`. */
export function capsOf(key: string): string[] {
  return key.split(/\+(?=.)/).map((part) => CAPS[part] ?? part.charAt(0).toUpperCase() + part.slice(1));
}

export { moveKeys, useKeys } from "./actions";

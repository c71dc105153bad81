// Takes the place of Lucide's own icon factory (see vite.config.ts), which works every attribute out again at each
// drawing. The window sets an icon's size and stroke in base.css, so none of that is needed.

import { type ComponentProps, createElement, type ReactNode } from "react";

type Drawing = { name: string; size: number; node: [tag: string, attributes: object][] };

export default function createIcon({
  name,
  size,
  node,
}: Drawing): (props: ComponentProps<"svg">) => ReactNode {
  let shapes: ReactNode;
  // biome-ignore lint/correctness/noComponentHookFactories: Each icon is made once, as its module loads.
  return function Icon({ className = "", ...rest }) {
    // React passes over children that are the same objects as before.
    shapes ??= node.map(([tag, attributes]) => createElement(tag, attributes));
    return (
      // biome-ignore lint/a11y/noSvgWithoutTitle: It is hidden from screen readers unless it is given a label.
      <svg
        className={`lucide lucide-${name} ${className}`}
        viewBox={`0 0 ${size} ${size}`}
        aria-hidden={rest["aria-label"] === undefined || undefined}
        {...rest}
      >
        {shapes}
      </svg>
    );
  };
}

repo: acme/ui-kit
message: Add Button
files:
  README.md: |
    # UI kit

    The React components that Acme's products share.

    This repository belongs to Redress's sample project. Nothing in it leaves your machine.
  src/index.ts: |
    export { Button } from "./Button";
  src/Button.tsx: |
    import type { ComponentProps } from "react";

    export function Button(props: ComponentProps<"button">) {
      return <button type="button" className="button" {...props} />;
    }

later:
  - message: Add Badge
    by: reviewer-b
    ago: 3h
    files:
      src/index.ts: |
        export { Button } from "./Button";
        export { Badge } from "./Badge";
      src/Badge.tsx: |
        import type { ComponentProps } from "react";

        export function Badge(props: ComponentProps<"span">) {
          return <span className="badge" {...props} />;
        }

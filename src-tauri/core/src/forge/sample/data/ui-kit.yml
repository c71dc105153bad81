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

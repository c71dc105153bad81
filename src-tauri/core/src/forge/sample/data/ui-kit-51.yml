number: 51
title: Add Field
branch: field
body: A label with its control. The first of three pull requests for forms.

commits:
  - message: Add Field
    ago: 50h
    files:
      src/index.ts: |
        export { Button } from "./Button";
        export { Field } from "./Field";
      src/Field.tsx: |
        import type { ReactNode } from "react";

        export function Field({ label, children }: { label: string; children: ReactNode }) {
          return (
            <label className="field">
              {label}
              {children}
            </label>
          );
        }

reviews:
  - by: reviewer-b
    ago: 26h
    state: approved

number: 52
title: Add TextField
branch: text-field
base: field
body: A Field with a text input. The second of three pull requests for forms.

commits:
  - message: Add TextField
    ago: 49h
    files:
      src/TextField.tsx: |
        import type { ComponentProps } from "react";
        import { Button } from "./Button";
        import { Field } from "./Field";

        export function TextField({ label, ...input }: { label: string } & ComponentProps<"input">) {
          return (
            <Field label={label}>
              <input type="text" {...input} />
            </Field>
          );
        }

reviews:
  - by: reviewer-b
    ago: 26h
    state: approved

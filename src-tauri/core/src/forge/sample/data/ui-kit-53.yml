number: 53
title: Add SearchField
branch: search-field
base: text-field
body: A TextField for search terms. The last of three pull requests for forms.

commits:
  - message: Add SearchField
    ago: 48h
    files:
      src/SearchField.tsx: |
        import type { ComponentProps } from "react";
        import { TextField } from "./TextField";

        export function SearchField(props: ComponentProps<"input">) {
          return <TextField label="Search" type="search" {...props} />;
        }

reviews:
  - by: reviewer-b
    ago: 25h
    state: approved

// The one line on what a fix does.

import type { ReactNode } from "react";
import { Field } from "../parts/Fields";

type Props = { label?: string; hint?: string; value: string; onChange: (text: string) => void };

export function SummaryField({ label = "What I did", ...field }: Props): ReactNode {
  return (
    <Field
      label={label}
      placeholder="Optional, such as “Round the total once, at the end”"
      maxLength={300}
      spellCheck
      {...field}
    />
  );
}

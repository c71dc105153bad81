// A button in a pane's header: words where there is room for them, and its icon elsewhere.

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps, IconButton } from "./Button";
import { useWidth } from "./Split";

/** `short` is shown in place of `label`, and must be a part of it so that speech input finds the button. */
type Props = ButtonProps & { label: string; short?: string };

export function HeaderButton({ label, short, icon, ...rest }: Props): ReactNode {
  if (useWidth() !== "wide") return <IconButton label={label} icon={icon} {...rest} />;
  const isMenu = rest["aria-haspopup"] !== undefined;
  return (
    <Button look="quiet" size="small" className="header-button" aria-label={label} {...rest}>
      {short ?? label}
      {isMenu && <ChevronDown />}
    </Button>
  );
}

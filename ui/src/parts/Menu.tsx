// A menu that drops from a button.

import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Action, isAvailable, perform } from "../actions";
import { Caps } from "./Button";

type Props = {
  trigger: ReactNode;
  align?: "start" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
};

export function Menu({ trigger, align = "end", children, ...root }: Props): ReactNode {
  // An entry may put the focus in a field or a dialog, and closing must not take it back.
  const keepFocus = (event: Event): void => {
    if (document.activeElement !== document.body) event.preventDefault();
  };
  return (
    <Dropdown.Root modal={false} {...root}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={keepFocus}
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuItem({
  icon: Icon,
  onSelect,
  children,
}: {
  icon?: LucideIcon;
  onSelect: () => void;
  children: ReactNode;
}): ReactNode {
  // The action waits until the menu has closed and let go of the focus.
  return (
    <Dropdown.Item className="menu-item" onSelect={() => setTimeout(onSelect)}>
      {Icon && <Icon className="dim" />}
      {children}
    </Dropdown.Item>
  );
}

/** An action's entry, with its key. */
export function ActionItem({ action, children }: { action: Action; children?: string }): ReactNode {
  const { name, icon: Icon, keys } = action;
  return (
    <Dropdown.Item
      className="menu-item"
      disabled={!isAvailable(action)}
      onSelect={() => setTimeout(perform, 0, action)}
    >
      {Icon && <Icon className="dim" />}
      <span className="grow">{children ?? name}</span>
      {keys?.[0] && <Caps keys={keys[0]} />}
    </Dropdown.Item>
  );
}

export type Option<T> = { value: T; label: ReactNode };

export function MenuChoice<T extends string>({
  label,
  value,
  options,
  onChange,
}: {
  label?: string;
  value: T;
  options: Option<T>[];
  onChange: (value: T) => void;
}): ReactNode {
  return (
    <Dropdown.RadioGroup aria-label={label} value={value}>
      {options.map((option) => (
        <Dropdown.RadioItem
          key={option.value}
          className="menu-item"
          value={option.value}
          onSelect={() => onChange(option.value)}
        >
          {option.label}
          <Check className="push" visibility={option.value === value ? "visible" : "hidden"} />
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}

export function MenuLabel({ children }: { children: string }): ReactNode {
  return <Dropdown.Label className="menu-label meta">{children}</Dropdown.Label>;
}

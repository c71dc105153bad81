// A menu that drops from a button.

import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import {
  type ComponentProps,
  cloneElement,
  type FocusEvent,
  type ReactElement,
  type ReactNode,
  useRef,
  useState,
} from "react";
import { type Action, isAvailable, perform } from "../actions";
import { Caps } from "./Button";

type Props = {
  trigger: ReactElement<ComponentProps<"button">>;
  align?: "start" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
};

/** Until it is first opened it is only its button, because a closed menu costs as much to draw as an item. */
export function Menu({ trigger, align = "end", open, onOpenChange, children }: Props): ReactNode {
  const [isOpenByItself, setIsOpenByItself] = useState(false);
  const isOpen = open ?? isOpenByItself;
  const [wasOpened, setWasOpened] = useState(false);
  if (isOpen && !wasOpened) setWasOpened(true);
  const awaitsEntry = useRef(true);
  function setIsOpen(next: boolean): void {
    setIsOpenByItself(next);
    onOpenChange?.(next);
  }

  if (!wasOpened) {
    return cloneElement(trigger, {
      "aria-haspopup": "menu",
      "aria-expanded": false,
      onClick(event) {
        // A click that a key made has no count.
        awaitsEntry.current = event.detail === 0;
        setIsOpen(true);
      },
      onKeyDown(event) {
        if (event.key !== "ArrowDown") return;
        event.preventDefault();
        setIsOpen(true);
      },
    });
  }

  // The menu was not there to hear the key that first opened it, so it does not go to its first entry itself.
  function enter({ currentTarget }: FocusEvent<HTMLElement>): void {
    if (!awaitsEntry.current) return;
    awaitsEntry.current = false;
    currentTarget.querySelector<HTMLElement>(".menu-item:not([data-disabled])")?.focus();
  }
  // An entry may put the focus in a field or a dialog, and closing must not take it back.
  const keepFocus = (event: Event): void => {
    if (document.activeElement !== document.body) event.preventDefault();
  };
  return (
    <Dropdown.Root modal={false} open={isOpen} onOpenChange={setIsOpen}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onFocus={enter}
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

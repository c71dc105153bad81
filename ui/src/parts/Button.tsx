// Buttons, and the key caps that they show.

import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { capsOf } from "../keys";

export type ButtonProps = ComponentProps<"button"> & {
  look?: "plain" | "primary" | "quiet" | "link";
  size?: "small" | "normal" | "large";
  icon?: LucideIcon;
  /** The key that does the same. */
  keys?: string;
  isBusy?: boolean;
};

export function Button({
  look = "plain",
  size = "normal",
  icon: Icon,
  keys,
  isBusy,
  disabled,
  className = "",
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button is-${look} is-${size} ${className}`}
      disabled={disabled || isBusy}
      {...rest}
    >
      {isBusy ? <Spinner /> : Icon && <Icon />}
      {children}
      {keys && <Key>{keys}</Key>}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }): ReactNode {
  return (
    <Button
      look="quiet"
      size="small"
      className={`is-icon ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}

export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd className="key" aria-hidden>
      {children}
    </kbd>
  );
}

/** `keys` is named as in an action. Unless it `isRead`, a screen reader passes over it. */
export function Caps({ keys, isRead }: { keys: string; isRead?: boolean }): ReactNode {
  return (
    <span className="caps" aria-hidden={!isRead}>
      {capsOf(keys).map((cap) => (
        <kbd key={cap} className="key">
          {cap}
        </kbd>
      ))}
    </span>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function CopyButton({ text, children, ...rest }: ButtonProps & { text: string }): ReactNode {
  const [result, setResult] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    if (!result) return;
    const timer = setTimeout(() => setResult(undefined), 2000);
    return () => clearTimeout(timer);
  }, [result]);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setResult("Copied"),
      () => setResult("Could not copy"),
    );
  return (
    <Button size="small" icon={result === "Copied" ? Check : Copy} onClick={copy} {...rest}>
      {result ?? children}
    </Button>
  );
}

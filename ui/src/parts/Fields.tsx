// Text fields, switches and segmented choices. They are plain elements, since each item draws them anew.

import { Search } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";
import { Key } from "./Button";
import type { Option } from "./Menu";

type InputProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  onChange: (text: string) => void;
};

type LabelledProps = { label: string; hint?: ReactNode; children: (id: string) => ReactNode };

function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="labelled">
      <label className="medium" htmlFor={id}>
        {label}
      </label>
      {children(id)}
      {hint && <p className="meta">{hint}</p>}
    </div>
  );
}

export function Field({
  label,
  hint,
  onChange,
  className = "",
  ...rest
}: InputProps & { hint?: ReactNode }): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(id) => (
        <input
          id={id}
          className={`field ${className}`}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => onChange(event.target.value)}
          {...rest}
        />
      )}
    </Labelled>
  );
}

type AreaProps = Omit<ComponentProps<"textarea">, "onChange"> & Pick<InputProps, "label" | "onChange">;

export function TextArea({ label, onChange, className = "", ...rest }: AreaProps): ReactNode {
  return (
    <Labelled label={label}>
      {(id) => (
        <textarea
          id={id}
          className={`field ${className}`}
          onChange={(event) => onChange(event.target.value)}
          {...rest}
        />
      )}
    </Labelled>
  );
}

export function SearchField({ label, keys, onChange, ...rest }: InputProps & { keys?: string }): ReactNode {
  return (
    <label className="field search">
      <Search className="dim" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {keys && <Key>{keys}</Key>}
    </label>
  );
}

type ToggleProps = {
  label: string;
  isLabelHidden?: boolean;
  isOn: boolean;
  disabled?: boolean;
  onChange: (isOn: boolean) => void;
};

export function Toggle({ label, isLabelHidden, isOn, disabled, onChange }: ToggleProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="toggle"
      aria-label={label}
      aria-checked={isOn}
      disabled={disabled}
      onClick={() => onChange(!isOn)}
    >
      <span className="toggle-track">
        <span className="toggle-thumb" />
      </span>
      {!isLabelHidden && label}
    </button>
  );
}

type SegmentsProps<T> = {
  label: string;
  value: T;
  options: Option<T>[];
  className?: string;
  onChange: (value: T) => void;
};

export function Segments<T extends string>({
  label,
  value,
  options,
  className = "segments",
  onChange,
}: SegmentsProps<T>): ReactNode {
  const chosen = options.findIndex((option) => option.value === value);
  function choose(place: number): void {
    const option = options[place];
    if (option && place !== chosen) onChange(option.value);
  }
  function move(event: KeyboardEvent<HTMLElement>, from: number): void {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const place = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key];
    if (place === undefined) return;
    event.preventDefault();
    const to = (place + options.length) % options.length;
    event.currentTarget.parentElement?.querySelectorAll("button")[to]?.focus();
    choose(to);
  }
  return (
    <div className={className} role="radiogroup" aria-label={label}>
      {options.map((option, place) => (
        // biome-ignore lint/a11y/useSemanticElements: A segment is drawn as a button.
        <button
          key={option.value}
          type="button"
          role="radio"
          aria-checked={place === chosen}
          tabIndex={place === Math.max(chosen, 0) ? 0 : -1}
          onClick={() => choose(place)}
          onKeyDown={(event) => move(event, place)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

// Text fields, switches and segmented choices.

import * as Radio from "@radix-ui/react-radio-group";
import * as Switch from "@radix-ui/react-switch";
import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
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
    <Switch.Root
      className="toggle"
      aria-label={label}
      checked={isOn}
      disabled={disabled}
      onCheckedChange={onChange}
    >
      <span className="toggle-track">
        <Switch.Thumb className="toggle-thumb" />
      </span>
      {!isLabelHidden && label}
    </Switch.Root>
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
  return (
    <Radio.Root
      className={className}
      aria-label={label}
      value={value}
      orientation="horizontal"
      onValueChange={(next) => onChange(next as T)}
    >
      {options.map((option) => (
        <Radio.Item key={option.value} value={option.value}>
          {option.label}
        </Radio.Item>
      ))}
    </Radio.Root>
  );
}

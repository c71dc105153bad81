// One setting: its control, where its value comes from, and why a value was refused.

import { type ChangeEvent, type ReactNode, useState } from "react";
import type { SettingsView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Segments, Toggle } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { CommitStyles } from "./CommitStyles";
import type { Setting } from "./fields";

export function SettingRow({
  repo,
  setting,
  view,
}: {
  repo: string | null;
  setting: Setting;
  view: SettingsView;
}): ReactNode {
  const { key, label, hint, control } = setting;
  const set = useCommand("set_setting");
  const [typed, setTyped] = useState<string>();
  const stored = view.values[key];
  const text = Array.isArray(stored) ? stored.join("\n") : String(stored ?? "");
  const isSet = view.overridden.includes(key);

  function save(value: string | null): void {
    // Refused text stays in its field, and so does text that was typed while this was being saved.
    set.mutate(
      { repo, key, value },
      { onSuccess: () => setTyped((now) => (now === typed ? undefined : now)) },
    );
  }

  function saveTyped(): void {
    if (typed === undefined) return;
    if (typed === text) {
      setTyped(undefined);
      set.reset();
    } else if (control.kind === "lines") {
      save(
        JSON.stringify(
          typed
            .split("\n")
            .map((line) => line.trim())
            .filter(Boolean),
        ),
      );
    } else {
      save(typed.trim() || null);
    }
  }

  const field = {
    "aria-label": label,
    "aria-invalid": set.isError,
    value: typed ?? text,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => setTyped(event.target.value),
    onBlur: saveTyped,
  };
  const line = {
    ...field,
    spellCheck: false,
    onKeyDown: (event: { key: string }) => event.key === "Enter" && saveTyped(),
  };

  function input(): ReactNode {
    switch (control.kind) {
      case "text":
        return (
          <input
            {...line}
            className={`field ${control.isCode ? "mono" : ""}`}
            placeholder={control.placeholder}
          />
        );
      case "number":
        return (
          <>
            <input {...line} className="field setting-number" inputMode="numeric" />
            <span className="dim">{control.unit}</span>
          </>
        );
      case "lines":
        return <textarea {...field} className="field" rows={4} />;
      case "switch":
        return (
          <Toggle
            label={label}
            isLabelHidden
            isOn={stored === true}
            onChange={(isOn) => save(String(isOn))}
          />
        );
      case "choice":
        return (
          <Segments
            label={label}
            value={text}
            options={Object.entries(control.options).map(([value, name]) => ({ value, label: name }))}
            onChange={save}
          />
        );
      case "commit_style":
        return <CommitStyles value={view.values.commit_style} onChange={save} />;
    }
  }

  return (
    <div className={`setting is-${control.kind}`}>
      <div className="setting-name">
        <p className="medium">{label}</p>
        <p className="meta">{hint}</p>
      </div>
      <div className="row setting-control">{input()}</div>
      <p className="meta setting-source">
        {isSet ? (
          <>
            <span className="setting-overridden">{repo ? "Overridden" : "Changed"}</span> ·{" "}
            <Button look="link" aria-label={`Reset ${label}`} onClick={() => save(null)}>
              Reset
            </Button>
          </>
        ) : (
          repo && !setting.only && "Inherited"
        )}
      </p>
      <ProblemNote problem={set.error} />
    </div>
  );
}

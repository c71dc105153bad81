// One setting: its control, where its value comes from, and why a value is refused.

import { Check, FolderOpen } from "lucide-react";
import { type ChangeEvent, type ReactNode, useId, useState } from "react";
import { pickFolder } from "../core";
import type { Settings, SettingsView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Segments, Toggle } from "../parts/Fields";
import { InlineCode } from "../parts/InlineCode";
import { Note, ProblemNote } from "../parts/Note";
import { useAction, useCommand } from "../queries";
import { forWindow } from "../words";
import { CommitStyles } from "./CommitStyles";
import { asText, asValue, inWords, type Setting } from "./fields";
import { useTrial } from "./useTrial";

type Props = {
  repo: string | null;
  setting: Setting;
  view: SettingsView;
  /** What a repository would inherit. Without them, the row does not say where its value comes from. */
  defaults?: Settings;
};

export function SettingRow({ repo, setting, view, defaults }: Props): ReactNode {
  const { key, label, hint, control } = setting;
  const set = useCommand("set_setting");
  const [typed, setTyped] = useState<string>();
  const noteId = useId();
  const text = asText(setting, view.values);
  const isSet = view.overridden.includes(key);
  const isTried = typed !== undefined || (setting.dependsOnMachine && text !== "");
  const trial = useTrial(repo, key, isTried ? asValue(setting, typed ?? text) : null);
  const pick = useAction(async () => {
    const folder = await pickFolder(label);
    if (folder === null) return;
    setTyped(folder);
    save(folder, folder);
  });
  const problem = set.error ?? trial.problem ?? pick.error;

  function save(value: string | null, from = typed): void {
    // Refused text stays in its field, and so does text that was typed while this was being saved.
    set.mutate(
      { repo, key, value },
      { onSuccess: () => setTyped((now) => (now === from ? undefined : now)) },
    );
  }

  // An emptied field means "none" where inheriting would bring the default's text straight back.
  const canBeNone = repo !== null && control.kind === "text" && Boolean(defaults?.[key]);

  function saveTyped(): void {
    if (typed === text) setTyped(undefined);
    else if (typed !== undefined) save(asValue(setting, typed) ?? (canBeNone ? "" : null));
  }

  const field = {
    "aria-label": label,
    "aria-invalid": Boolean(problem),
    "aria-describedby": problem || trial.warning ? noteId : undefined,
    value: typed ?? text,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
      setTyped(event.target.value);
      if (set.isError) set.reset();
    },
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
      case "logins":
      case "folder":
        return (
          <>
            <div className={`field setting-text ${problem ? "is-invalid" : ""}`}>
              <input {...line} className={control.isCode ? "mono" : ""} placeholder={control.placeholder} />
              <span className="row meta setting-found" role="status">
                {trial.found && (
                  <>
                    <Check />
                    <span className="clip">{trial.found}</span>
                  </>
                )}
              </span>
            </div>
            {control.kind === "folder" && (
              <Button
                icon={FolderOpen}
                aria-label={`Choose a folder for ${label}`}
                onClick={() => pick.mutate()}
              >
                Choose…
              </Button>
            )}
          </>
        );
      case "number":
        return (
          <>
            <input {...line} className="field setting-number" inputMode="numeric" />
            <span className="dim">{control.unit}</span>
          </>
        );
      case "lines":
        return (
          <textarea
            {...field}
            className={`field ${control.isCode ? "mono" : ""}`}
            placeholder={control.placeholder}
            spellCheck={!control.isCode}
            rows={4}
          />
        );
      case "switch":
        return (
          <Toggle
            label={label}
            isLabelHidden
            isOn={text === "true"}
            onChange={(isOn) => save(String(isOn))}
          />
        );
      case "choice":
        return (
          <Segments
            label={label}
            value={text}
            options={Object.entries(control.options).map(([value, name]) => ({ value, label: name }))}
            onChange={(value) => save(value)}
          />
        );
      case "commit_style":
        return <CommitStyles value={view.values.commit_style} onChange={(value) => save(value)} />;
    }
  }

  const inherits = repo !== null && !setting.only;
  const fallback = inherits && defaults && `Default: ${inWords(setting, defaults)}`;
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
            {defaults && (
              <>
                <span className="setting-overridden">{repo !== null ? "Overridden" : "Changed"}</span> ·{" "}
              </>
            )}
            <Button look="link" aria-label={`Reset ${label}`} onClick={() => save(null)}>
              Reset
            </Button>
            {fallback && (
              <span className="clip setting-default" title={fallback}>
                {fallback}
              </span>
            )}
          </>
        ) : (
          fallback && "Inherited"
        )}
      </p>
      {(problem || trial.warning) && (
        <div id={noteId} className="setting-note">
          <ProblemNote
            problem={
              problem && { ...problem, cause: problem.cause.replace(new RegExp(`^${key} `), `${label} `) }
            }
          />
          {!problem && trial.warning && (
            <Note tone="warn">
              <InlineCode text={forWindow(trial.warning)} />
            </Note>
          )}
        </div>
      )}
    </div>
  );
}

// The follow-up issue that an item files, whose title and text can be edited.

import { type ReactNode, useState } from "react";
import type { FollowUp } from "../generated/wire";
import { Button } from "../parts/Button";
import { Field, TextArea } from "../parts/Fields";

type Props = { issue: FollowUp; onChange: (change: { title: string | null; body: string | null }) => void };

export function IssueDraft({ issue, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState<FollowUp>();
  // Each field is saved as it is left, so that nothing typed waits on a button.
  const save = (field: keyof FollowUp) => (): void => {
    if (typed && typed[field] !== issue[field]) onChange({ title: null, body: null, [field]: typed[field] });
  };
  return (
    <div className={`reply-row-more ${typed ? "stack" : ""}`}>
      <p className="meta">
        Files an issue ·{" "}
        <Button look="link" onClick={() => setTyped(typed ? undefined : issue)}>
          {typed ? "Finish editing" : "Edit the issue"}
        </Button>
      </p>
      {typed ? (
        <>
          <Field
            label="Issue title"
            autoFocus
            maxLength={256}
            value={typed.title}
            onChange={(title) => setTyped({ ...typed, title })}
            onBlur={save("title")}
          />
          <TextArea
            label="Issue text"
            rows={6}
            value={typed.body}
            onChange={(body) => setTyped({ ...typed, body })}
            onBlur={save("body")}
          />
        </>
      ) : (
        <>
          <p className="medium">{issue.title}</p>
          <p className="reply-sent note-next">{issue.body}</p>
        </>
      )}
    </div>
  );
}

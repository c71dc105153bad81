// Chooses the agent, tests it, and switches it on for a repository.

import { Check, ChevronsUpDown, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AgentProfile, SettingsView } from "../generated/wire";
import { Button, CopyButton } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { Menu, MenuChoice } from "../parts/Menu";
import { Note, ProblemNote } from "../parts/Note";
import { useAnswer, useCommand } from "../queries";
import { count } from "../words";
import "./agent.css";

const NONE = "none";
const CUSTOM = "custom";

export function AgentChoice({ repo, view }: { repo: string | null; view: SettingsView }): ReactNode {
  const agents = useAnswer("agents", null);
  const set = useCommand("set_setting");
  const [draft, setDraft] = useState<{ choice: string; line: string }>();
  if (agents.isPending) return <p className="dim">Looking for agents…</p>;

  const profiles = agents.data?.profiles ?? [];
  const stored = view.values.agent ?? "";
  const isNamed = profiles.some(({ name }) => name === stored);
  const { choice, line } =
    draft ?? (isNamed ? { choice: stored, line: "" } : { choice: stored ? CUSTOM : NONE, line: stored });
  const profile = profiles.find(({ name }) => name === choice);
  const settingFor = (one: string): string => (one === CUSTOM ? line.trim() : one === NONE ? "" : one);
  const agent = settingFor(choice);
  const isOn = stored !== "" && view.overridden.includes("agent");

  const save = (value: string): void => set.mutate({ repo, key: "agent", value: value || null });
  // Setting it for a repository is what switches it on, so there a choice waits for the switch.
  const keep = (value: string): void => {
    if ((!repo || isOn) && value !== stored) save(value);
  };
  const choose = (next: string): void => {
    setDraft({ choice: next, line });
    keep(settingFor(next));
  };

  const title = profile?.title ?? (choice === CUSTOM ? "Custom command" : "None");
  const name = repo ? "Agent" : "Default agent";
  const options = [
    { value: NONE, label: "None" },
    ...profiles.map((one) => ({ value: one.name, label: <ProfileName profile={one} /> })),
    { value: CUSTOM, label: "Custom command" },
  ];
  return (
    <>
      <ProblemNote problem={agents.error} />
      <Row
        name={name}
        hint={
          repo ? "Judges what rules cannot, and writes fixes" : "Off until you switch it on for a repository"
        }
      >
        <Menu
          align="start"
          trigger={
            <Button className="agent-menu" aria-label={`${name}: ${title}`}>
              {title}
              <ChevronsUpDown className="push dim" />
            </Button>
          }
        >
          <MenuChoice value={choice} options={options} onChange={choose} />
        </Menu>
      </Row>
      {choice === CUSTOM && (
        <Row name="Command" hint="A program that speaks the Agent Client Protocol">
          <input
            className="field mono"
            aria-label="Agent command"
            placeholder="Such as my-agent --acp"
            spellCheck={false}
            value={line}
            onChange={(event) => setDraft({ choice, line: event.target.value })}
            onBlur={() => draft && keep(agent)}
            onKeyDown={(event) => event.key === "Enter" && keep(agent)}
          />
        </Row>
      )}
      {choice !== NONE && (
        <Trial key={agent} agent={agent}>
          {profile && !profile.is_installed && <Install profile={profile} onDone={() => agents.refetch()} />}
        </Trial>
      )}
      {repo && (
        <Row
          name="Use it here"
          hint={isOn ? `On for ${repo}` : "Nothing goes to an agent while this is off"}
          below={
            <p className="meta agent-below">
              Switching on lets the agent read this repository's code and history, its pull requests, linked
              issues and comments, and your decisions on them. The agent sends what it reads to its model's
              provider, on your account.
            </p>
          }
        >
          <Toggle
            label="Use the agent here"
            isLabelHidden
            isOn={isOn}
            disabled={!isOn && !agent}
            onChange={(turnsOn) => {
              setDraft({ choice, line });
              save(turnsOn ? agent : "");
            }}
          />
        </Row>
      )}
      <ProblemNote problem={set.error} />
      {agents.data && (stored !== "" || agents.data.runs_today > 0) && (
        <Row name="Used today" hint="In all repositories">
          <span className="dim">
            {agents.data.runs_today} of {count(view.values.agent_daily_runs, "run")}
            {agents.data.dollars_today > 0 &&
              `, $${agents.data.dollars_today.toFixed(2)} as the agent reports it`}
          </span>
        </Row>
      )}
    </>
  );
}

type RowProps = { name: string; hint: string; below?: ReactNode; children: ReactNode };

function Row({ name, hint, below, children }: RowProps): ReactNode {
  return (
    <div className="setting">
      <div className="setting-name">
        <p className="medium">{name}</p>
        <p className="meta">{hint}</p>
      </div>
      <div className="row setting-control">{children}</div>
      {below}
    </div>
  );
}

function ProfileName({ profile }: { profile: AgentProfile }): ReactNode {
  const state = profile.is_installed
    ? "Installed"
    : profile.has_client
      ? "Needs its adapter"
      : "Not installed";
  return (
    <>
      <span className="grow">{profile.title}</span> <span className="meta">{state}</span>
    </>
  );
}

function Install({ profile, onDone }: { profile: AgentProfile; onDone: () => void }): ReactNode {
  return (
    <Note
      tone="warn"
      actions={
        <>
          <CopyButton text={profile.install}>Copy command</CopyButton>
          <Button size="small" onClick={onDone}>
            Look again
          </Button>
        </>
      }
    >
      <p>
        {profile.has_client
          ? `${profile.title} is installed, but the adapter that Redress talks to is not.`
          : `${profile.title} was not found.`}{" "}
        Run this in a terminal:
      </p>
      <code>{profile.install}</code>
    </Note>
  );
}

/** `children` say why there is nothing to test yet. */
function Trial({ agent, children }: { agent: string; children: ReactNode }): ReactNode {
  const test = useCommand("test_agent");
  return (
    <Row
      name="Connection"
      hint="One short prompt, with none of your code"
      below={
        children ? <div className="agent-install">{children}</div> : <ProblemNote problem={test.error} />
      }
    >
      <Button
        icon={Play}
        disabled={!agent || Boolean(children)}
        isBusy={test.isPending}
        onClick={() => test.mutate({ agent })}
      >
        Test
      </Button>
      {test.data && (
        <span className="row agent-answer" role="status" title={test.data.reply}>
          <Check />
          <span className="clip">
            {test.data.name} answered “{test.data.reply}”
          </span>
        </span>
      )}
    </Row>
  );
}

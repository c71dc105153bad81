// The line that adds Redress's MCP server to each agent that the person may run in a terminal.

import type { ReactNode } from "react";
import { CopyButton } from "../parts/Button";
import { Note } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { useAnswer } from "../queries";
import { Group } from "./Group";
import { Page } from "./Page";

export function OwnAgent(): ReactNode {
  const query = useAnswer("mcp_setup", null);
  const setup = query.data;
  if (!setup) return <QueryFallback query={query} loading="Looking for the command line…" />;
  return (
    <Page
      title="Your own agent"
      about="The agent in your terminal can read what waits and propose replies and fixes. Only you decide and publish."
    >
      {!setup.is_installed && (
        <Note tone="warn">
          Redress's command line was not found, and these lines need it. Install it first.
        </Note>
      )}
      <Group title="Connect">
        <p className="dim">
          Run your agent's line once. It adds Redress as an MCP server, for all your projects.
        </p>
        {setup.lines.map(({ agent, line }) => (
          <div key={agent} className="copy-line">
            <p className="medium">{agent}</p>
            <code>{line}</code>
            <CopyButton text={line} title={`Copy the line for ${agent}`}>
              Copy
            </CopyButton>
          </div>
        ))}
      </Group>
      <Group title="Use">
        <p className="dim">
          Ask it to work through your feedback in Redress, or press{" "}
          <span className="medium">Copy for my agent</span> on an item and paste that. Each proposal appears
          on its item, for you to accept or dismiss.
        </p>
      </Group>
    </Page>
  );
}

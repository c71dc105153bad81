// Keeps a fault in one pane from blanking the window.

import { Component, type ReactNode } from "react";
import { asProblem } from "../core";
import type { Problem } from "../generated/wire";
import { Button } from "./Button";
import { ProblemNote } from "./Note";

type State = { problem?: Problem };

export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { problem: asProblem(error) };
  }

  render(): ReactNode {
    if (!this.state.problem) return this.props.children;
    return (
      <div className="empty">
        <ProblemNote problem={this.state.problem}>
          <Button size="small" onClick={() => this.setState({ problem: undefined })}>
            Try again
          </Button>
        </ProblemNote>
      </div>
    );
  }
}

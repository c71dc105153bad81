// The first screen: sign in, or try the sample project.

import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import icon from "../../../icons/icon.svg";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { SignIn } from "./SignIn";
import "./welcome.css";

export function Welcome(): ReactNode {
  const sample = useCommand("open_sample");
  return (
    <main className="welcome">
      <div className="welcome-column">
        <header>
          <img src={icon} alt="" width={52} height={52} />
          <h1 className="title">Welcome to Redress</h1>
          <p className="dim">
            The review feedback on all your pull requests, in one queue. Nothing is sent until you have seen
            it.
          </p>
        </header>
        <section className="card welcome-card" aria-label="Sign in">
          <SignIn />
        </section>
        <Button
          size="large"
          icon={FlaskConical}
          isBusy={sample.isPending}
          onClick={() => sample.mutate(null)}
        >
          Try it with a sample project
        </Button>
        <ProblemNote problem={sample.error} />
        <p className="meta">The sample needs no account and no network.</p>
      </div>
    </main>
  );
}

// The first screen: sign in, try the sample project, or open a local repository.

import { FlaskConical, FolderGit2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import icon from "../../../icons/icon.svg";
import { OpenRepository } from "../branch/OpenRepository";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { SignIn } from "./SignIn";
import "./welcome.css";

export function Welcome(): ReactNode {
  const sample = useCommand("open_sample");
  const [isOpening, setIsOpening] = useState(false);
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
        <Button size="large" icon={FolderGit2} onClick={() => setIsOpening(true)}>
          Open a local repository
        </Button>
        {isOpening && <OpenRepository onClose={() => setIsOpening(false)} />}
        <ProblemNote problem={sample.error} />
        <p className="meta">Neither needs an account or a network.</p>
      </div>
    </main>
  );
}

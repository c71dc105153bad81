// Two pull requests of one repository, of which the other has a check that runs until the test ends it.

import { waitFor } from "../rig/index.mjs";
import { driver, lines, scene } from "./scene.mjs";

export async function behindCheck(t) {
  const stage = await scene(t);
  const { repository, home, implement, set } = stage;
  const other = repository.pull({
    title: "Add the slow part",
    commits: [{ message: "Add the slow part", files: { "slow.txt": lines("slow") } }],
  });
  const [began, end] = [home.path("began"), home.path("end")];
  await set(
    "check",
    `test -f slow.txt || exit 0; echo yes > ${began}; until test -f ${end}; do sleep 1; done`,
  );
  const thread = await implement("cart.txt", 2, "basket 2");
  await driver(home, other).implement("slow.txt", 2, "slower 2");
  let checking;
  return {
    ...stage,
    other,
    thread,
    async startCheck() {
      checking = home.spawn(["run", other.key, "--dry-run"]);
      await waitFor(() => home.read("began"), "the other check to begin");
    },
    async endCheck() {
      home.write("end", "");
      await checking.done;
    },
  };
}

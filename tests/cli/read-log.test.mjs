// `read-log` explains any log, with no account.

import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { makeHome } from "../rig/index.mjs";

const LOG = `cc -c cart.c
\x1b[1msrc/cart.c:3:9: \x1b[31merror:\x1b[0m no tax at https://me:hunter22@example.com
src/till.c:8:1: error: no tip
make: *** [all] Error 1
`;

test("read-log gives the cause, or says why it cannot", async (t) => {
  const home = makeHome(t);
  const read = (content, code = 0) => {
    home.write("job.log", content);
    return home.json(["read-log", home.path("job.log")], { code });
  };

  const found = await read(LOG);
  assert.deepEqual([found.verdict, found.path, found.line], ["failed", "src/cart.c", 3]);
  assert.match(found.excerpt, /^src\/cart.c:3:9: error: no tax at https:\/\/me:\[hidden\]@/);
  assert.deepEqual(
    found.failures.map((failure) => failure.log_line),
    [2, 3],
  );
  assert.deepEqual(await read(Buffer.from(`\ufeff${LOG.replaceAll("\n", "\r\n")}`, "utf16le")), found);
  const { stdout } = await home.run(["read-log", "-"], { input: LOG });
  assert.match(stdout, /src\/cart.c:3 · line 2 of the log.*Other failures\n {2}src\/till.c:8/s);

  for (const content of ["", "3 passed in 0.1s\n"]) {
    const { verdict, excerpt, path, failures } = await read(content);
    assert.deepEqual([verdict, excerpt, path, failures], ["no_failure", "", null, []]);
  }
  assert.match((await read(gzipSync(LOG), 1)).error, /it is compressed. Unpack it/);
  assert.match((await read(Buffer.alloc(4096), 1)).error, /it is not text/);
  assert.equal((await home.json(["read-log", home.path("absent")], { code: 1 })).code, "not_found");
});

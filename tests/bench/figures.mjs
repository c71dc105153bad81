// Statistics, and how figures are written.

export function percentile(values, share) {
  if (values.length === 0) throw new Error("Nothing was measured");
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values) => percentile(values, 0.5);

/** The results of `runs` calls, one after another. */
export async function repeat(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run += 1) results.push(await measure(run));
  return results;
}

/** In milliseconds. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const ms = (value) => `${Math.round(value)} ms`;
export const mb = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** A row's result for a goal of at most `most` times a peer. */
export function ratio({ work, most, own, peer, peerName, unit }) {
  return {
    work,
    goal: `at most ${most} x ${peerName}`,
    figure: `${(own / peer).toFixed(2)} x: ${unit(own)} beside ${unit(peer)}`,
    isMet: own / peer <= most,
  };
}

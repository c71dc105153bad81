// Keeps a long list sorted while a few of its parts change.

/** Beyond this many new values, sorting afresh is quicker than inserting each. */
const FEW = 200;

/** The returned function sorts the values of all parts. A part that is the same array as before costs little. */
export function sorter<T>(): (parts: T[][], order: (a: T, b: T) => number) => T[] {
  let known = new Set<T[]>();
  let sorted: T[] = [];
  return (parts, order) => {
    const now = new Set(parts);
    const added = parts.filter((part) => !known.has(part)).flat();
    const removed = new Set([...known].filter((part) => !now.has(part)).flat());
    known = now;
    if (added.length > FEW) {
      sorted = parts.flat().sort(order);
      return sorted;
    }
    sorted = sorted.filter((value) => !removed.has(value));
    for (const value of added) {
      let [low, high] = [0, sorted.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (order(sorted[middle] as T, value) <= 0) low = middle + 1;
        else high = middle;
      }
      sorted.splice(low, 0, value);
    }
    return sorted;
  };
}

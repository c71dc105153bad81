// The fixes in a bulk decision that cannot both be made, and the ticks that follow from that.

import type { FileDiff } from "../generated/wire";
import { type Item, rivalsOf } from "./queue";

export type OfferedFix = { item: Item; diff?: FileDiff[] };

/** The lines that a diff replaces, and the gaps that it only adds lines to. */
function changedPlaces(diff: FileDiff[]): string[] {
  return diff.flatMap(({ path, hunks }) =>
    hunks.flatMap((lines) =>
      lines.flatMap(({ old, new: now }, index) => {
        const above = lines[index - 1];
        if (now === null) return [`${path}:${old}`];
        const beginsAddition = old === null && (!above || (above.old !== null && above.new !== null));
        return beginsAddition ? [`${path}: after ${above?.old ?? 0}`] : [];
      }),
    ),
  );
}

/** For each fix, by its item's key, the others that change its lines differently or that a reviewer set against it. */
export function rivalsAmong(fixes: OfferedFix[]): Map<string, Item[]> {
  const placesOf = ({ item, diff }: OfferedFix): string[] =>
    changedPlaces(diff ?? []).map((place) => `${item.at.pull} ${place}`);
  const byPlace = new Map<string, OfferedFix[]>();
  for (const fix of fixes)
    for (const place of placesOf(fix)) byPlace.set(place, [...(byPlace.get(place) ?? []), fix]);
  const keys = new Set(fixes.map(({ item }) => item.key));
  return new Map(
    fixes.map((fix) => {
      const near = [...new Set(placesOf(fix).flatMap((place) => byPlace.get(place) ?? []))];
      const overlapping = near.filter(
        (it) => it !== fix && JSON.stringify(it.diff) !== JSON.stringify(fix.diff),
      );
      const disagreeing = rivalsOf(fix.item).filter(({ key }) => keys.has(key));
      const all = [...overlapping.map(({ item }) => item), ...disagreeing];
      return [fix.item.key, [...new Map(all.map((item) => [item.key, item])).values()]];
    }),
  );
}

/** The keys that are ticked: those of `wanted`, each unless a rival that comes before it is. */
export function withoutRivals(wanted: string[], rivals: Map<string, Item[]>): Set<string> {
  const ticked = new Set<string>();
  for (const key of wanted) if (!rivals.get(key)?.some((rival) => ticked.has(rival.key))) ticked.add(key);
  return ticked;
}

// The update and its resolutions have their own part of the preview, so the other parts leave them out.

import type { Entry, LeftOut } from "../generated/wire";
import { isConflict } from "../words";

export const isOfUpdate = ({ id, outcome }: Entry | LeftOut): boolean =>
  id === "update" || (isConflict(id) && outcome === "implement");

/** A stacked pull request that is left out has its own part too. */
export const isRestack = ({ id }: Entry | LeftOut): boolean => id.startsWith("restack-");

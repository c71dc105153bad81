// The update and its resolutions have their own part of the preview, so the other parts leave them out.

import type { Entry, LeftOut } from "../generated/wire";

export const isOfUpdate = ({ id, outcome }: Entry | LeftOut): boolean =>
  id === "update" || (id.startsWith("conflict-") && outcome === "implement");

// The items of a pull request, for the dialogs that choose among them.

import type { PullKey, Row } from "../generated/wire";
import { useInbox } from "../queries";
import { latestKey } from "../renames";

export function useRows(pull: PullKey): Row[] {
  return useInbox().data?.pulls.find(({ key }) => key === latestKey(pull))?.items ?? [];
}

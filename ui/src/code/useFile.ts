// One file of a diff, with the unchanged lines that the person has asked for.

import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { DiffLine, DiffSource, FileDiff, LineRange, Problem } from "../generated/wire";
import { queryFor } from "../queries";
import { type Gap, withGaps } from "./rows";

export type ShownFile = {
  path: string;
  lines: (DiffLine | Gap)[];
  problem: Problem | null;
  open: (range: LineRange) => void;
};

export function useFile(file: FileDiff | undefined, source: DiffSource): ShownFile {
  const path = file?.path ?? "";
  const [opened, setOpened] = useState<LineRange[]>([]);
  const query = useQuery({
    ...queryFor("diff_lines", { source, path }),
    enabled: opened.length > 0,
    gcTime: 0,
  });
  const lines = useMemo(() => (file ? withGaps(file, opened, query.data) : []), [file, opened, query.data]);
  return {
    path,
    lines,
    problem: query.error,
    open(range) {
      setOpened((now) => [...now, range]);
      if (query.error) void query.refetch();
    },
  };
}

// GitHub's published schema of today, and that of 2024, which stands for an older Enterprise Server.

import { readFileSync } from "node:fs";
import { buildClientSchema } from "graphql";

function lazily(packageName) {
  let schema;
  return () => {
    if (!schema) {
      // The packages export no path, and importing them builds a second schema that nothing here needs.
      const json = JSON.parse(
        readFileSync(new URL(`../node_modules/${packageName}/schema.json`, import.meta.url)),
      );
      schema = buildClientSchema(json.data ?? json, { assumeValid: true });
    }
    return schema;
  };
}

export const currentSchema = lazily("@octokit/graphql-schema");
export const olderSchema = lazily("graphql-schema-2024");

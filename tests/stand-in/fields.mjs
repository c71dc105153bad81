// The parts that resolvers are made of: plain fields, look-ups that respect access, and paged connections.

import { notFound, Refusal, samlFailure, unmodelled } from "./refusal.mjs";

/** Fields that are properties of the same name. */
export const own = (...names) =>
  Object.fromEntries(names.map((name) => [name, (source) => source[name] ?? null]));

/** Declares the arguments that a resolver honours. Any other is refused. */
export const taking = (takes, resolver) => Object.assign(resolver, { takes });

const exists = (node) => node && node.isVisible !== false && node.repository?.isVisible !== false;

/** The node, or the error that takes its place. graphql-js turns a returned error into null at that path. */
export function reveal(node, what) {
  if (!exists(node)) return notFound(what);
  return node.repository?.saml ? samlFailure() : node;
}

export const byId = (github, id) => reveal(github.nodes.get(id), `a node with the global id of '${id}'`);

export function ordered(list, orderBy) {
  if (!orderBy) return list;
  const key = { CREATED_AT: "createdAt", UPDATED_AT: "updatedAt" }[orderBy.field];
  if (!key) throw unmodelled(`ordering by ${orderBy.field}`);
  const sorted = list.toSorted((a, b) => a[key].localeCompare(b[key]));
  return orderBy.direction === "DESC" ? sorted.reverse() : sorted;
}

/** A connection over `list(source, args, github)`. A cursor is good only for the list that gave it out. */
export function connection(list, takes = []) {
  return taking(takes, (source, args, github, { fieldName }) => {
    const all = list(source, args, github).filter(exists);
    if (all.length > 0 && github.options.nullEntries.includes(fieldName)) all.unshift(null);

    const scope = `${source.id}:${fieldName}:`;
    const cursorAt = (index) => Buffer.from(scope + index).toString("base64");
    const indexOf = (cursor) => {
      const text = Buffer.from(cursor, "base64").toString();
      if (text.startsWith(scope)) return Number(text.slice(scope.length));
      throw new Refusal("INVALID_CURSOR_ARGUMENTS", `\`${cursor}\` does not appear to be a valid cursor.`);
    };

    let start = args.after == null ? 0 : indexOf(args.after) + 1;
    let end = args.before == null ? all.length : indexOf(args.before);
    // GitHub may send fewer than were asked for, which `pageSize` makes it do.
    const size = Math.min(args.first ?? args.last ?? 0, github.options.pageSize);
    if (args.last == null) end = Math.min(end, start + size);
    else start = Math.max(start, end - size);

    const nodes = all.slice(start, end).map((node) => node && reveal(node));
    return {
      nodes,
      edges: nodes.map((node, index) => ({ node, cursor: cursorAt(start + index) })),
      totalCount: all.length,
      pageInfo: {
        hasNextPage: end < all.length,
        hasPreviousPage: start > 0,
        startCursor: nodes.length > 0 ? cursorAt(start) : null,
        endCursor: nodes.length > 0 ? cursorAt(end - 1) : null,
      },
    };
  });
}

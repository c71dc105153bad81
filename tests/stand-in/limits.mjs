// The rules that GitHub applies before it runs an operation and that its schema cannot state: pages, nodes, points.

import {
  GraphQLIncludeDirective,
  GraphQLSkipDirective,
  getArgumentValues,
  getDirectiveValues,
  getNamedType,
  Kind,
} from "graphql";
import { Refusal, unmodelled } from "./refusal.mjs";
import { resolvers } from "./resolvers.mjs";

const MAX_NODES = 500_000;
const PAGING = ["first", "last", "after", "before"];

function pageSize(name, { first, last }) {
  if (first != null && last != null) {
    const message = `Passing both \`first\` and \`last\` to paginate the \`${name}\` connection is not supported.`;
    throw new Refusal("INVALID_PAGINATION", message);
  }
  const size = first ?? last;
  if (size == null) {
    const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
    throw new Refusal("MISSING_PAGINATION_BOUNDARIES", message);
  }
  if (size < 1 || size > 100) {
    const message = `Requesting ${size} records on the \`${name}\` connection is outside the limit of 1 to 100 records.`;
    throw new Refusal("EXCESSIVE_PAGINATION", message);
  }
  return size;
}

/** Checked before running, so that a gap in the stand-in shows even where the list above it is empty. */
function requireModelled(type, node) {
  const name = node.name.value;
  if (!resolvers[type.name]) return;
  const resolver = resolvers[type.name][name];
  if (!resolver) throw unmodelled(`${type.name}.${name}`);
  const known = [...PAGING, ...(resolver.takes ?? [])];
  const unknown = node.arguments.find((argument) => !known.includes(argument.name.value));
  if (unknown) throw unmodelled(`the argument ${unknown.name.value} of ${type.name}.${name}`);
}

/** The operation's `{ fields, nodes, points }`, from the sizes asked for. Throws the refusal, if there is one. */
export function measure(schema, document, operation, variables) {
  const fragment = (name) =>
    document.definitions.find((node) => node.kind === Kind.FRAGMENT_DEFINITION && node.name.value === name);
  const isLeftOut = (node) =>
    getDirectiveValues(GraphQLSkipDirective, node, variables)?.if === true ||
    getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if === false;

  function selected(type, selectionSet) {
    return selectionSet.selections.flatMap((node) => {
      if (isLeftOut(node)) return [];
      if (node.kind === Kind.FIELD) return node.name.value.startsWith("__") ? [] : [{ type, node }];
      const { typeCondition, selectionSet } =
        node.kind === Kind.FRAGMENT_SPREAD ? fragment(node.name.value) : node;
      return selected(typeCondition ? schema.getType(typeCondition.name.value) : type, selectionSet);
    });
  }

  let nodes = 0;
  let fetches = 0;
  function walk(fields, parents) {
    for (const { type, node } of fields) {
      requireModelled(type, node);
      if (!node.selectionSet) continue;
      const field = type.getFields()[node.name.value];
      const args = getArgumentValues(field, node, variables);
      const inner = getNamedType(field.type);
      const children = selected(inner, node.selectionSet);
      let each = 1;
      if (
        inner.name.endsWith("Connection") &&
        children.some((child) => child.node.name.value !== "totalCount")
      ) {
        each = pageSize(field.name, args);
        fetches += parents;
        nodes += parents * each;
      } else if (args.ids) {
        each = args.ids.length;
        // What GitHub does with this is not known. A plain error fails the test, whatever it asserts.
        if (each === 0) throw new Error(`${operation.name?.value} asked for nodes with no ids`);
        if (each > 100) throw new Refusal("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.");
      }
      walk(children, parents * each);
    }
  }

  const roots = selected(schema.getRootType(operation.operation), operation.selectionSet);
  walk(roots, 1);
  if (nodes > MAX_NODES) {
    const message = `This query requests up to ${nodes.toLocaleString("en")} possible nodes which exceeds the maximum limit of 500,000.`;
    throw new Refusal("MAX_NODE_LIMIT_EXCEEDED", message);
  }
  if (operation.operation === "mutation" && roots.length > 1) {
    throw new Refusal(
      "RESOURCE_LIMITS_EXCEEDED",
      "Resource limits exceeded: send one mutation in each request.",
    );
  }
  const fields = roots.map(({ node }) => node.name.value);
  return { fields, nodes, points: Math.max(1, Math.round(fetches / 100)) };
}

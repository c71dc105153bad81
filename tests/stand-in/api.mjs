// POST /api/graphql: checks a request as GitHub would, then runs it against the published schema.

import { executeSync, GraphQLError, getOperationAST, getVariableValues, parse, validate } from "graphql";
import { json } from "./answers.mjs";
import { secondaryLimit } from "./budget.mjs";
import { throughFaults } from "./faults.mjs";
import { lackErrors } from "./lacking.mjs";
import { measure } from "./limits.mjs";
import { Refusal } from "./refusal.mjs";
import { fieldResolver } from "./resolvers.mjs";
import { currentSchema, olderSchema } from "./schemas.mjs";

const UNKNOWN_FIELD = /field "(\w+)" (?:on|is not defined by) type "(\w+)"/i;
const MUTATIONS_A_MINUTE = 80;
/** Errors while running that mean a wrong request or a gap in the stand-in, not a state of the data. */
const MISTAKES = ["UNMODELLED", "INVALID_CURSOR_ARGUMENTS", undefined];

const checked = new Map();

/** Validation is slow and a client repeats its documents, so each is checked once. */
function check(query) {
  if (!checked.has(query)) {
    const document = parse(query);
    checked.set(query, {
      document,
      current: validate(currentSchema(), document),
      older: validate(olderSchema(), document),
    });
  }
  return checked.get(query);
}

function shown(error) {
  const { type, details } = error.originalError ?? error;
  const extensions = UNKNOWN_FIELD.test(error.message) ? { code: "undefinedField" } : details;
  return { type, path: error.path, extensions, locations: error.locations, message: error.message };
}

/** Fills in the request's record and returns what `executeSync` needs. Throws the first reason to refuse. */
function admit(github, request, { query, variables, operationName }) {
  if (typeof query !== "string")
    throw new GraphQLError("A query attribute must be specified and must be a string.");
  const { document, current, older } = check(query);
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new GraphQLError("The request must name one of its document's operations.");
  Object.assign(request, {
    kind: operation.operation,
    operation: operation.name?.value,
    variables: variables ?? {},
  });
  if (current.length > 0) throw current[0];

  const coerce = (schema) => getVariableValues(schema, operation.variableDefinitions, request.variables);
  const { coerced, errors } = coerce(currentSchema());
  if (errors) throw errors[0];
  const tooNew = [...older, ...(coerce(olderSchema()).errors ?? [])].find(({ message }) => {
    const [, field, type] = UNKNOWN_FIELD.exec(message) ?? [];
    return github.options.isOld || !github.options.newerFields.includes(`${type}.${field}`);
  });
  if (tooNew) throw new GraphQLError(`${tooNew.message} (in the 2024 schema)`);

  Object.assign(request, measure(currentSchema(), document, operation, coerced));
  const schema = github.options.isOld ? olderSchema() : currentSchema();
  return { schema, document, operationName, variableValues: variables };
}

function isTooFast(github, request) {
  if (request.kind !== "mutation") return false;
  const recent = github.mutations.filter((other) => other !== request && request.time - other.time < 60_000);
  const gap = request.time - (recent.at(-1)?.time ?? 0);
  return recent.length >= MUTATIONS_A_MINUTE || gap < github.options.mutationGap;
}

function perform(github, request, execution) {
  if (isTooFast(github, request)) {
    github.violations.push(`${request.fields[0]} came too soon after other mutations`);
    return secondaryLimit();
  }
  if (!github.budget.spend(request.points)) return github.budget.spent();
  request.errors = lackErrors(github.options, execution.document);
  if (request.errors.length > 0) return json(200, { errors: request.errors });
  const typeResolver = (node) => node.type;
  const result = executeSync({
    ...execution,
    rootValue: request,
    contextValue: github,
    fieldResolver,
    typeResolver,
  });
  const errors = result.errors?.map(shown);
  request.errors = errors ?? [];
  github.violations.push(
    ...request.errors.filter(({ type }) => MISTAKES.includes(type)).map(({ message }) => message),
  );
  const needsSso = errors?.some(({ extensions }) => extensions?.saml_failure);
  const headers = needsSso
    ? { "x-github-sso": `required; url=${github.url}/orgs/sso?authorization_request=1` }
    : {};
  const answer = json(200, { data: result.data, errors }, headers);
  return { ...answer, body: github.options.rewrite(answer.body) };
}

export async function answerApi(github, request, headers, body) {
  request.kind = "graphql";
  const refuse = (answer, reason) => {
    github.violations.push(reason);
    return answer;
  };
  if (!headers["user-agent"]) {
    const message =
      "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.";
    return refuse(json(403, { message }), message);
  }
  if (/^(?:bearer|token) (.+)$/i.exec(headers.authorization ?? "")?.[1] !== github.token) {
    return json(401, {
      message: headers.authorization ? "Bad credentials" : "Requires authentication",
      status: "401",
    });
  }

  let execution;
  try {
    execution = admit(github, request, JSON.parse(body) ?? {});
  } catch (error) {
    if (error instanceof SyntaxError)
      return refuse(json(400, { message: "Problems parsing JSON" }), error.message);
    if (!(error instanceof GraphQLError || error instanceof Refusal)) throw error;
    request.errors = [shown(error)];
    return refuse(json(200, { errors: request.errors }, github.budget.headers()), error.message);
  }

  const answer = await throughFaults(github, request, () => perform(github, request, execution));
  if (!(answer.status < 500)) return answer;
  const { scopes } = github.options;
  const scopeHeader = scopes === null ? {} : { "x-oauth-scopes": scopes };
  return { ...answer, headers: { ...scopeHeader, ...github.budget.headers(), ...answer.headers } };
}

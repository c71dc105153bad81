// Fields that the server's schema lacks, or that the token's scopes or permissions do not cover.

import { TypeInfo, visit, visitWithTypeInfo } from "graphql";
import { currentSchema } from "./schemas.mjs";

/** A list names a field as `Type.field`, or by its name alone for every type. */
export const isListed = (list, type, field) => list.includes(field) || list.includes(`${type}.${field}`);

const undefinedField = (typeName, fieldName, path) => ({
  path,
  extensions: { code: "undefinedField", typeName, fieldName },
  message: `Field '${fieldName}' doesn't exist on type '${typeName}'`,
});

const insufficientScopes = (field) => ({
  type: "INSUFFICIENT_SCOPES",
  message:
    "Your token has not been granted the required scopes to execute this query. " +
    `The '${field}' field requires one of the following scopes: ['read:org'].`,
});

/** The errors for which GitHub would not run the document at all. A directive that skips a field does not help. */
export function lackErrors({ lacks, outOfScope }, document) {
  if (lacks.length + outOfScope.length === 0) return [];
  const [errors, types] = [[], new TypeInfo(currentSchema())];
  let definition;
  const visitor = {
    OperationDefinition: ({ operation, name }) => {
      definition = `${operation} ${name?.value}`;
    },
    FragmentDefinition: ({ name }) => {
      definition = `fragment ${name.value}`;
    },
    Field: ({ name: { value: field }, loc: { startToken } }) => {
      const type = types.getParentType().name;
      const locations = [{ line: startToken.line, column: startToken.column }];
      if (isListed(lacks, type, field))
        errors.push({ ...undefinedField(type, field, [definition, field]), locations });
      if (isListed(outOfScope, type, field)) errors.push({ ...insufficientScopes(field), locations });
    },
  };
  visit(document, visitWithTypeInfo(types, visitor));
  return errors;
}

// An error in the shape that GitHub's GraphQL API gives it.

export class Refusal extends Error {
  constructor(type, message, details) {
    super(message);
    this.type = type;
    this.details = details;
  }
}

export const notFound = (what) => new Refusal("NOT_FOUND", `Could not resolve to ${what}.`);

export const forbidden = (message = "Resource not accessible by personal access token") =>
  new Refusal("FORBIDDEN", message, { saml_failure: false });

export const samlFailure = () =>
  new Refusal(
    "FORBIDDEN",
    "Resource protected by organization SAML enforcement. You must grant your Personal Access token access to this organization.",
    { saml_failure: true },
  );

export const unmodelled = (what) => new Refusal("UNMODELLED", `The stand-in does not model ${what}.`);

// What a request can be answered with: `{ status, headers, body }`, or a connection that fails.

export const DROP = { status: "dropped" };
export const HANG = { status: "hung" };

const typed = (type) => (status, body, headers) => ({
  status,
  body,
  headers: { "content-type": `${type}; charset=utf-8`, ...headers },
});

export const text = typed("text/plain");

export const json = (status, value, headers) =>
  typed("application/json")(status, JSON.stringify(value), headers);

export const errorPage = (status) =>
  typed("text/html")(status, `<!DOCTYPE html>\n<html><body><h1>Error ${status}</h1></body></html>\n`);

// Parses sanitised HTML apart from the page, to look at it or rearrange it.

/** It loads and runs nothing. One serves for all, because making a document takes longer than parsing a comment. */
const inert = document.implementation.createHTMLDocument();

export function parsed(html: string): HTMLElement {
  const body = inert.createElement("div");
  body.innerHTML = html;
  return body;
}

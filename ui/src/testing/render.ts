// Runs a hook with the app's query cache, and presses keys on the page.

import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, renderHook } from "@testing-library/react";
import { createElement } from "react";
import { client } from "../queries";

const wrapper = ({ children }) => createElement(QueryClientProvider, { client }, children);

export const mount = (hook, initialProps) => renderHook(hook, { wrapper, initialProps });

export function press(key, options = {}) {
  fireEvent.keyDown(document.activeElement ?? document.body, { key, ...options });
}

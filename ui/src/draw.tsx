// Draws the app into the page.

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./clicks";
import { saveOnClosing } from "./desktop/closing";
import { restoreZoom } from "./desktop/zoom";
import { ErrorBoundary } from "./parts/ErrorBoundary";
import { client } from "./queries";

const root = createRoot(document.getElementById("root") ?? document.body);
saveOnClosing(root);
restoreZoom();
root.render(
  <QueryClientProvider client={client}>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
);

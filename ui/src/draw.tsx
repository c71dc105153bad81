// Draws the app into the page.

import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./clicks";
import { saveOnClosing } from "./desktop/closing";
import { restoreZoom } from "./desktop/zoom";
import { Guard } from "./parts/Guard";
import { client } from "./queries";

const root = createRoot(document.getElementById("root") ?? document.body);
saveOnClosing(root);
restoreZoom();
root.render(
  <QueryClientProvider client={client}>
    <Guard>
      <App />
    </Guard>
  </QueryClientProvider>,
);

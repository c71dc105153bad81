// Starts the window.

import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./parts/parts.css";
import "./parts/fields.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { saveOnClosing } from "./desktop/closing";
import { restoreZoom } from "./desktop/zoom";
import { Guard } from "./parts/Guard";
import { client } from "./queries";
import { load } from "./stored";

// The last theme applies before the core has answered, so the first frame has the right colours.
document.documentElement.dataset.theme = load<string>("theme") ?? "system";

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

// Starts the window. This part is small, so that the window shows and the core works while the rest loads.

import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./parts/parts.css";
import "./parts/fields.css";
import "./queries";
import { load } from "./stored";

// The last theme applies before the core has answered, so the first frame has the right colours.
document.documentElement.dataset.theme = load<string>("theme") ?? "system";

// Text that is drawn before its font is there has to be laid out twice.
for (const font of ["Inter Variable", "JetBrains Mono Variable"]) void document.fonts.load(`1em "${font}"`);

void import("./draw");

// Builds the window's page into dist/, which the shell embeds, and sets up Vitest.

import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no data: URLs, so nothing is inlined.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800, reportCompressedSize: false },
  test: { environment: "happy-dom", setupFiles: "src/testing/setup.ts" },
});

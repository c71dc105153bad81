// Builds the window's page into dist/, which the shell embeds, and sets up Vitest.

import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: {
    alias: { "../createLucideIcon.mjs": fileURLToPath(new URL("src/parts/icon.tsx", import.meta.url)) },
  },
  build: {
    // The content security policy allows no data: URLs, so nothing is inlined.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 650,
    reportCompressedSize: false,
    // Screens use each other's classes, so the styles of those that load later must be there from the start.
    cssCodeSplit: false,
  },
  test: { environment: "happy-dom", setupFiles: "src/testing/setup.ts" },
});

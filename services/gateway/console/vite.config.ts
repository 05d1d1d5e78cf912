import { defineConfig } from "vite";

// The gateway embeds the bundle's files by these names.
export default defineConfig({
  logLevel: "warn",
  build: {
    emptyOutDir: true,
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: { output: { entryFileNames: "console.js", assetFileNames: "console[extname]" } },
  },
});

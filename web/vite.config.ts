/** Builds the app into dist/, which Django serves at /static/app/. */

import { defineConfig } from "vite";
import { compression, defineAlgorithm } from "vite-plugin-compression2";

// Brotli's top quality saves 2% more here, and takes ten times as long.
const brotli = defineAlgorithm("brotliCompress", { params: { 1: 9 } });

export default defineConfig({
  base: "/static/app/",
  plugins: [compression({ algorithms: ["gzip", brotli], include: /\.(js|css|svg)$/ })],
  build: {
    manifest: "manifest.json",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rollupOptions: {
      input: ["src/main.tsx", "src/styles/pages.css", "src/styles/admin.css"],
      output: {
        // Django's own pages link these by name: its 500 page has no context to look one up in.
        assetFileNames: ({ names }) =>
          names.find((name) => ["pages.css", "admin.css"].includes(name)) ??
          "assets/[name]-[hash][extname]",
      },
    },
  },
});

import { defineConfig } from "vitest/config";

// Real editors are slow to start on a busy machine. Every wait ends as soon as its condition holds.
export default defineConfig({
  test: {
    include: ["test/editors/*.editor.ts"],
    globalSetup: "test/editors/setup.ts",
    reporters: "verbose",
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
  },
});

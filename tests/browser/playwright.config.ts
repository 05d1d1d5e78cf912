import { defineConfig } from "@playwright/test";

// The script `run` starts the stack and sets these variables.
export default defineConfig({
  outputDir: "../../build/browser-tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${process.env.TUNDISH_TEST_PORT}`,
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM || undefined },
  },
});

import { defineConfig } from "@playwright/test";

const ownStack = /(journeys|every_page)\.spec/;

// The script `run` starts the stack and sets these variables.
export default defineConfig({
  outputDir: "../../build/browser-tests",
  // The tests of the shared stack run in order. Those that start a stack of their own run beside them.
  workers: 2,
  projects: [
    { name: "shared", workers: 1, testIgnore: ownStack },
    { name: "own", workers: 1, testMatch: ownStack },
  ],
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

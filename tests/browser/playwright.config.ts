import { defineConfig } from "@playwright/test";

const ownStack = /(journeys|every_page)\.spec/;

// The script `run` starts the stack and sets these variables.
export default defineConfig({
  outputDir: "../../build/browser-tests",
  // A file's tests run in order. Those that start a stack of their own take turns, since they use the same ports.
  workers: 2,
  projects: [
    { name: "own", workers: 1, testMatch: ownStack },
    { name: "shared", testIgnore: ownStack },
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

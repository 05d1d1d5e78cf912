import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";

export { expect };

const tokenIn = (data) => readFileSync(`${data}/admin.token`, "utf8").trim();
export const token = tokenIn(process.env.TUNDISH_DATA);

export const facts = `head,relation,tail
bulging,causes,centre segregation
bulging,causes,centre segregation
high superheat,causes,centre segregation
worn rolls,causes,bulging
centre segregation,remedy,soft reduction
worn rolls,remedy,change the segment
centre segregation,has feature,dark line
`;

export const file = (name, content) => ({ name, mimeType: "text/csv", buffer: Buffer.from(content) });

/** The texts of a table's body, a list for each row. */
export const cells = (page, name) =>
  page
    .getByRole("table", { name, exact: true })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export const simulate = (...flags) =>
  execFileSync("tundish-simulator", flags, { encoding: "utf8", maxBuffer: 1 << 26 });

export const desktop = { width: 1366, height: 768 };
export const tablet = { width: 768, height: 1024 };

/** Waits until nothing loads, then returns what axe finds, and whether the page is wider than its window. */
export async function faultsOf(page) {
  await expect(page.locator("main :is(.loading, [aria-busy=true])")).toHaveCount(0);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const faults = violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html }) => `${id}: ${html.slice(0, 150)}`),
    );
    if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");
    return faults.map((fault) => `${location.hash.slice(0, 60)} ${fault}`);
  });
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  stack: ({}, use) => use({ token }),

  // Any script error, breach of the security policy or request to another host fails the test.
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().includes(baseURL) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },

  /** Signs in and opens a page. */
  open: async ({ page, stack }, use) => {
    await page.addInitScript((text) => localStorage.setItem("tundish.token", text), stack.token);
    await use((link) => page.goto(`/#/${link}`));
  },

  /** Imports a file's content over HTTP. */
  load: async ({ request, stack }, use) => {
    await use(async (graph, data, name = "facts.csv") => {
      const response = await request.post("/upload/graph/GraphService/ImportTable", {
        params: { name, request: JSON.stringify({ graph }) },
        headers: { Authorization: `Bearer ${stack.token}` },
        data: Buffer.from(data),
      });
      expect(response.status(), await response.text()).toBe(200);
      return response.json();
    });
  },
});

const ownPort = String(Number(process.env.TUNDISH_TEST_PORT) + 20);

/** A test with an empty stack of its own, whose `run` runs `tundish` and whose `save` writes a file for that. */
export const onEmptyStack = test.extend({
  baseURL: `http://127.0.0.1:${ownPort}`,
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  stack: async ({}, use) => {
    const data = mkdtempSync(`${tmpdir()}/tundish-`);
    const run = (...words) =>
      execFileSync("tundish", [...words, "--data", data], { encoding: "utf8", stdio: "pipe" });
    const save = (name, content) => {
      writeFileSync(`${data}/${name}`, content);
      return `${data}/${name}`;
    };
    run("up", "--port", ownPort, "--detach");
    await use({ token: tokenIn(data), run, save });
    run("down");
    rmSync(data, { recursive: true });
  },
});

import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

export { expect };
export const token = readFileSync(`${process.env.TUNDISH_DATA}/admin.token`, "utf8").trim();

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

export const test = base.extend({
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
  open: async ({ page }, use) => {
    await page.addInitScript((text) => localStorage.setItem("tundish.token", text), token);
    await use((link) => page.goto(`/#/${link}`));
  },

  /** Imports a file's content over HTTP. */
  load: async ({ request }, use) => {
    await use(async (graph, data, name = "facts.csv") => {
      const response = await request.post("/upload/graph/GraphService/ImportTable", {
        params: { name, request: JSON.stringify({ graph }) },
        headers: { Authorization: `Bearer ${token}` },
        data: Buffer.from(data),
      });
      expect(response.status(), await response.text()).toBe(200);
      return response.json();
    });
  },
});

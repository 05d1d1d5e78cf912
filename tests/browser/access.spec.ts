import { expect, facts, press, test, token } from "./stack";

test("the printed link signs in and leaves no token in the address", async ({ page }) => {
  await page.goto(`/#token=${token}`);
  await expect(page.getByRole("banner")).toContainText("(admin)");
  expect(page.url()).not.toContain(token);
  // This is the first test of the run, so the stack is still empty.
  await expect(page.getByRole("heading", { name: "Start from a file of your own" })).toBeVisible();
  await page.reload();
  await press(page, "Sign out");
  await page.reload();
  await expect(page.getByLabel("Token")).toBeVisible();
});

test("a pasted token opens the page that was asked for, and a wrong one says so", async ({ page }) => {
  await page.goto("/#/import");
  await page.getByLabel("Token").fill("wrong");
  await press(page, "Sign in");
  await expect(page.getByRole("alert")).toContainText("token");
  await page.getByLabel("Token").fill(` ${token} `);
  await press(page, "Sign in");
  await expect(page.getByRole("heading", { name: "Import", exact: true })).toBeVisible();
});

test("a reader is not offered edits", async ({ page, open, load }) => {
  await load("read", facts);
  await page.route("**/GetCaller", (route) => route.fulfill({ json: { name: "ana", role: "ROLE_READER" } }));
  await open("explore?graph=read&entity=bulging");
  await expect(page.getByRole("banner")).toContainText("ana (reader)");
  await expect(page.getByRole("table", { name: "Facts" })).toContainText("worn rolls");
  await expect(page.getByRole("button", { name: /Edit|Delete|Add/ })).toHaveCount(0);
});

import { cells, expect, test } from "./stack";

test("a hub of 10,000 neighbours is paged, drawn in part and searched", async ({ page, open, load }) => {
  await load(
    "hub",
    `head,relation,tail\n${Array.from({ length: 10_000 }, (_, i) => `cause ${i},causes,hub`).join("\n")}`,
  );
  await open("explore?graph=hub&entity=hub");
  await expect(page.getByText("Page 1 of 417")).toBeVisible();
  await expect(page.getByRole("img", { name: "The listed facts of hub" })).toBeVisible();
  await page.getByLabel("Find among them").fill("Cause 9876");
  await expect(page.getByRole("heading", { name: "1 of 10,000 facts" })).toBeVisible();
  expect((await cells(page, "Facts")).map(([head]) => head)).toEqual(["cause 9876"]);
});

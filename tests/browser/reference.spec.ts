import { expect, test } from "./stack";

test("the API reference has a method's role, fields and comments from the protocol", async ({
  page,
  open,
}) => {
  await open("api");
  await page.getByRole("link", { name: "TraceUnits" }).click();
  await expect(page.getByRole("row", { name: /^RecordUnits editor Adds reports/ })).toBeVisible();
  await expect(page.getByText("POST /api/graph/UnitService/TraceUnits")).toBeVisible();
  await expect(
    page.getByRole("row", { name: "end_time Timestamp With equipment: only units that came" }),
  ).toBeVisible();
  await expect(page.getByRole("row", { name: "units repeated UnitSummary" })).toBeVisible();
});

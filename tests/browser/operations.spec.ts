import { cells, expect, press, test } from "./stack";

test("an admin deletes an old version, and the audit trail shows it", async ({ page, open, load }) => {
  await load("old", "head,relation,tail\na,causes,b\nb,causes,c\nc,causes,d\n");
  await open("train?graph=old");
  await page.getByLabel("Make it live").uncheck();
  await press(page, "Start training");
  await expect(page.getByRole("region", { name: "Model card" })).toBeVisible({ timeout: 60_000 });

  await open("operations/storage?service=link_prediction");
  const version = "link_prediction/models/old/versions/1";
  await press(page, `Delete ${version}`);
  await press(page, "Delete for good");
  await expect(page.getByRole("cell", { name: version, exact: true })).toHaveCount(0);

  await open("operations/audit?service=link_prediction");
  await expect
    .poll(async () => (await cells(page, "Writes, oldest first")).map((row) => row.slice(1, 3).join(" ")))
    .toContain("admin ModelService/DeleteModelVersion");
});

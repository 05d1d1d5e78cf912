import { readFileSync } from "node:fs";
import { cells, expect, facts, press, test } from "./stack";

test("facts and entities can be added, edited and deleted", async ({ page, open, load }) => {
  await load("edits", facts);
  await open("explore?graph=edits&entity=bulging");
  const dialog = page.getByRole("dialog");
  const row = (text) => page.getByRole("row", { name: text });

  await press(page, "Add a fact");
  await dialog.getByLabel("Head").fill("thin shel");
  await dialog.getByLabel("Relation").fill("causes");
  await press(dialog, "Save");
  await press(row("thin shel"), "Edit");
  await dialog.getByLabel("Head").fill("thin shell");
  await dialog.getByLabel("Weight").fill("2.5");
  await press(dialog, "Save");
  await expect(row("thin shel")).toHaveText([/thin shellcausesbulging2.5/]);

  // A new weight keeps the sources that the fact had.
  await press(row("centre segregation"), "Edit");
  await dialog.getByLabel("Weight").fill("3");
  await press(dialog, "Save");
  await expect(row("centre segregation")).toContainText("3 sources");

  await press(row("worn rolls"), "Delete");
  await press(dialog, "Delete");
  await expect(page.getByRole("heading", { name: "2 facts" })).toBeVisible();

  await press(page, "Edit entity");
  await dialog.getByLabel("Aliases").fill("鼓肚\nswelling");
  await press(dialog, "Add an attribute");
  await dialog.getByLabel("Attribute").fill("code");
  await dialog.getByLabel("Value").fill("007");
  await press(dialog, "Save");
  await expect(page.getByRole("region", { name: "Entity" })).toContainText("code007");

  await open("causes?graph=edits&defect=鼓肚");
  await expect(page.getByRole("list", { name: "Recorded causes" }).locator("strong")).toHaveText([
    "thin shell",
  ]);
});

test("paths, roles, undo and export", async ({ page, open, load }) => {
  await load("views", facts);
  await load(
    "views",
    "head,relation,tail\nworn rolls,causes,bulging\n=1+1,causes,bulging\nx,causes,y\n",
    "more.csv",
  );
  const view = (name) => page.getByRole("navigation", { name: "Views" }).getByText(name).click();

  await open("explore?graph=views&view=paths");
  await page.getByLabel("From").fill("high superheat");
  await page.getByLabel("To", { exact: true }).fill("bulging");
  await press(page, "Find paths");
  await expect(page.getByRole("list", { name: "Paths" })).toHaveText(
    "high superheat – causes → centre segregation ← causes – bulging",
  );

  await view("Export");
  const download = page.waitForEvent("download");
  await press(page, "Download facts");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("\n'=1+1,causes,bulging");

  await view("Relations");
  await page.getByLabel("Role of has feature").selectOption("Head causes tail");
  await expect(page.getByText("revision 3")).toBeVisible();

  await view("History");
  await press(page.getByRole("row", { name: "more.csv" }), "Undo");
  await press(page, "Undo the import");
  await expect(page.getByText("removed 2 facts")).toBeVisible();
  await expect.poll(async () => (await cells(page, "Revisions")).length).toBe(4);
});

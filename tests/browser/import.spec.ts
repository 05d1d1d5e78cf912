import { cells, expect, facts, file, press, test } from "./stack";

const choose = (page, content) => page.locator("input[type=file]").setInputFiles(content);

test("a check changes nothing, and its roles carry into the import", async ({ page, open }) => {
  await open("import");
  await choose(page, file("plant.csv", `${facts}low flux,brings on,sticker\nno tail,causes,\n`));
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("high superheat");
  await page.getByLabel("Into graph").fill("checked");
  await press(page, "Check without importing");
  const report = page.getByRole("region", { name: "Report" });
  await expect(report).toContainText("Nothing has been imported yet");
  expect((await cells(page, "Rows left out")).map(([row]) => row)).toEqual(["10"]);

  await page.getByLabel("Role of brings on").selectOption("Head causes tail");
  await press(page, "Import");
  await expect(report).toContainText("Imported into checked as revision 1");
  await press(page, "Import");
  await expect(report).toContainText("already held everything");
  await open("causes?graph=checked&defect=sticker");
  await expect(page.getByRole("list", { name: "Recorded causes" })).toContainText("low flux");
});

test("a sheet in a legacy encoding is imported through column links", async ({ page, open }) => {
  await open("import?graph=sheet");
  await choose(
    page,
    file("sheet.csv", Buffer.from("defect;cause;remedy\nLängsriss;Gießpulver;wechseln\n", "latin1")),
  );
  await expect(page.getByRole("alert")).toContainText("with “Encoding”");
  await page.getByLabel("Encoding").selectOption("windows-1252");
  await expect(page.getByRole("table", { name: "Preview" })).toContainText("Längsriss");
  await press(page, "Import");
  await press(page, "Use these links");
  await press(page, "Add a link");
  const link = page.getByRole("group", { name: "Link 3" });
  await link.getByLabel("Head column").selectOption("cause");
  await link.getByLabel("Relation").fill("solution");
  await link.getByLabel("Tail column").selectOption("remedy");
  await press(page, "Import");
  await expect
    .poll(() => cells(page, "First facts"))
    .toEqual([
      ["Gießpulver", "causes", "Längsriss"],
      ["Längsriss", "remedy", "wechseln"],
      ["Gießpulver", "solution", "wechseln"],
    ]);
});

test("a workbook's sheets are offered by name", async ({ page, open }) => {
  await open("import?graph=workbook");
  await choose(page, `${__dirname}/two_sheets.xlsx`);
  await page.getByLabel("Sheet", { exact: true }).selectOption('May "B", 连铸');
  await press(page, "Import");
  await expect.poll(() => cells(page, "First facts")).toEqual([["worn rolls", "causes", "bulging"]]);
});

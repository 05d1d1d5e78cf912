import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cells, expect, file, press, test } from "./stack";

// All coils here are simulated. The later tests use the model that the first one trains.
test.describe.configure({ mode: "serial" });

const simulate = (...flags) => execFileSync("tundish-simulator", flags, { encoding: "utf8" }).trim();
const rowsOf = (csv) => csv.split("\n").map((line) => line.split(","));
const csvOf = (rows) => rows.map((row) => row.join(",")).join("\n");
const choose = (scope, name, content) => scope.locator("input[type=file]").setInputFiles(file(name, content));
const link = (page, name) => page.getByRole("link", { name, exact: true }).click();

const [header, ...coils] = rowsOf(simulate("--coils", "160"));
const cell = (coil, name) => coil[header.indexOf(name)];

test("a sheet goes to a model card, past an input that gives the answer away", async ({ page, open }) => {
  await open("property/coil");
  await link(page, "Train one");
  const leaky = [[...header, "T7"], ...coils.map((coil) => [...coil, 2 * cell(coil, "yield_mpa")])];
  await choose(page, "mill.csv", csvOf(leaky));
  await page.getByLabel("Model name").fill("mill");
  await page.getByRole("checkbox", { name: "yield_mpa" }).check();
  await expect(page.getByText('"T7" gives "yield_mpa" away')).toBeVisible();
  await expect(page.getByRole("button", { name: "Start training" })).toBeDisabled();
  await press(page, "Leave it out");
  await page.getByLabel("Role of weight_t").selectOption("left out");
  await press(page, "Start training");
  await expect(page.getByRole("heading", { name: "succeeded" })).toBeVisible({ timeout: 90_000 });

  await link(page, "Open the whole card");
  await expect(page.getByText("data from mill.csv")).toBeVisible();
  await expect(page.getByRole("figure", { name: "Parity" }).locator("canvas")).toBeVisible();
  expect((await cells(page, "Scores by cluster and grade"))[0].slice(0, 2)).toEqual(["overall", "160"]);
  await link(page, "Inputs and graph");
  await expect(page.getByRole("img", { name: "feature graph" })).toBeVisible();
  await link(page, "Clusters");
  await expect(page.getByRole("table", { name: "Grades per cluster" })).toContainText("SIM-");
  await link(page, "Columns and cleaning");
  for (const name of ["T7", "weight_t"])
    await expect(page.getByRole("row", { name: `${name} not used` })).toContainText("left out");
});

test("specifications are imported in versions", async ({ page, open }) => {
  await open("property/specifications?model=mill");
  for (const [index, least] of [900, 100].entries()) {
    await choose(page, "limits.csv", `grade,target,min,max\n,yield_mpa,${least},\n`);
    await press(page, "Import and put in force");
    await expect(page.getByRole("heading", { name: `Version ${index + 1}, in force` })).toBeVisible();
  }
  await page.getByLabel("Version to show").selectOption("1");
  await expect.poll(() => cells(page, "Limits")).toEqual([["any", "any", "at least 900"]]);
});

test("a coil from a file is judged, flagged, linked and redesigned", async ({ page, open }) => {
  await open("property/coil?model=mill");
  await press(page, "Take a coil from a file");
  const german = csvOf([header, ...coils])
    .replaceAll(",", ";")
    .replaceAll(".", ",");
  await choose(page.getByRole("dialog"), "coils.csv", german);
  await page.getByLabel("Coil, counted").fill("161");
  await press(page, "Take it");
  await expect(page.getByRole("alert")).toContainText("160 coils");
  await page.getByLabel("Coil, counted").fill("40");
  await press(page, "Take it");
  const carbon = page.getByLabel("C", { exact: true });
  const answer = page.getByRole("region", { name: "Prediction" });
  await expect(carbon).toHaveValue(cell(coils[39], "C"));
  await expect(answer).toContainText("✓ pass");
  await expect(page.getByRole("table", { name: "Contributions" })).toBeVisible();

  await carbon.fill("1500");
  await expect(page).toHaveURL(/in\.C=1500/);
  await page.reload();
  await expect(answer).toContainText(/▲ review.*C: 1500 is outside/);
  await page.getByRole("table", { name: "Similar past coils" }).getByRole("button").first().click();
  await expect(answer).toContainText("✓ pass");

  await page.getByLabel("Input that may change").selectOption("Mn");
  await page.getByLabel("Meet the coil's specification").uncheck();
  await page.getByLabel("yield_mpa minimum").fill("2000");
  await press(page, "Find the change");
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await page.getByLabel("yield_mpa minimum").fill("100");
  await expect(page.getByText("cannot be reached")).toBeHidden();
  // A range that leaves out the planned value forces a change.
  const manganese = page.getByLabel("Mn", { exact: true });
  const planned = Number(await manganese.inputValue());
  await page.getByLabel("Mn maximum").fill((planned - 0.01).toFixed(3));
  await press(page, "Find the change");
  await press(page, "Apply to the inputs");
  expect(Number(await manganese.inputValue())).toBeLessThan(planned);

  await link(page, "Lab results");
  await expect(page.getByText("No answers are logged yet")).toBeVisible();
});

test("a batch is downloaded, and its lab results are recorded and withdrawn", async ({ page, open }) => {
  const batch = coils.slice(0, 3).map((coil) => [...coil]);
  batch[0][0] = "=1+1";
  batch[2][header.indexOf("C")] = "high";
  await open("property/batch?model=mill");
  await choose(page, "batch.csv", csvOf([header, ...batch]));
  await page.getByLabel("Column of coil ids").selectOption("coil_id");
  await press(page, "Predict");
  await expect(page.getByRole("region", { name: "Answers" })).toContainText(/Coils3.*Pass2.*No answer1/);
  const download = page.waitForEvent("download");
  await press(page, "Download CSV");
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(
    /^\ufeffrow,id,.*\n1,'=1\+1,yield_mpa,\d/,
  );

  await link(page, "Lab results");
  await choose(page, "lab.csv", "id,yield_mpa\n=1+1,5000\n");
  await press(page, "Record");
  await expect
    .poll(async () => (await cells(page, "Live error"))[0]?.slice(0, 2))
    .toEqual(["yield_mpa", "1"]);
  await link(page, "Logged answers");
  await expect(page.getByText("▲ lab 5000")).toBeVisible();
  await press(page, "Withdraw");
  await press(page.getByRole("dialog"), "Withdraw");
  await expect(page.getByText("lab 5000")).toBeHidden();
});

test("rows are added, and training again can be cancelled", async ({ page, open }) => {
  await open("property/lab?model=mill&view=retrain");
  await choose(page, "more.csv", simulate("--coils", "3000", "--seed", "1"));
  await press(page, "Add the rows");
  await expect(page.getByText("Added 3,000 rows")).toBeVisible();
  await press(page, "Start training");
  await press(page, "Cancel job");
  await expect(page.getByRole("heading", { name: "cancelled" })).toBeVisible();
});

test("the calculator answers from its link, and pages say when the service is down", async ({
  page,
  open,
}) => {
  await open("property/metallurgy?C=0.1&Mn=1.2");
  await expect(page.getByRole("row", { name: "Ceq" })).toContainText("0.300");
  const error = { status: "UNAVAILABLE", message: "cannot reach property" };
  await page.route("**/api/property/**", (route) => route.fulfill({ status: 503, json: { error } }));
  await link(page, "One coil");
  await expect(page.getByText("is not answering")).toBeVisible();
});

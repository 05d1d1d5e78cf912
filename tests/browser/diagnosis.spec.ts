import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { cells, expect, file, press, test } from "./stack";

// All machines here are simulated or made up. The vibration test uses the model that the first one trains.
test.describe.configure({ mode: "serial" });

const simulate = (...flags) => execFileSync("tundish-simulator", flags, { encoding: "utf8" });
const choose = (page, name, content) => page.locator("input[type=file]").setInputFiles(file(name, content));
const link = (page, name) => page.getByRole("link", { name, exact: true }).click();
const first = async (page, table) => (await cells(page, table))[0]?.map((text) => text.trim());
const tick = (page, name, state) =>
  page.getByRole("radiogroup", { name, exact: true }).getByLabel(state, { exact: true }).check();

async function train(page, model) {
  await page.getByLabel("Model name").fill(model);
  await press(page, "Start training");
  await expect(page.getByRole("heading", { name: "succeeded" })).toBeVisible({ timeout: 60_000 });
}

test("a graph's ranking follows ticks, readings and the tree, and a cause is confirmed", async ({
  page,
  open,
  load,
}) => {
  for (const name of ["mill-motor.csv", "mill-motor-entities.csv"])
    await load("motor", readFileSync(`${__dirname}/../../deploy/demo/${name}`), name);
  await open("diagnosis/case");
  await link(page, "Train one");
  await link(page, "From a graph");
  await page.getByLabel("Graph", { exact: true }).selectOption("motor");
  await train(page, "motor");
  await link(page, "Open the whole card");
  await expect(page.getByRole("table", { name: "Scores with signs missing" })).toContainText("%");

  await link(page, "Diagnose");
  await tick(page, "inner race defect frequency", "Present");
  await expect.poll(async () => (await first(page, "Likely causes"))[0]).toContain("inner race");
  const about = page.getByRole("region", { name: "About" });
  await expect(about).toContainText("mill motor › bearings");
  await expect(about).toContainText("replace the bearing");
  await tick(page, "impulsive vibration", "Absent");
  await expect(about.getByRole("row", { name: "impulsive vibration: absent" })).toContainText("against");
  await page.getByRole("table", { name: "Check next" }).getByRole("button").first().click();
  await page.reload();
  await expect(page.getByText("3 observations")).toBeVisible();

  await page.getByLabel("Case id or work order").fill("WO <1>");
  await press(page, "Confirm");
  await expect(page.getByText("Case WO <1> is recorded as")).toBeVisible();
  await press(page, "Withdraw");
  await expect(page.getByText("is recorded as")).toBeHidden();

  await press(page, "Clear");
  await press(page, "mill motor");
  await press(page, "stator");
  await expect(page.getByRole("radiogroup", { name: "inner race defect frequency" })).toBeHidden();
  await page.getByLabel("Find a sign").fill("winding");
  await page.getByLabel(/^winding temperature/).fill("190");
  await expect(page.getByText("present, by the reading")).toBeVisible();
  await page.setViewportSize({ width: 768, height: 1024 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(768);
});

test("a vibration record's signs are marked in its spectrum and carried to the diagnosis", async ({
  page,
  open,
}) => {
  const record = simulate("vibration", "outer");
  await open("diagnosis/vibration?model=motor&rpm=1480&rate=12000&bearing=12,18,105");
  await choose(page, "outer.csv", record);
  await press(page, "Analyse");
  await expect(page.getByRole("alert")).toContainText("given as 12000 Hz, but outer.csv has 20000 Hz");
  await page.getByLabel("Sample rate").fill("");
  await press(page, "Analyse");
  await expect(page.getByText("Alarm: a defect of the outer race")).toBeVisible();
  await expect(page.getByRole("button", { name: "▲ outer race, 122.6 Hz" })).toBeVisible();
  await expect(page.getByRole("figure", { name: "Envelope spectrum" }).locator("canvas")).toBeVisible();

  // The same as 16-bit samples at 20 kHz, whose size is left open.
  const samples = Int16Array.from(record.trim().split("\n").slice(1), (line) => 1e4 * line.split(",")[1]);
  const header = Buffer.from(
    "RIFF\xff\xff\xff\x7fWAVEfmt \x10\0\0\0\x01\0\x01\0 N\0\0@\x9c\0\0\x02\0\x10\0data\0\xff\xff\x7f",
    "latin1",
  );
  await choose(page, "outer.wav", Buffer.concat([header, Buffer.from(samples.buffer)]));
  await press(page, "Analyse");
  await expect(page.getByText("A WAV file has no unit")).toBeVisible();
  await link(page, "Diagnose with these signs");
  await expect(page.getByText("5 observations")).toBeVisible();
  await expect.poll(async () => (await first(page, "Likely causes"))?.[0]).toContain("outer race");
});

test("past cases give a model that finds similar ones and answers a file", async ({ page, open }) => {
  const cases = Array.from({ length: 60 }, (_, i) =>
    [
      ["yes", 60 + (i % 7), "cavitation"],
      ["no", 90 + (i % 7), "dry bearing"],
      ["no", 58 + (i % 7), "normal"],
    ][i % 3].join(),
  );
  await open("diagnosis/train");
  await choose(page, "pumps.csv", ["rattle,temperature,fault", ...cases].join("\n"));
  await page.getByRole("checkbox", { name: "fault", exact: true }).check();
  await expect(page.getByRole("row", { name: "temperature" }).last()).toContainText("reading");
  await train(page, "pumps");
  await link(page, "Diagnose a machine");
  await page.getByLabel("temperature").fill("93");
  await expect.poll(async () => (await first(page, "Likely causes"))?.[0]).toBe("dry bearing");
  await expect(page.getByRole("table", { name: "Similar past cases" })).toContainText("dry bearing");

  await link(page, "Batch");
  await choose(page, "today.csv", "temperature;rattle\n61,5;yes\nwarm;no\n");
  await press(page, "Diagnose");
  await expect(page.getByRole("row", { name: "cavitation" })).toContainText("fault");
  await expect(page.getByRole("table", { name: "Answers" })).toContainText('"warm"');
  const saved = page.waitForEvent("download");
  await press(page, "Download CSV");
  expect(readFileSync(await (await saved).path(), "utf8")).toContain(",1,cavitation,");
});

test("a gzipped BIF network gives its exact posterior", async ({ page, open }) => {
  const network = `network n { }
variable seal { type discrete [ 2 ] { worn, fine }; }
variable floor { type discrete [ 2 ] { wet, dry }; }
probability ( seal ) { table 0.2, 0.8; }
probability ( floor | seal ) { (worn) 0.9, 0.1; (fine) 0.1, 0.9; }`;
  await open("diagnosis/train?view=network");
  await choose(page, "seal.bif.gz", gzipSync(network));
  await train(page, "seal");
  await link(page, "Diagnose a machine");
  await page.getByLabel("floor").selectOption("wet");
  // 0.18 / (0.18 + 0.08)
  await expect(page.getByRole("table", { name: "Likely causes" })).toContainText("69.2");
});

test("histories give a fleet whose worst machine is looked at and repaired", async ({ page, open }) => {
  await open("failure/fleet?model=seal");
  await expect(page.getByText("There is no model “seal”")).toBeVisible();
  await link(page, "Train one");
  await choose(page, "histories.csv", simulate("motors", "--count", "12"));
  await page.getByLabel("Column of machines").selectOption("motor");
  await page.getByLabel("Column of times").selectOption("day");
  await page.getByLabel("Use of load_pct").selectOption("ignore");
  await expect(page.getByRole("row", { name: "load_pct not an input: ignored" })).toBeVisible();
  await train(page, "motors");

  await link(page, "Send readings");
  const today = `${simulate("motors", "--count", "12", "--running", "1", "--seed", "1")}SIM-M001,soon,1,1,1,1,1,1,0\n`;
  await choose(page, "today.csv", today);
  await press(page, "Add");
  await expect(page.getByRole("table", { name: "Rows left out" })).toContainText('"soon" is not');
  await link(page, "Only predict");
  await choose(page, "today.csv", today);
  await page.getByLabel("Windows").fill("45");
  await press(page, "Predict");
  const predicted = page.getByRole("table", { name: "Answers" }).getByRole("row", { name: "SIM-M011" });
  const risk = await predicted.getByText("▲").textContent();

  await link(page, "Fleet");
  await page.getByLabel("Windows").fill("45");
  await expect.poll(async () => (await first(page, "Machines"))?.[3]).toBe(risk);
  await link(page, "SIM-M011");
  await expect(page.getByRole("figure", { name: "Probability of failure" })).toContainText("within 45");
  await expect(page.getByRole("figure", { name: "bearing_temp_c" }).locator("canvas")).toBeVisible();
  await press(page, "Record a repair");
  await press(page, "Record");
  await expect(page.getByRole("table", { name: "Machines" })).toContainText("repaired");
  await press(page, "Forget this machine");
  await press(page, "Forget");
  await expect(page.getByText("11 machines")).toBeVisible();
});

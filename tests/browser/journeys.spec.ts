import { readFileSync } from "node:fs";
import {
  cells,
  desktop,
  expect,
  faultsOf,
  file,
  press,
  simulate,
  tablet,
  onEmptyStack as test,
} from "./stack";

// Four people, each with an empty stack and files of their own. All their data is simulated or made up.

const link = (page, name) => page.getByRole("link", { name, exact: true }).click();
const panel = (page, name) => page.getByRole("region", { name, exact: true });
const choose = (page, name, content) => page.locator("input[type=file]").setInputFiles(file(name, content));

/** The page is accessible and fits, on a desk and on a tablet. */
async function inspect(page) {
  for (const size of [tablet, desktop]) {
    await page.setViewportSize(size);
    expect(await faultsOf(page)).toEqual([]);
    if (process.env.TUNDISH_SCREENSHOTS)
      await page.screenshot({
        path: `${process.env.TUNDISH_SCREENSHOTS}/${Date.now()}-${size.width}.png`,
        fullPage: true,
      });
  }
}

async function importUnits(page, content) {
  await link(page, "Units");
  await link(page, "Import");
  await choose(page, "units.csv", content);
  await page.getByRole("button", { name: /^Import \d/ }).click();
  await expect(panel(page, "Imported")).toBeVisible();
}

/** As a scanner does it: keys, then Enter, into whatever has the focus. */
async function scan(page, id) {
  await link(page, "Home");
  await expect(page.getByLabel("Unit id")).toBeFocused();
  await page.keyboard.type(`${id}\n`);
  await expect(panel(page, "Genealogy")).toBeVisible();
}

async function train(page, model) {
  await page.getByLabel("Model name").fill(model);
  await press(page, "Start training");
  await expect(page.getByRole("heading", { name: "succeeded" })).toBeVisible({ timeout: 90_000 });
}

test("a quality engineer finds one slab's cause, what goes with the defect, and a shift's coils", async ({
  page,
  open,
}) => {
  await open("");
  await inspect(page);
  await link(page, "Import a sheet of defects and causes");
  const sheets = {
    "causes.csv":
      "head,relation,tail,weight\nbulging,causes,centre segregation,3\nhigh superheat,causes,centre segregation,1\nhigh superheat,remedy,tap colder,\n",
    "limits.csv": "name,type,reading,unit,above\nhigh superheat,cause,superheat,°C,35\n",
  };
  for (const [name, content] of Object.entries(sheets)) {
    await choose(page, name, content);
    await page.getByLabel("Into graph").fill("plant");
    const imported = page.waitForResponse(/ImportTable/);
    await press(page, "Import");
    expect((await imported).ok()).toBe(true);
  }

  // Every fifth heat is hot, and most of those segregate.
  const rows = Array.from({ length: 200 }, (_, i) => {
    const time = new Date(Date.UTC(2026, 2, 1, i)).toISOString().slice(0, 16).replace("T", " ");
    const finding = (i % 5 === 0 && i % 35 !== 5) || i % 41 === 1 ? "Center segregation" : "ok";
    return `H${i};S${i};C${i};${1 + (i % 2)};${time};${i % 5 === 0 ? "41,5" : 20 + (i % 7)};${finding}`;
  });
  await link(page, "Home");
  await link(page, "Import heats, slabs and coils");
  await choose(
    page,
    "march.csv",
    ["Heat No.;Slab;Coil ID;Caster;Date;Superheat (°C);Finding", ...rows, "H9;S9;;1;;;"].join("\n"),
  );
  await page.getByLabel("Finding").selectOption("defect");
  await expect(
    page.getByRole("row", { name: "C0 coil S0 2026-03-01 00:00 Caster 1 Center segregation" }),
  ).toBeVisible();
  await expect(page.getByRole("row", { name: '202 column "Coil ID" is empty' })).toBeVisible();
  await inspect(page);
  await press(page, "Import 201 rows");
  await expect(panel(page, "Imported")).toContainText("new units600");

  await scan(page, "c10");
  await expect(panel(page, "Genealogy")).toContainText(/H10.*S10.*C10/);
  const causes = page.getByRole("table", { name: "Causes of centre segregation" }).locator("tbody tr");
  await expect(causes.first()).toContainText(
    /high superheat.*41.5, above the limit of 35 °C.*tap colder.*73.2/,
  );
  await inspect(page);
  await page.getByLabel("Cause found").selectOption("high superheat");
  await press(page, "Confirm");
  await expect(panel(page, "Defects")).toContainText(/Confirmed by admin.*1 confirmed case/);

  await link(page, "Across all units");
  await expect(
    page.getByRole("row", { name: /Superheat \(°C\) above 26.*34 of 40.*4 of 160/ }),
  ).toBeVisible();
  await inspect(page);
  await press(page, "Send 1 association");
  await expect(page.getByText("1 queued for review")).toBeVisible();

  await link(page, "Trace");
  await page.getByLabel("Or a machine").selectOption("Caster 2");
  await page.getByLabel("From, UTC").fill("2026-03-01T06:00");
  await page.getByLabel("Until, UTC").fill("2026-03-01T11:00");
  await expect
    .poll(async () => (await cells(page, "Traced units")).map(([id]) => id.trim()))
    .toEqual(["C7", "C9"]);
  await inspect(page);
  const saved = page.waitForEvent("download");
  await press(page, "Download CSV");
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("C9,coil,S9,2026-03-01T09:00:00Z");

  await link(page, "C7");
  await page.getByText("Record or correct a defect").click();
  await page.getByLabel("Defect found").fill("centre segregation");
  await press(page, "Record");
  await expect(causes.first()).toContainText("bulging");
  await press(page, "Remove “centre segregation”");
  await expect(panel(page, "Defects")).toContainText("None is recorded");
  await expect(panel(page, "Readings")).toContainText("Superheat (°C)20");

  await link(page, "Home");
  await expect(panel(page, "Reviews waiting")).toContainText("1 proposal for plant");
  await expect(panel(page, "Latest defects")).toContainText("C195");
});

test("a metallurgist trains on coils, and the home page leads to one that will miss its grade", async ({
  page,
  open,
}) => {
  await open("");
  await link(page, "Train on coils with lab results");
  await choose(page, "mill.csv", simulate("--coils", "120"));
  await page.getByRole("checkbox", { name: "yield_mpa" }).check();
  await train(page, "mill");
  await inspect(page);
  await link(page, "Specifications");
  await choose(page, "limits.csv", "grade,target,min\n,yield_mpa,330\n");
  await press(page, "Import and put in force");
  await expect(page.getByRole("heading", { name: "Version 1, in force" })).toBeVisible();

  // The new coils have no lab results, and have all stayed long in the furnace.
  const [header, ...coils] = simulate("--coils", "130", "--seed", "1")
    .trim()
    .split("\n")
    .map((line) => line.split(",").slice(0, -3));
  const furnace = header.indexOf("furnace_time_min");
  const today = [header, ...coils.map((coil) => coil.with(furnace, 225))].map((row) => row.join()).join("\n");
  await link(page, "Batch");
  await choose(page, "today.csv", today);
  await page.getByLabel("Column of coil ids").selectOption("coil_id");
  await press(page, "Predict");
  await expect(panel(page, "Answers")).toBeVisible();
  await inspect(page);
  await importUnits(page, today);

  await link(page, "Home");
  await expect(panel(page, "Drifting models")).toContainText(/Inputs have shifted: furnace_time_min/);
  const worst = page.getByRole("table", { name: "Units at risk" }).locator("tbody tr").first();
  await expect(worst).toContainText("block");
  await inspect(page);
  await worst.getByRole("link").first().click();
  await expect(panel(page, "Properties")).toContainText(/✕ block.*limit at least 330/);
  await expect(panel(page, "Genealogy")).toContainText("S1-H");
  await inspect(page);
});

test("a maintenance engineer sees the machine at risk, and the coils that passed it", async ({
  page,
  open,
}) => {
  await open("");
  await link(page, "Train on machines' readings");
  await choose(page, "histories.csv", simulate("motors", "--count", "12"));
  await page.getByLabel("Column of machines").selectOption("motor");
  await page.getByLabel("Column of times").selectOption("day");
  await train(page, "motors");
  await link(page, "Send readings");
  await choose(page, "today.csv", simulate("motors", "--count", "12", "--running", "1", "--seed", "1"));
  await press(page, "Add");
  await expect(page.getByRole("table", { name: "Machines" })).toBeVisible();
  await importUnits(
    page,
    "coil,machine,time\n007,sim-m011,2026-03-01 08:00\n007,Coiler,2026-03-01 08:05\n008,SIM-M011,2026-03-01 09:00\n009,SIM-M011,2026-03-02 09:00\n",
  );

  await link(page, "Home");
  await page.getByRole("row", { name: "SIM-M011" }).getByRole("link").click();
  await expect(page.getByRole("figure", { name: "Probability of failure" })).toBeVisible();
  await inspect(page);
  await link(page, "Units that passed it");
  await expect(panel(page, "Traced units")).toContainText("3 coils");
  await link(page, "007");
  await expect(page.getByRole("row", { name: "sim-m011" })).toContainText(/of 100▲.*to fail within/);
  await expect(page.getByRole("row", { name: "Coiler" })).toContainText("not watched");
  await inspect(page);
  await link(page, "2026-03-01 08:00");
  await expect(panel(page, "Traced units")).toContainText("2 coils");
});

test("a planner gets a waiting coil's route, and a service that is down blanks only its panel", async ({
  page,
  open,
  stack,
}) => {
  await open("");
  await link(page, "Train on past routes");
  await choose(page, "history.csv", simulate("finishing", "--log", "--coils", "1000", "--effects", "linear"));
  const choices = {
    "A row is": "log",
    "Column of units": "coil_id",
    "Column of aggregates": "aggregate",
    "Column of times": "time",
    "A good outcome is": "price",
    "Column of prices": "price",
    "Column of costs": "cost",
  };
  for (const [label, option] of Object.entries(choices)) await page.getByLabel(label).selectOption(option);
  await train(page, "plant");
  await link(page, "See the plant and its rules");
  await expect(page.getByRole("img", { name: "flow diagram" })).toBeVisible();
  await inspect(page);

  await importUnits(
    page,
    simulate("finishing", "--log", "--coils", "1", "--seed", "1").split("\n").slice(0, 3).join("\n"),
  );
  await scan(page, "F1-00001");
  const route = panel(page, "Advised route");
  await expect(route).toContainText(/Hot mill → \w+ pickling → Cold mill → .*annealing.* → Dispatch/);
  await inspect(page);

  const [, , pid] = /^route,.*/m.exec(stack.run("status", "--format", "csv"))[0].split(",");
  process.kill(Number(pid), "SIGSTOP");
  try {
    await page.reload();
    await expect(panel(page, "Machines")).toContainText("Hot mill");
    await expect(panel(page, "Properties")).toContainText("no property model yet");
    await expect(page.getByText("Not answering: route.")).toBeVisible();
    await expect(route).not.toContainText("Dispatch");
  } finally {
    process.kill(Number(pid), "SIGKILL");
  }
  await expect(route).toContainText("Dispatch");
});

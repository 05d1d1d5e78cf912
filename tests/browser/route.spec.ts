import { execFileSync } from "node:child_process";
import { cells, expect, file, press, test } from "./stack";

// The plant is simulated. The later tests use the model that the first one trains.
test.describe.configure({ mode: "serial" });

const log = (...flags) => execFileSync("tundish-simulator", ["finishing", "--log", ...flags]).toString();
const upload = (scope, content) =>
  scope.locator("input[type=file]").setInputFiles(file("coils.csv", content));

async function select(page, choices) {
  for (const [label, option] of Object.entries(choices)) await page.getByLabel(label).selectOption(option);
}

test("a log goes to a plant with its forks, rules and gains", async ({ page, open }) => {
  await open("route/train");
  await upload(page, log("--coils", "1500", "--effects", "linear"));
  await select(page, {
    "A row is": "log",
    "Column of units": "coil_id",
    "Column of aggregates": "aggregate",
    "Column of times": "time",
  });
  await expect(page.getByText("Say which way the outcome is good.")).toBeVisible();
  await select(page, {
    "A good outcome is": "price",
    "Column of prices": "price",
    "Column of costs": "cost",
  });
  await expect(page.getByRole("row", { name: "roughness_um input after Cold mill" })).toBeVisible();
  await page.getByLabel("Model name").fill("plant");
  await press(page, "Start training");
  await page.getByRole("link", { name: "See the plant and its rules" }).click({ timeout: 60_000 });

  await expect(page.getByRole("img", { name: "flow diagram" })).toBeVisible();
  const gains = await cells(page, "Gains");
  expect(gains.map((row) => [row[0], row.at(-1)])).toEqual([
    ["Fork after Hot mill", "rules in use"],
    ["Fork after Cold mill", "rules in use"],
    ["All forks", ""],
  ]);
  await page.getByRole("combobox", { name: "Fork" }).selectOption("after Cold mill");
  await expect(page.getByRole("list", { name: "Tree" })).toContainText("Batch annealing");
});

test("one unit gets a whole route, which follows closures and says when history cannot tell", async ({
  page,
  open,
}) => {
  await open("route/unit?model=plant");
  const route = page.getByRole("region", { name: "Recommended route" });
  await expect(route).toContainText(/pickling → Cold mill → .*annealing.* → Inspection → Dispatch/);
  await page.getByLabel("Push pickling").check();
  await expect(page.getByText("Not offered: it is closed").first()).toBeVisible();
  await expect(route).toContainText("Turbulent pickling");
  await page.getByLabel("Turbulent pickling").check();
  await expect(page.getByRole("alert")).toContainText('every route from "Hot mill" is closed');
  await page.getByLabel("Push pickling").uncheck();
  await page.getByLabel("width_mm").fill("12500");
  const reason = page.getByText("history cannot tell: width_mm is 12500").first();
  await expect(reason).toBeVisible();
  await page.reload();
  await expect(reason).toBeVisible();
});

test("a batch is answered, logged, and joined with its results", async ({ page, open }) => {
  const [header, first] = log("--coils", "1", "--seed", "1").split("\n");
  await open("route/batch?model=plant");
  await upload(page, [header, first, first.replace("F1-00001,Hot mill", "<b>x</b>,Caster")].join("\n"));
  await page.getByLabel("Column of unit ids").selectOption("coil_id");
  await page.getByLabel("Turbulent pickling").check();
  await press(page, "Recommend");
  await expect(page.getByRole("row", { name: "F1-00001 Push pickling → Cold mill" })).toBeVisible();
  await expect(page.getByRole("row", { name: "<b>x</b> ✕" })).toContainText('no aggregate "Caster"');

  await page.getByRole("link", { name: "Finished units" }).click();
  await upload(
    page.getByRole("region", { name: "Record results" }),
    "id,route,price,cost\nF1-00001,Push pickling,12,10",
  );
  await press(page, "Record");
  await expect(page.getByRole("region", { name: "How the advice turned out" })).toContainText("100.0");
});

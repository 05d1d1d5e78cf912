import { cells, expect, file, press, test } from "./stack";

// Simulated: four groups, in which each cause leads to each defect. Some of those facts are held back.
const all = [0, 1, 2, 3].flatMap((group) =>
  [0, 1, 2, 3, 4].flatMap((cause) =>
    [0, 1, 2, 3, 4].map((defect) => ({
      part: (cause + defect) % 5 > 0 ? "train" : cause < 3 ? "valid" : "test",
      row: `cause ${group}${cause},causes,defect ${group}${defect}\n`,
    })),
  ),
);
const rows = (wanted) =>
  `head,relation,tail\n${all.map(({ part, row }) => (part === wanted ? row : "")).join("")}`;

test("a graph goes from training to an inferred cause", async ({ page, open, load }) => {
  await load("learn", rows("train"));
  await open("train?graph=learn");
  const view = (name) => page.getByRole("navigation", { name: "Views" }).getByText(name).click();
  const job = page.getByRole("region", { name: "Job" });
  const succeeds = () => expect(job.getByRole("heading")).toContainText("succeeded", { timeout: 90_000 });
  const choose = (part) => page.locator("input[type=file]").setInputFiles(file(`${part}.csv`, rows(part)));

  await expect(page.getByText("No training yet")).toBeVisible();
  await choose("valid");
  await page.getByLabel("Make it live").uncheck();
  await press(page, "Start training");
  await succeeds();
  await expect(job.getByRole("figure", { name: "Loss curve" }).first().locator("canvas")).toBeVisible();
  await expect(page.getByRole("region", { name: "Model card" })).toContainText(/MRR[01]\.\d{3}0\.\d{3}/);

  await expect(page.getByRole("figure", { name: "Reliability" }).locator("canvas")).toBeVisible();

  await view("Versions");
  await press(page, "Make live");
  await expect(page.getByRole("row", { name: "Version 1 live" })).toBeVisible();

  await view("Evaluate");
  await choose("test");
  await press(page, "Evaluate");
  await expect(page.getByRole("table", { name: "Evaluation" })).toBeVisible({ timeout: 60_000 });
  expect((await cells(page, "Evaluation"))[0].slice(0, 2)).toEqual(["overall", "16"]);

  await view("Predict links");
  await page.getByLabel("Relation").fill("causes");
  await page.getByLabel("Tail").fill("defect 01");
  await press(page, "Predict");
  await expect.poll(async () => (await cells(page, "Candidates")).length).toBe(10);

  await open("causes?graph=learn&defect=defect+01");
  await expect(page.getByRole("list", { name: "Inferred causes" })).toContainText(/%inferred/);
  await expect(page.getByRole("region", { name: "Inferred chains" })).toContainText("defect 01 ⇠ cause 04");

  await open("causes?graph=learn&defect=the+defect+01+again");
  await expect(page.getByRole("region", { name: "Defect" })).toContainText("inferred from like names");

  await open("train?graph=learn&view=suggest");
  await press(page, "Find missing facts");
  await expect(page.getByRole("table", { name: "Suggestions" })).toBeVisible({ timeout: 60_000 });
  const [head, , tail] = (await cells(page, "Suggestions"))[0];
  expect(rows("valid") + rows("test")).toContain(`${head},causes,${tail}`);
  await press(page, "Send to review");
  await expect(page.getByText("50 queued for")).toBeVisible();

  await view("Doubtful facts");
  await expect.poll(async () => (await cells(page, "Least plausible facts")).length).toBe(30);
});

test("a training can be cancelled", async ({ page, open, load }) => {
  const many = Array.from({ length: 20_000 }, (_, row) => `e${row % 997},causes,e${(row * 31) % 1009}\n`);
  await load("cancel", `head,relation,tail\n${many.join("")}`);
  await open("train?graph=cancel");
  await press(page, "Start training");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await press(page, "Cancel job");
  await expect(page.getByRole("region", { name: "Job" }).getByRole("heading")).toContainText("cancelled");
});

import { readFileSync } from "node:fs";
import { cells, expect, file, press, test } from "./stack";

// Simulated: a fault leads to a state, and that to a defect. The last two causes are not recorded.
const facts = `head,relation,tail\n${Array.from(
  { length: 60 },
  (_, at) =>
    `fault ${at},leads to,state ${at}\nstate ${at},shows as,defect ${at}\ndefect ${at},found at,stand ${at % 7}\n${
      at < 58 ? `fault ${at},causes,defect ${at}\n` : ""
    }`,
).join("")}`;
const planted = "causes(X, Y) <- leads to(X, A), shows as(A, Y)";
const sentence = "If X leads to A and A shows as Y, then X causes Y.";
const own = "found at(X, Y) <- causes(X, A), found at(A, Y)";

test("a graph goes from mining to a proved answer, and its rules to another graph", async ({
  page,
  open,
  load,
}) => {
  await load("mined", facts);
  await load("given", facts);
  const view = (name) => page.getByRole("navigation", { name: "Views" }).getByText(name).click();
  const succeeds = () =>
    expect(page.getByRole("region", { name: "Job" }).getByRole("heading")).toContainText("succeeded", {
      timeout: 90_000,
    });
  const rule = page.getByRole("row").filter({ hasText: sentence });

  await open("rules?graph=mined");
  await page.getByRole("link", { name: "Mine them" }).click();
  await expect(page.getByText(/The miner at .* answers/)).toBeVisible();
  await page.getByLabel("Rounds").fill("1");
  await press(page, "Start mining");
  await succeeds();
  expect((await cells(page, "Rounds")).map((row) => [row[0], row[3]])).toEqual([
    ["0", "–"],
    ["1", "1"],
  ]);

  await view("Ask");
  await page.getByLabel("Head").fill("fault 59");
  await page.getByLabel("Relation").fill("causes");
  await press(page, "Predict");
  await page.reload();
  const proofs = page.getByRole("region", { name: "Proofs of defect 59" });
  await expect(proofs.getByRole("list").first().getByRole("listitem")).toHaveText([
    /fault 59 – leads to → state 59 recorded/,
    /state 59 – shows as → defect 59 recorded/,
    /fault 59 – causes → defect 59 inferred/,
  ]);
  await expect(proofs.getByRole("img").first().locator("canvas").first()).toBeVisible();

  await page
    .locator("input[type=file]")
    .setInputFiles(file("ask.csv", "head,relation,tail\nnobody,causes,\n,causes,defect 58\n"));
  await press(page, "Predict");
  await expect(page.getByRole("alert")).toContainText("nobody");
  await page.getByLabel("2 rows").selectOption("1");
  await expect(page.getByRole("region", { name: "Proofs of fault 58" })).toContainText(sentence);

  await view("Evaluate");
  await page.locator("input[type=file]").setInputFiles(file("test.csv", "fault 58,causes,defect 58\n"));
  await press(page, "Evaluate");
  await succeeds();
  expect((await cells(page, "Evaluation"))[0].slice(0, 3)).toEqual(["overall", "2", "1.000"]);

  await view("Rules");
  await expect(rule.getByRole("cell").nth(2)).toHaveText("58");
  await rule.getByText(sentence).click();
  await expect(rule.getByRole("list").first()).toContainText(/fault (\d+) – causes → defect \1 recorded/);
  await press(rule, "Switch off");
  await expect(rule).toContainText("switched off by admin");
  await press(page, "Add a rule");
  await page.getByRole("dialog").getByLabel("Rule").fill("causes(X, Y)");
  await press(page, "Add");
  await expect(page.getByRole("alert")).toContainText('expected "<-"');
  await page.getByRole("dialog").getByLabel("Rule").fill(own);
  await press(page, "Add");
  await expect(page.getByRole("row").filter({ hasText: "own rule of admin" })).toContainText(/90\.0\s%/);

  const exported = async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export as text")]);
    return readFileSync(await download.path(), "utf8");
  };
  expect(await exported()).not.toContain(planted);
  await page.getByLabel("State").selectOption("off");
  await expect(page.getByRole("heading", { name: "1 rule", exact: true })).toBeVisible();
  await press(rule, "Switch on");
  await expect(page.getByText("No such rule")).toBeVisible();
  await page.getByLabel("State").selectOption("");
  await expect(rule).toBeVisible();
  const text = await exported();
  expect(text).toContain(`${own}  # confidence 0.9000, support 0\n`);

  await open("rules?graph=given&view=mine");
  await page.getByLabel("Rules to import").setInputFiles(file("empty.txt", ""));
  await press(page, "Import rules");
  await expect(page.getByRole("alert")).toContainText("empty.txt is empty");
  await page.getByLabel("Rules to import").setInputFiles(file("rules.txt", text));
  await press(page, "Import rules");
  await succeeds();
  await page.getByRole("link", { name: "Read the rules" }).click();
  await expect(rule).toBeVisible();
});

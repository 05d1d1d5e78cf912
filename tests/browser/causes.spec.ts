import { readFileSync } from "node:fs";
import { cells, expect, facts, press, test } from "./stack";

const demo = (name) => readFileSync(`${__dirname}/../../deploy/demo/${name}`);
const recorded = (page) => page.getByRole("list", { name: "Recorded causes" });

test("a defect chosen by keyboard gives its chains, sources and remedies", async ({ page, open, load }) => {
  await load("why", facts);
  await open("causes?graph=why");
  const defect = page.getByRole("combobox", { name: "Defect" });
  await defect.fill("center segregaton");
  await expect(page.getByRole("option", { name: "centre segregation" })).toBeVisible();
  await defect.press("ArrowDown");
  await defect.press("Enter");

  await expect(recorded(page).locator(".cause-head")).toHaveText([
    /1bulging2 sourcesrecorded/,
    /2high superheat1 sourcerecorded/,
  ]);
  await expect(recorded(page)).toContainText("bulging ← worn rolls root");
  await expect(recorded(page)).toContainText("change the segment for worn rolls");
  await expect(page.getByRole("region", { name: "Defect" })).toContainText("soft reduction");
  await press(page, "Sources");
  expect(await cells(page, "Sources of each step")).toContainEqual([
    "worn rolls",
    "bulging",
    "–",
    "facts.csv row\u00a05",
  ]);
  await expect(
    page.getByRole("img", { name: "Chains through bulging" }).locator("canvas").first(),
  ).toBeVisible();

  await page.getByRole("button", { name: /high superheat/ }).click();
  await page.reload();
  await expect(page.getByRole("img", { name: "Chains through high superheat" })).toBeVisible();
});

test("an unknown defect offers the nearest names", async ({ page, open, load }) => {
  await load("near", facts);
  await open("causes?graph=near&defect=segregation+in+the+corner+of+a+bloom");
  await page.getByRole("navigation", { name: "Nearest names" }).getByText("centre segregation").click();
  await expect(recorded(page)).toContainText("bulging");
});

test("the demo graph answers, and fits a tablet", async ({ page, open, load }) => {
  const report = await load("casting", demo("casting.csv"), "casting.csv");
  expect(report.newFacts).toBeGreaterThanOrEqual(1200);
  expect(report.newFacts).toBe(report.rowsRead);
  expect((await load("casting", demo("casting-entities.csv"), "casting-entities.csv")).newEntities).toBe(0);
  await page.setViewportSize({ width: 768, height: 1024 });
  await open("causes?graph=casting&defect=centerline+segregation");
  await expect(recorded(page)).toContainText("bulging near the crater end");
  await expect(page.getByRole("region", { name: "Defect" })).toContainText("dynamic soft reduction");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(768);
});

test("causes go on while graph is down, and other pages return with it", async ({ page, open, load }) => {
  await load("outage", facts);
  await open("causes?graph=outage&defect=bulging");
  await expect(recorded(page)).toContainText("worn rolls");
  const error = { status: "UNAVAILABLE", message: "cannot reach graph" };
  const services = [
    { process: "graph", serving: false },
    { process: "link_prediction", serving: true },
  ];
  await page.route("**/api/graph/**", (route) => route.fulfill({ status: 503, json: { error } }));
  await page.route("**/health", (route) => route.fulfill({ json: { services } }));
  await page.reload();
  await expect(page.getByText("Not answering: graph")).toBeVisible();
  await expect(page.getByText("the last copy of the graph")).toBeVisible();
  await expect(recorded(page)).toContainText("worn rolls");

  await page.getByRole("link", { name: "All its facts" }).click();
  await expect(page.getByText("A service that this needs is not answering")).toBeVisible();
  await page.unrouteAll();
  await expect(page.getByRole("table", { name: "Facts" })).toContainText("worn rolls");
});

test("a unit keeps its recorded causes and its machines while diagnosis is down", async ({
  page,
  open,
  load,
  request,
  stack,
}) => {
  await load(
    "no-diagnosis",
    "head,relation,tail\nwet powder,causes,moon craters\nwet powder,remedy,dry it\n",
  );
  await request.post("/api/graph/UnitService/RecordUnits", {
    headers: { Authorization: `Bearer ${stack.token}` },
    data: { units: [{ id: "S9", defects: ["moon craters"], visits: [{ equipment: "Caster 9" }] }] },
  });
  const error = { status: "UNAVAILABLE", message: "cannot reach diagnosis" };
  await page.route("**/api/diagnosis/**", (route) => route.fulfill({ status: 503, json: { error } }));
  await open("units/unit?id=S9");
  await expect(page.getByRole("row", { name: "wet powder" })).toContainText("dry it");
  await expect(page.getByRole("row", { name: "Caster 9" })).toContainText("not known now");

  await page.unrouteAll();
  await page.getByRole("button", { name: "Try now" }).first().click();
  await expect(page.getByRole("table", { name: "Causes of moon craters", exact: true })).toContainText(
    "usually 100",
  );
  await expect(page.getByText("Meanwhile")).toBeHidden();
});

test("names that look like markup stay text", async ({ page, open, load }) => {
  const defect = "<img src=x onerror=alert(1)>";
  const cause = "</script><b>a&amp;b #1 [x='y'] 100%";
  await load(
    "markup",
    `head,relation,tail\n${cause},causes,${defect}\n${defect},<i>is</i>,__proto__\n`,
    "<u>.csv",
  );
  await open(`causes?graph=markup&defect=${encodeURIComponent(defect)}`);
  await expect(page.getByRole("heading", { name: defect })).toBeVisible();
  await page.getByRole("link", { name: cause }).click();
  await expect(page.getByRole("heading", { name: cause })).toBeVisible();
  await page.getByRole("link", { name: "All its facts" }).click();
  await page.getByRole("link", { name: defect }).click();
  await expect(page.getByRole("table", { name: "Facts" })).toContainText("<i>is</i>__proto__–<u>.csv row 3");
  await expect(page.locator("main :is(img, b, i, u, script)")).toHaveCount(0);
});

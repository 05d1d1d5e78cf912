import { expect, faultsOf, file, simulate, tablet, onEmptyStack as test } from "./stack";

const markup = "<img src=x onerror=alert(1)>";

/** The markup is in a name of every kind that users give. */
function fill({ run, save }) {
  const marked = (text) => text.replaceAll("@", markup);
  const csv = (content) => save(`${markup}.csv`, marked(content));
  const chain = (i) => `@ root ${i},causes,@ cause ${i}\n@ cause ${i},causes,@\n@,@ link,@ root ${i}\n`;
  const chains = Array.from({ length: 12 }, (_, i) => chain(i)).join("");
  run("graph", "import", "g", csv(`head,relation,tail\n${chains}@ cause 0,remedy,@ cure\n`));
  run("graph", "import", "g", csv("name,type,reading,above\n@ cause 0,@,@ reading,1\n@ cure,defect,,\n"));

  run("review", "propose", "g", marked("@ new"), "causes", markup);
  const ontology = '{"types": [{"name": "@"}, {"name": "defect", "category": "problem"}]}';
  run("ontology", "set", "g", save("ontology.json", marked(ontology)));
  run("links", "train", "g", "--time-budget", "2s");
  run("rules", "mine", "g", "--rounds", "0");
  run(
    "units",
    "import",
    csv("id,kind,parent,machine,time,defect,@ reading,grade\n@,@,@ heat,@,2026-03-01,@,2,@\n"),
  );
  const coils = simulate("--coils", "80")
    .replace("yield_mpa", "@")
    .replace("weight_t", "@ weight")
    .replaceAll("SIM-", "@");
  run("property", "train", "m", csv(coils), "--target", markup);
  run("property", "specs", "m", csv("grade,target,min\n,@,900\n"));
  run("property", "predict", "m", csv(coils.replace("S0-C0000001", "@")), "--id", "coil_id");
  run("diagnosis", "train", "d", csv(`@ sign,fault\n${"yes,@\nno,normal\n".repeat(10)}`), "--cause", "fault");
  const motors = csv(
    simulate("motors", "--count", "8").replaceAll("SIM-M001", "@").replace("load_pct", "@ load"),
  );
  run("failure", "train", "f", motors, "--unit", "motor", "--time", "day");
  run("failure", "report", "f", motors);
  const history = csv(
    simulate("finishing", "--coils", "200").replaceAll("Batch annealing", "@").replace("crown_um", "@ crown"),
  );
  run("route", "train", "r", history, "--route", "line", "--price", "price", "--cost", "cost");
}

/** Pages and views that show no name from a user here. */
const nameless = [
  "api",
  "operations/audit",
  "operations/storage",
  "property/metallurgy",
  "explore?view=export",
  "explore?view=merges",
  "train?view=versions",
  "rules?view=versions",
  "diagnosis/train?view=graph",
];

const linksIn = (page, menu) =>
  page
    .locator(`nav[aria-label=${menu}] a`)
    .evaluateAll((links) => links.map((link) => link.getAttribute("href").slice(2)));

// It follows the menus, so a new page or view is covered as soon as it is listed.
test("every page shows markup as text, passes axe and fits a tablet", async ({ page, open, stack }) => {
  test.slow();
  fill(stack);
  await page.setViewportSize(tablet);
  const subject = new URLSearchParams({ end: `${markup} root 1` });
  for (const name of ["id", "defect", "entity", "question", "start", "head"]) subject.set(name, markup);
  const [faults, silent, seen] = [[], [], new Set()];
  await open("");
  const queue = await linksIn(page, "Areas");
  for (const link of queue) {
    const [path, query] = link.split("?");
    const view = new URLSearchParams(query).get("view");
    const name = view ? `${path}?view=${view}` : path;
    if (seen.has(name)) continue;
    seen.add(name);
    await open(`${name}${view ? "&" : "?"}${subject}`);
    await expect(page.locator(`nav[aria-label=Pages] a[aria-current][href^="#/${path}"]`)).toBeAttached();
    await expect(page.locator("main .loading")).toHaveCount(0);
    const box = page.locator("main input[type=file]").first();
    if (await box.count()) await box.setInputFiles(file(`${markup}.csv`, `${markup},b\n${markup},1\n`));
    faults.push(...(await faultsOf(page)));
    if (await page.locator("[onerror], main img").count()) faults.push(`${name} has markup from a user`);
    const shown = (main) =>
      [main.textContent, ...[...main.querySelectorAll("input")].map(({ value }) => value)].join();
    if (!(await page.locator("main").evaluate(shown)).includes(markup)) silent.push(name);
    // The first view is the page itself.
    queue.push(...(await linksIn(page, "Pages")), ...(await linksIn(page, "Views")).slice(1));
  }
  expect(faults).toEqual([]);
  expect(seen.size).toBeGreaterThan(40);
  // A page that shows no name has not been put to the test: give it one in `fill`, or list it as nameless.
  expect(silent.filter((name) => !nameless.includes(name))).toEqual([]);
});

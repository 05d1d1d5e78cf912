import { expect, faultsOf, file, simulate, tablet, onEmptyStack as test } from "./stack";

const markup = "<img src=x onerror=alert(1)>";

/** The markup is in a name of every kind that users give. */
function fill({ run, save }) {
  const csv = (content) => save(`${markup}.csv`, content.replaceAll("@", markup));
  run(
    "graph",
    "import",
    "g",
    csv(
      "head,relation,tail\n@ cause,causes,@\n@ root,causes,@ cause\n@ cause,remedy,@ cure\n@,@ link,@ root\n",
    ),
  );
  run("graph", "import", "g", csv("name,type,reading,above\n@ cause,@,@ reading,1\n"));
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

const linksIn = (page, menu) =>
  page
    .locator(`nav[aria-label=${menu}] a`)
    .evaluateAll((links) => links.map((link) => link.getAttribute("href").slice(2)));

// It follows the menus, so a new page or view is covered as soon as it is listed.
test("every page shows markup as text, passes axe and fits a tablet", async ({ page, open, stack }) => {
  fill(stack);
  await page.setViewportSize(tablet);
  const subject = new URLSearchParams({ id: markup, defect: markup, entity: markup, question: markup });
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
    if (!(await page.locator("main").textContent()).includes(markup)) silent.push(name);
    // The first view is the page itself.
    queue.push(...(await linksIn(page, "Pages")), ...(await linksIn(page, "Views")).slice(1));
  }
  expect(faults).toEqual([]);
  expect(seen.size).toBeGreaterThan(40);
  // A page that shows no name has not been put to the test. A few have none to show.
  console.log(seen.size, silent);
  expect(silent.length, silent.join(", ")).toBeLessThan(seen.size / 4);
});

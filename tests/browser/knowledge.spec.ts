import { cells, expect, facts, faultsOf, file, press, test } from "./stack";

const choose = (page, content) => page.locator("input[type=file]").first().setInputFiles(content);

async function ask(page, question) {
  await page.getByLabel("Question").fill(question);
  await press(page, "Ask");
  const reply = page.getByRole("article").first();
  await expect(reply.getByRole("heading")).toHaveText(question);
  return reply;
}

test("a question gets sources, follow-ups and a choice, and its link spells it out", async ({
  page,
  open,
  load,
}) => {
  await load("asked", facts);
  await open("ask?graph=asked");
  await expect((await ask(page, "what causes segregation?")).getByRole("status")).toContainText(
    "Which do you mean?",
  );
  await press(page, "centre segregation");
  const reply = page.getByRole("article").first();
  await expect(reply.getByRole("listitem")).toContainText([
    "bulging 2 sources",
    "high superheat facts.csv row",
  ]);
  await ask(page, "and what causes the first one?");
  await expect((await ask(page, "how do I fix the first one?")).getByRole("listitem")).toContainText(
    "change the segment",
  );
  expect(await faultsOf(page)).toEqual([]);
  await page.reload();
  await expect(reply.getByRole("heading")).toHaveText("how do I fix the “worn rolls”?");
});

test("a report's findings are decided by keyboard, in bulk too, and link to their sentences", async ({
  page,
  open,
  load,
}) => {
  await load("reviewed", `${facts}worn rols,causes,bulging\n`);
  await open("documents?graph=reviewed");
  const text =
    "Worn rolls cause centre segregation. Rain causes bulging (<b>wet</b>). Bulging causes heat. Dirt causes laps. Oil causes dents.";
  await choose(page, file("report.txt", text));
  await press(page, "Read");
  await expect(page.getByRole("status")).toContainText("5 queued for review");
  await expect(page.getByRole("table", { name: "Sentences" })).toContainText("<b>wet</b>");

  await open("review?graph=reviewed");
  const queue = page.getByRole("list", { name: "Waiting items" }).getByRole("listitem");
  await expect(queue).toHaveCount(5);
  expect(await faultsOf(page)).toEqual([]);
  await page.keyboard.type("ara", { delay: 20 });
  await expect(page.getByText("Revision 4 accepted 1 item")).toBeVisible();
  await page.keyboard.press("u");
  await expect(queue).toHaveCount(3);
  await page.keyboard.press("s");
  await expect(queue).toHaveCount(2);
  await page.keyboard.type("*r", { delay: 20 });
  await expect(page.getByRole("heading", { name: "Nothing waits" })).toBeVisible();
  await press(page, "Find duplicates");
  await press(queue.filter({ hasText: "worn rols (1 fact) merge into worn rolls" }), "Accept");
  await expect(page.getByText("Revision 8 accepted 1 item")).toBeVisible();

  await open("ask?graph=reviewed");
  const reply = await ask(page, "what causes bulging?");
  await expect(reply.getByRole("listitem")).toContainText(["worn rolls 2 sources", "heat admin"]);
  await reply.getByText("admin").first().click();
  await reply.getByRole("link", { name: "report.txt, sentence 3" }).click();
  await expect(page.locator("tr.marked")).toContainText("Bulging causes heat.");
  await open("explore?graph=reviewed&view=merges");
  await page.getByLabel("Name of a merged entity").fill("worn rols");
  await press(page, "Unmerge");
  await expect(page.getByRole("status")).toContainText("its facts back");
});

test("an FMEA sheet's mapping is saved, and its next version updates the graph", async ({ page, open }) => {
  const sheet = "mode,cause,S\nleak,wear; dirt,7\n,heat,\n";
  await open("import?graph=fmea");
  await choose(page, file("fmea.csv", sheet));
  await page.getByLabel("Rows hold").selectOption("LAYOUT_LINKS");
  await page.getByLabel("Head column").selectOption("cause");
  await page.getByLabel("Tail column").selectOption("mode");
  await page.getByLabel("Type of mode").fill("defect");
  await page.getByLabel("A blank cell of mode means").selectOption("as above");
  await page.getByLabel("A cell of cause holds").selectOption("any");
  await page.getByLabel("S describes").selectOption("mode");
  await page.getByLabel("Save as a mapping").fill("fmea");
  await press(page, "Import");
  await expect
    .poll(async () => (await cells(page, "First facts")).join(";"))
    .toBe("wear,causes,leak;dirt,causes,leak;heat,causes,leak");
  await choose(page, file("fmea.csv", sheet.replace("heat", "sand")));
  await page.getByLabel("Saved mapping").selectOption("fmea");
  await press(page, "Import");
  await expect(page.getByRole("region", { name: "Report" })).toContainText(
    "Gone with the replaced import: 1 fact",
  );

  await open("ontology?graph=fmea");
  await press(page, "Propose from the data");
  await expect(page.getByRole("region", { name: "Types" })).toContainText("S (number)");
  await press(page, "Edit as JSON");
  const json = page.getByLabel("Types and relations, as JSON");
  await json.fill((await json.inputValue()).replace('"name": "S"', '"name": "S", "maximum": 5'));
  await press(page, "Set the ontology");
  await page.getByRole("link", { name: "1 place" }).click();
  await expect(page.getByRole("table", { name: "Wrong or missing attributes" })).toContainText("is above 5");

  await open("explore?graph=fmea&view=history");
  await press(page, "Delete this graph");
  await page.getByLabel("The graph's name").fill("fmea");
  await press(page, "Delete for good");
  await expect(page.getByRole("heading", { name: "Import", exact: true })).toBeVisible();
  await open("ask?graph=fmea");
  await expect(page.getByRole("heading", { name: "There is no graph “fmea”" })).toBeVisible();
});

test("a text model is trained, scored and used on work orders", async ({ page, open, load }) => {
  const entities = [
    { end: 1, type: "act" },
    { start: 1, end: 2, type: "part" },
  ];
  const lines = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) =>
    JSON.stringify({
      tokens: ["replace", `part${letter}`],
      entities,
      relations: [{ tail: 1, type: "acts on" }],
    }),
  );
  const examples = file("examples.jsonl", lines.join("\n"));
  await load("orders", facts);
  await open("text-models");
  await choose(page, examples);
  await page.getByLabel("Model name").fill("orders-text");
  await press(page, "Start training");
  await expect(page.getByRole("region", { name: "Model card" })).toContainText("strict relation F1", {
    timeout: 30_000,
  });
  await page.getByLabel("Test examples").setInputFiles(examples);
  await expect(page.getByRole("table", { name: "Test scores" })).toContainText("1.000");

  await open("documents?graph=orders");
  await choose(page, file("orders.csv", "id,text\n7,REPLACE HOSE\n"));
  await page.getByLabel("Column of texts").selectOption("text");
  await page.getByLabel("Text model").selectOption("orders-text");
  await press(page, "Try without keeping");
  await expect(page.getByRole("table", { name: "Sentences" })).toContainText("replace acts on hose");
});

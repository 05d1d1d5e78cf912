// Prints the median milliseconds from loading each of some console pages until a text shows and nothing loads.
//   node page_time.mjs ADDRESS TOKEN_FILE TEXT LINK...
// A link may end in " FIELD=WORDS": then the time is from typing those words into that field.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../services/gateway/console/", import.meta.url))("playwright-core");
const [address, tokenFile, text, ...links] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
const page = await browser.newPage();
await page.addInitScript((token) => localStorage.setItem("tundish.token", token), readFileSync(tokenFile, "utf8").trim());

const isDone = (wanted) => {
  const main = document.querySelector("main");
  return main?.textContent.includes(wanted) && !main.querySelector(".loading") && performance.now();
};
const times = [];
for (const [link, typing] of links.map((one) => one.split(" "))) {
  await page.goto("about:blank");
  await page.goto(`${address}/#/${link}`, { waitUntil: "commit" });
  let start = 0;
  if (typing) {
    const [field, words] = typing.split("=").map(decodeURIComponent);
    await page.getByLabel(field).waitFor();
    start = await page.evaluate(() => performance.now());
    await page.getByLabel(field).fill(words);
  }
  times.push((await (await page.waitForFunction(isDone, text)).jsonValue()) - start);
}
await browser.close();
console.log(times.sort((one, other) => one - other)[times.length >> 1]);

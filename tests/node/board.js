// Drives the field ledger's board in headless Chromium: first its export, then the live page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [url, exported] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-quic"],
});
const page = await browser.newPage();
/** @type {string[]} */
const trouble = [];
page.on("pageerror", (error) => trouble.push(String(error)));
page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
await page.route(
  (target) => target.protocol !== "file:" && target.origin !== new URL(url).origin,
  (route) => {
    trouble.push(`fetched ${route.request().url()}`);
    return route.abort();
  },
);

for (const address of [pathToFileURL(exported).href, url]) {
  await page.goto(address);
  await page.getByRole("heading", { name: "Closed (375)" }).waitFor();
  assert.equal(await page.locator("#closed .card").count(), 50);
  assert.match(await page.locator("#needs").innerText(), /teamctl migrate/);
  await page.getByRole("button", { name: "Older" }).click();
  await page.getByText("Page 2 of 8").waitFor();

  await page.selectOption("#role", "Design Agent");
  assert.equal(await page.locator("#columns .card").count(), 1);
  await page.selectOption("#role", "");
  await page.keyboard.press("/");
  await page.keyboard.type("消息内框架");
  await page.locator("#columns .card").press("Enter");
  await page.locator("#report article h2").first().waitFor();
  assert.ok(page.url().endsWith("#/issue-inline-framework-questions"));
  await page.reload();
  await page.getByRole("heading", { name: "消息内框架确认组件" }).waitFor();
  await page.keyboard.press("Escape");

  await page.locator("#columns").getByText("onerror").click();
  await page.locator("#report article").getByText("click").click();
  assert.match(await page.locator("#report").innerText(), /<script>window.ran=1<\/script>/);
  assert.equal(await page.evaluate(() => Reflect.get(window, "ran")), undefined);
  await page.keyboard.press("Escape");
}

await page.evaluate(() => Reflect.set(window, "unreloaded", true));
execFileSync("teamctl", ["report", "claim", "hostile", "--as", "dev", "--agent", "from-the-cli"]);
const claimed = performance.now();
await page.locator("#column-assigned").getByText("from-the-cli").waitFor({ state: "attached" });
console.log(`the claim appeared after ${Math.round(performance.now() - claimed)} ms`);
assert.equal(await page.evaluate(() => Reflect.get(window, "unreloaded")), true);

await page.setViewportSize({ width: 360, height: 740 });
assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
assert.deepEqual(trouble, []);
await browser.close();

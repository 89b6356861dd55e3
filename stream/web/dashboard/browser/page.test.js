// Uses the demo's page in headless Chromium. BINARY and CHROMIUM name the two programs.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { after, before, test } = require("node:test");
const { chromium } = require("playwright-core");

const desktop = { viewport: { width: 1400, height: 900 } };
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

async function startDemo(args, env = {}) {
  const child = spawn(process.env.BINARY, ["demo", ...args], { env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  for await (const line of createInterface(child.stderr)) {
    const url = line.match(/http:\S+/)?.[0];
    if (!url) continue;
    child.stderr.resume();
    return { url, stop: async () => (child.kill("SIGTERM"), (await exited)[0]) };
  }
  throw new Error("the demo printed no address");
}

let browser, demo;
before(async () => {
  demo = await startDemo(["--http", "0", "--rate", "10"]);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});
after(() => Promise.all([browser?.close(), demo?.stop()]));

// open fails the test if the page throws, shows a dialog, breaks its content policy or calls another server.
async function open(t, url, device = desktop) {
  const page = await browser.newPage({ ...device, locale: "en-GB" }), faults = [];
  page.setDefaultTimeout(60000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => (faults.push("a dialog"), dialog.dismiss()));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

// until takes a function, since the page's policy forbids evaluating a string.
const until = (page, condition, argument) => page.waitForFunction(condition, argument);
const postsCounted = async (page) => Number((await page.textContent("#posts")).replace(/\D/g, ""));
const countPasses = (page, floor) => until(page, (n) => Number(document.querySelector("#posts").textContent.replace(/\D/g, "")) > n, floor);

// The demo starts with 9,000 posts of history.
async function openFilled(t, query = "", device = desktop) {
  const page = await open(t, demo.url, device);
  await countPasses(page, 9000);
  if (query) await page.goto(demo.url + query);
  await page.waitForSelector("#feed .post");
  return page;
}

test("the counts rise, and a paused feed stands still", async (t) => {
  const page = await openFilled(t, "?feed=all&range=all");
  assert.equal(await page.textContent("#state"), "Live");
  await page.click("#pause");
  await page.waitForSelector("#pause:has-text('new')");
  const paused = await page.locator("#feed time").evaluateAll((times) => times.map((time) => time.dateTime));
  await countPasses(page, (await postsCounted(page)) + 10);
  assert.ok((await page.getAttribute("#feed time", "datetime")) <= paused[0]);
  await page.click("#pause");
  await until(page, (newest) => document.querySelector("#feed time").dateTime > newest, paused[0]);
});

test("one filter drives the feed and the totals, and lives in the address", async (t) => {
  const page = await openFilled(t), everything = await postsCounted(page);
  await page.click("#mentions button");
  const mention = await page.inputValue("#search");
  assert.match(mention, /^@\w+$/);
  await page.uncheck("#retweets");
  for (const _ of ["as chosen", "reloaded"]) {
    await until(page, (term) => {
      const posts = [...document.querySelectorAll("#feed .post")];
      const fits = (post) => post.textContent.toLowerCase().includes(term) && !post.firstChild.textContent.includes("retweet");
      return posts.length > 0 && posts.every(fits) && document.querySelector("#mentions .name").textContent === term;
    }, mention);
    assert.ok((await postsCounted(page)) < everything / 2);
    await page.reload();
  }
  assert.equal(await page.isChecked("#retweets"), false);
  await page.fill("#search", "nosuchword");
  await page.waitForSelector("#feed:has-text('No posts match')");
  await page.goBack();
  await page.waitForSelector("#feed .post");
});

test("a script in a tweet shows as text", async (t) => {
  const page = await openFilled(t, "?feed=all");
  await page.fill("#search", "<script>");
  await until(page, () => document.querySelector("#feed .text").textContent.includes("<script>alert(1)</script>"));
  assert.equal(await page.locator("main script").count(), 0);
});

test("a sentence gets a verdict with its evidence, and stays text", async (t) => {
  const page = await openFilled(t), sentence = "I just love waiting 6 hours on hold <img src=x onerror=alert(1)>";
  await page.fill("#sentence", sentence);
  await page.waitForSelector("#verdict mark");
  assert.equal(await page.textContent("#verdict .text"), sentence);
  assert.match(await page.textContent("#verdict .badge"), /arcastic · [01]\.\d\d/);
  await page.waitForSelector("#feed mark");
});

test("a spike is explained, and the chart works by pointer and by keyboard", async (t) => {
  const page = await openFilled(t);
  assert.match(await page.textContent("#legend"), /Usual flag rate: \d/);
  await page.click("#spike");
  await page.waitForSelector("#moment-posts .post");
  await page.waitForSelector("#moment-authors button");
  await page.keyboard.press("Escape");
  await page.waitForSelector("#moment", { state: "hidden" });

  await page.check("#split [value=route]");
  await page.waitForSelector("#legend:has-text('Numeric')");
  await page.keyboard.press("Tab");
  for (const key of ["Home", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await page.waitForSelector("#moment");
  assert.match(await page.getAttribute("#charts", "aria-valuetext"), /General: .*Numeric: /);

  const byKeyboard = new URL(page.url()).searchParams.get("at"), chart = page.locator("#share-chart .u-over");
  await chart.click();
  assert.ok(new URL(page.url()).searchParams.get("at") > byKeyboard);
  await chart.dragTo(chart, { sourcePosition: { x: 100, y: 50 }, targetPosition: { x: 300, y: 50 } });
  await page.waitForSelector("#outside:has-text('outside this period')");
});

test("a phone needs no sideways scrolling, and a tap opens a moment", async (t) => {
  const page = await openFilled(t, "", phone);
  await page.tap("#share-chart .u-over");
  await page.waitForSelector("#moment-summary:has-text('sarcastic')");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width);
});

test("signing in, an empty topic, a lost server and its return", async (t) => {
  const env = { DEADPAN_TOKEN: "sesame" };
  let quiet = await startDemo(["--http", "0", "--rate", "0"], env);
  t.after(() => quiet.stop());
  const page = await open(t, `${quiet.url}?feed=all`);
  await page.fill("#token", "sesame");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#empty:has-text('Nothing yet')");
  assert.equal(page.url(), `${quiet.url}?feed=all`);

  assert.equal(await quiet.stop(), 0);
  await page.waitForSelector("#state:has-text('Disconnected')");
  quiet = await startDemo(["--http", new URL(quiet.url).host], env);
  await page.waitForSelector("#feed .post");
  assert.equal(await page.isVisible("#problem"), false);
});

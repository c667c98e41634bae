// The browser's side of the benchmark. Each line in is a `Visit`, which a newcomer with an empty
// cache makes. Each line out is what was measured on it.

/** @import { CDPSession, Page } from "playwright-core" */
/** @import { Probed } from "./probes.js" */
import { execSync } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { signIn, watchField } from "./probes.js";
import { CATEGORIES, scriptTimes } from "./trace.js";

/**
 * @typedef {object} Visit
 * @property {keyof typeof visits} do
 * @property {keyof typeof DEVICES} device
 * @property {string} link
 * @property {string} name
 * @property {string} [pick] The key of the button that chooses a character.
 * @property {number} count Of steps, or of seconds.
 */

const DEVICES = {
  laptop: { viewport: { width: 1366, height: 768 } },
  phone: {
    viewport: { width: 390, height: 844 },
    deviceScaleFactor: 3,
    isMobile: true,
    hasTouch: true,
  },
};
/** Each is two places from its opposite. */
const WAYS = [
  { name: "right", key: "ArrowRight", vector: [1, 0] },
  { name: "down", key: "ArrowDown", vector: [0, 1] },
  { name: "left", key: "ArrowLeft", vector: [-1, 0] },
  { name: "up", key: "ArrowUp", vector: [0, -1] },
];
/** By then the server has answered the step before. */
const BETWEEN_STEPS_MS = 350;
const LONGEST_VISIT_MS = 120_000;
const CPU_SLOWDOWN = 4;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"],
});

/** @param {Page} page @param {Visit} visit */
async function enter(page, { link, name, pick }) {
  await page.addInitScript(signIn, name);
  await page.goto(link, { waitUntil: "commit" });
  if (pick) await page.locator(`.deck [data-key="${pick}"]`).click();
}

/**
 * Presses a key or touches the pad, and gives the time until the step showed.
 * @param {Page} page
 * @param {CDPSession | undefined} finger
 * @param {number} way
 */
async function timeStep(page, finger, way) {
  const { name, key, vector } = WAYS[way % WAYS.length];
  const box = finger && (await page.locator(`.pad .${name}`).boundingBox());
  await page.evaluate(async (vector) => {
    const { probe } = /** @type {Probed} */ (globalThis);
    await probe.rest();
    probe.expect(vector);
  }, vector);
  // Keys come at every moment of a frame.
  await sleep(Math.random() * 17);
  const pause = sleep(BETWEEN_STEPS_MS);
  if (box) {
    // Playwright's own tap is stamped with its time, and then held back for a frame or two.
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    await finger.send("Input.synthesizeTapGesture", { ...middle, gestureSourceType: "touch" });
  } else await page.keyboard.press(key);
  // Asking any sooner would be work for the page in the very frame that is timed.
  await pause;
  return page.evaluate(() => /** @type {Probed} */ (globalThis).probe.step);
}

/**
 * In such a maze a step could start a meeting, which holds the hero.
 * @param {Record<string, any>[]} entities
 */
function startsBesideCreature(entities) {
  const hero = entities.find((it) => it.kind === "hero");
  return hero && entities.some((it) => Math.hypot(it.x - hero.x, it.y - hero.y) === 1);
}

const visits = {
  /** @param {Page} page @param {Visit} visit */
  async arrive(page, visit) {
    await page.addInitScript(watchField);
    await enter(page, visit);
    return page.evaluate(() => /** @type {Probed} */ (globalThis).probe.arrival);
  },

  /** @param {Page} page @param {Visit} visit */
  async step(page, visit) {
    await page.addInitScript(watchField);
    await enter(page, visit);
    const { view } = await page.evaluate(() => /** @type {Probed} */ (globalThis).probe.snapshot);
    if (startsBesideCreature(view.entities)) return [];
    const finger = visit.device === "phone" ? await page.context().newCDPSession(page) : undefined;
    // The first step that shows has found the countdown over, and a way that is open.
    let way = 0;
    while ((await timeStep(page, finger, way)) === null) way++;
    const times = [];
    while (times.length < visit.count) {
      way += 2;
      times.push(await timeStep(page, finger, way));
    }
    return times;
  },

  /** @param {Page} page @param {Visit} visit */
  async besiege(page, visit) {
    await enter(page, visit);
    await page.locator(".troops:not(:has(:enabled))").waitFor();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
    await browser.startTracing(page, { categories: CATEGORIES });
    const end = performance.now() + 1000 * visit.count;
    for (let way = 0; performance.now() < end; way++) {
      const { key } = WAYS[way % WAYS.length];
      const pause = sleep(Math.min(550, end - performance.now()));
      await page.keyboard.down(key);
      await page.keyboard.press("Space");
      await pause;
      await page.keyboard.up(key);
    }
    return scriptTimes(JSON.parse(`${await browser.stopTracing()}`).traceEvents);
  },
};

for await (const line of createInterface(process.stdin)) {
  /** @type {Visit} */
  const visit = JSON.parse(line);
  const context = await browser.newContext(DEVICES[visit.device]);
  context.on("weberror", (error) => {
    throw error.error();
  });
  const timer = setTimeout(() => context.close({ reason: `${line} is stuck.` }), LONGEST_VISIT_MS);
  console.log(JSON.stringify(await visits[visit.do](await context.newPage(), visit)));
  clearTimeout(timer);
  await context.close();
}
await browser.close();

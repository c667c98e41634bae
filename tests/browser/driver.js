// One visitor's Chromium, for `tests/tests/e2e/browser.rs`. Each line in is a command's name and its
// arguments, as JSON. Each line out is its `value`, and the `problems` since the line before.

import { execSync } from "node:child_process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const DEVICES = {
  laptop: { viewport: { width: 1366, height: 768 } },
  phone: {
    viewport: { width: 844, height: 390 },
    deviceScaleFactor: 3,
    isMobile: true,
    hasTouch: true,
  },
};

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"],
});
const context = await browser.newContext(DEVICES[process.argv[2] === "phone" ? "phone" : "laptop"]);
let page = await context.newPage();
let devtools = await context.newCDPSession(page);

/** @type {string[]} */
const problems = [];
context.on("weberror", (error) => problems.push(String(error.error().stack)));
// A breach of the content policy is one of these too.
context.on("console", (message) => {
  const isExpected =
    /^WebSocket connection to .* failed/.test(message.text()) ||
    /status of 401/.test(message.text()) ||
    (/status of 4/.test(message.text()) && message.location().url.includes("/join/"));
  if (message.type() === "error" && !isExpected) problems.push(message.text());
});

/** @param {string} name */
const button = (name) => page.getByRole("button", { name, exact: true });

/** @param {string} text */
async function boxOf(text) {
  const box = await page.locator("#screen").getByText(new RegExp(text)).last().boundingBox();
  if (!box) throw new Error(`${text} is not in sight`);
  return box;
}

/** @type {Record<string, (...values: string[]) => Promise<unknown>>} */
const commands = {
  go: (url) => page.goto(url).then(() => {}),
  reload: () => page.reload().then(() => {}),
  back: () => page.goBack().then(() => {}),
  async tab(number) {
    page = context.pages()[Number(number)] ?? (await context.newPage());
    devtools = await context.newCDPSession(page);
    await page.bringToFront();
  },
  resize: (width, height) => page.setViewportSize({ width: Number(width), height: Number(height) }),
  evaluate: (script) => page.evaluate(script),
  allowClipboard: () => context.grantPermissions(["clipboard-read", "clipboard-write"]),
  beforeEachPage: (script) => context.addInitScript(script).then(() => {}),

  type: (text) => page.keyboard.type(text),
  press: (key) => page.keyboard.press(key),
  down: (key) => page.keyboard.down(key),
  up: (key) => page.keyboard.up(key),
  /** A key of another layout than the American. */
  async pressAt(code, key) {
    await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code, key, text: key });
    await devtools.send("Input.dispatchKeyEvent", { type: "keyUp", code, key });
  },
  compose: (text) =>
    devtools.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    }),
  /** As an input method or a phone's keyboard does, with no keys. */
  insert: (text) => page.keyboard.insertText(text),

  click: (name) => button(name).click(),
  follow: (name) => page.getByRole("link", { name, exact: true }).click(),
  tap: (name) => button(name).tap(),
  tapField: () => page.getByRole("textbox").tap(),
  /** From its start, to this share of its length. */
  async dragTimeline(share) {
    const { x = 0, y = 0, width = 0 } = (await page.getByRole("slider").boundingBox()) ?? {};
    await page.mouse.move(x + 8, y + 14);
    await page.mouse.down();
    await page.mouse.move(x + width * Number(share), y + 14, { steps: 5 });
    await page.mouse.up();
  },
  async clickText(text) {
    const { x, y, width, height } = await boxOf(text);
    await page.mouse.click(x + width / 2, y + height / 2);
  },
  /** A finger that misses a little. */
  async tapAbove(text) {
    const { x, y, width } = await boxOf(text);
    await page.touchscreen.tap(x + width / 2, y - 8);
  },
  /** Puts down, slides or lifts fingers, so that one is on each of these buttons. */
  async touch(type, ...names) {
    const touchPoints = [];
    for (const [id, name] of names.entries()) {
      const box = await button(name).boundingBox();
      if (box) touchPoints.push({ id, x: box.x + box.width / 2, y: box.y + box.height / 2 });
    }
    await devtools.send("Input.dispatchTouchEvent", {
      type: /** @type {"touchStart" | "touchMove" | "touchEnd"} */ (type),
      touchPoints,
    });
  },
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...values] = JSON.parse(line);
  const value = await commands[name](...values).catch((error) => void problems.push(`${error}`));
  console.log(JSON.stringify({ value, problems: problems.splice(0) }));
}
await browser.close();

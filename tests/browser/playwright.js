// Chromium, as a laptop or as a phone held upright, and Firefox.

/** @import { Visitor } from "./driver.js" */
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium, firefox } from "playwright-core";
import { audit } from "./audit.js";

const LAPTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** @param {string} program */
const pathOf = (program) => execSync(`command -v ${program}`).toString().trim();

/** @param {string} device */
function launch(device) {
  if (device === "firefox")
    return firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") });
  const args = ["--disable-gpu", "--disable-quic", "--no-proxy-server"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? pathOf("chromium"), args });
}

/**
 * @param {string[]} problems
 * @param {string} device
 * @returns {Promise<Visitor>}
 */
export async function visitor(problems, device) {
  const browser = await launch(device);
  const context = await browser.newContext(device === "phone" ? PHONE : LAPTOP);
  let page = await context.newPage();
  /** @type {import("playwright-core").CDPSession | undefined} */
  let session;
  const devtools = async () => {
    session ??= await context.newCDPSession(page);
    return session;
  };

  context.on("weberror", (error) => problems.push(String(error.error().stack)));
  // A breach of the content policy is one of these too.
  context.on("console", (message) => {
    const isAsset = message.location().url.includes("/assets/");
    const isRefusal = /^(WebSocket connection to|Failed to load resource)/.test(message.text());
    if (message.type() === "error" && (isAsset ? !/^WebSocket/.test(message.text()) : !isRefusal))
      problems.push(`${message.text()} ${message.location().url}`);
  });

  /** The last, as a dialog's is. @param {string} start A pattern for how its name begins. */
  const control = (start) => {
    const name = new RegExp(`^(${start})`);
    return page.getByRole("button", { name }).or(page.getByRole("link", { name })).last();
  };

  /** @param {string} name */
  const middleOf = async (name) => {
    await control(name).click({ trial: true });
    const { x = 0, y = 0, width = 0, height = 0 } = (await control(name).boundingBox()) ?? {};
    return { x: x + width / 2, y: y + height / 2 };
  };

  /** @type {Visitor["commands"]} */
  const commands = {
    go: (url) => page.goto(url).then(() => {}),
    reload: () => page.reload().then(() => {}),
    back: () => page.goBack({ waitUntil: "commit" }).then(() => {}),
    async tab(number) {
      [page, session] = [context.pages()[Number(number)] ?? (await context.newPage()), undefined];
      await page.bringToFront();
    },
    evaluate: (script) =>
      page.evaluate(script).catch((error) => {
        // The page has gone on to another meanwhile.
        if (!/context was destroyed/.test(error)) throw error;
        return commands.evaluate(script);
      }),
    beforeEachPage: (script) => context.addInitScript(script).then(() => {}),
    allowClipboard: () => context.grantPermissions(["clipboard-read", "clipboard-write"]),
    reduceMotion: () => page.emulateMedia({ reducedMotion: "reduce" }),
    /** What a screen reader is given. */
    hear: () => page.locator("body").ariaSnapshot(),
    audit: () => audit(page),

    use: (name) => (device === "phone" ? control(name).tap() : control(name).click()),
    /** For a control that may be gone by the time that it is reached. */
    useIfThere: (name) =>
      control(name)
        .tap({ timeout: 1000 })
        .catch(() => {}),
    fill: (label, text) => page.getByLabel(label, { exact: true }).fill(text),
    type: (text) => page.keyboard.type(text),
    press: (key) => page.keyboard.press(key),
    down: (key) => page.keyboard.down(key),
    up: (key) => page.keyboard.up(key),
    /** With no pointer, as a screen reader does. */
    activate: (name) => control(name).press("Enter"),
    /** A key of another layout than the American. */
    async pressAt(code, key) {
      await (await devtools()).send("Input.dispatchKeyEvent", {
        type: "keyDown",
        code,
        key,
        text: key,
      });
      await (await devtools()).send("Input.dispatchKeyEvent", { type: "keyUp", code, key });
    },
    async doubleTap(name) {
      const { x, y } = await middleOf(name);
      for (const _ of [1, 2]) await page.touchscreen.tap(x, y);
    },
    /** This far from its middle, in shares of its width. */
    async tapField(across, down) {
      const field = page.locator(".stage");
      const { width = 0, height = 0 } = (await field.boundingBox()) ?? {};
      await field.tap({
        position: { x: width / 2 + width * Number(across), y: height / 2 + width * Number(down) },
      });
    },
    /** Puts down, slides or lifts fingers, so that one is on each of these buttons. */
    async touch(type, ...names) {
      const boxes = await Promise.all(names.map((name) => control(name).boundingBox()));
      const touchPoints = boxes.flatMap((box, id) =>
        box ? { id, x: box.x + box.width / 2, y: box.y + box.height / 2 } : [],
      );
      const known = /** @type {"touchStart" | "touchMove" | "touchEnd"} */ (type);
      await (await devtools()).send("Input.dispatchTouchEvent", { type: known, touchPoints });
    },
    async drop(path) {
      const dataTransfer = await page.evaluateHandle(
        (bytes) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "dropped.ndjson"));
          return transfer;
        },
        [...readFileSync(path)],
      );
      const loaded = page.waitForEvent("load");
      await page.dispatchEvent("main", "drop", { dataTransfer });
      await loaded;
    },
  };
  return { commands, close: () => browser.close() };
}

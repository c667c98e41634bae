// Remakes `docs/pictures/phones.gif`, by filming a moment of each game in Chromium. It needs ffmpeg.
// Usage: node scripts/screenshots.js target/release/tiltyard-server

import { execFileSync, execSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { withServer } from "./server.js";

const PHONE = { width: 360, height: 720 };
const SECONDS = 7;
const FRAMES_A_SECOND = 10;

/**
 * A step is a button, `key:` and keys to type, `see:` and text, or milliseconds to wait.
 * @typedef {(string | number)[]} Steps
 * @type {{before: Steps, filmed: Steps}[]}
 */
const GAMES = [
  {
    before: ["Feint duel", "Easy bot", "Plate", "Ready", 1500],
    filmed: [300, "Strike", 400, "Play Strike", 2600, "Feint", 400, "Play Feint"],
  },
  {
    before: ["Tactical duel", "Easy bot", "Wizard", "Ready", 3600],
    filmed: [
      600,
      "key:1",
      1200,
      "key:www",
      700,
      "key:2",
      1400,
      "key:dd",
      500,
      "key:1",
      900,
      "key:ss",
    ],
  },
  {
    before: [
      "Siege",
      "Play alone",
      "Queen",
      "Attack as",
      "see:Flag 1",
      "key:zzzzxxiiiovvjj77",
      2000,
    ],
    filmed: ["Right", "Right", "Right"],
  },
  {
    before: ["Maze race", "4 players", "Easy bot", 3500],
    filmed: ["Walk"],
  },
];

/**
 * @param {import("playwright-core").Page} page
 * @param {Steps} steps
 */
async function follow(page, steps) {
  for (const step of steps) {
    const name = new RegExp(`^${step}`);
    if (typeof step === "number") await page.waitForTimeout(step);
    else if (step.startsWith("key:")) await page.keyboard.type(step.slice(4), { delay: 120 });
    else if (step.startsWith("see:")) await page.getByText(step.slice(4)).first().waitFor();
    else await page.getByRole("button", { name }).or(page.getByRole("link", { name })).last().tap();
  }
}

/**
 * Gives what the page showed, at even intervals, while it followed the steps.
 * @param {import("playwright-core").Page} page
 * @param {Steps} steps
 */
async function film(page, steps) {
  const session = await page.context().newCDPSession(page);
  let latest = await page.screenshot();
  session.on("Page.screencastFrame", ({ data, sessionId }) => {
    latest = Buffer.from(data, "base64");
    session.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
  });
  await session.send("Page.startScreencast", { format: "png" });
  const playing = follow(page, steps);
  const frames = [];
  while (frames.length < SECONDS * FRAMES_A_SECOND) {
    await new Promise((resolve) => setTimeout(resolve, 1000 / FRAMES_A_SECOND));
    frames.push(latest);
  }
  await playing;
  return frames;
}

const folder = await mkdtemp(join(tmpdir(), "tiltyard-"));
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath });
await withServer(process.argv[2], async (home) => {
  for (const [number, { before, filmed }] of GAMES.entries()) {
    const phone = { viewport: PHONE, isMobile: true, hasTouch: true };
    const page = await browser.newPage({ ...phone, colorScheme: "dark" });
    await page.goto(`${home}/play`);
    await page.getByLabel("Name").fill(["Ada", "Brin", "Cato", "Dara"][number]);
    await follow(page, ["Play$", "see:Welcome", ...before]);
    await writeFile(join(folder, `${number}`), Buffer.concat(await film(page, filmed)));
    await page.close();
  }
});
await browser.close();

const input = ["-f", "png_pipe", "-framerate", `${FRAMES_A_SECOND}`, "-i"];
const filters = [
  `xstack=inputs=${GAMES.length}:fill=black:layout=${GAMES.map((_, at) => `${at * (PHONE.width + 8)}_0`).join("|")}`,
  "split[film][copy];[copy]palettegen[colours];[film][colours]paletteuse=dither=none",
];
execFileSync("ffmpeg", [
  ...["-y", "-loglevel", "error"],
  ...GAMES.flatMap((_, number) => [...input, join(folder, `${number}`)]),
  ...["-filter_complex", filters.join(",")],
  fileURLToPath(new URL("../docs/pictures/phones.gif", import.meta.url)),
]);
await rm(folder, { recursive: true });

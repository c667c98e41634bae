// Remakes `docs/pictures/phones.png`, by playing each game for a moment in Chromium.
// Usage: node scripts/screenshots.js target/release/tiltyard-server

import { execSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { withServer } from "./server.js";

const PHONE = { width: 360, height: 720 };
const GAP = 12;

/** Each game's steps: a button, `key:` and keys to type, `see:` and text, or milliseconds to wait. */
const GAMES = [
  ["Feint duel", "Easy bot", "Plate", "Ready", "Strike", "Play Strike", "see:vs", 650],
  ["Tactical duel", "Normal bot", "Wizard", "Ready", 4600, "key:2", 450],
  [
    "Siege",
    "Play alone",
    "Queen",
    "Attack as",
    "see:Flag 1",
    "key:zzzzxxiiiovvjj77",
    "Right",
    "Right",
    "Right",
    7000,
  ],
  ["Maze race", "4 players", "Easy bot", 3500, "Walk", 1500],
];

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath });
await withServer(process.argv[2], async (home) => {
  const pictures = [];
  for (const [number, steps] of GAMES.entries()) {
    const phone = { viewport: PHONE, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };
    const page = await browser.newPage({ ...phone, colorScheme: "dark" });
    await page.goto(`${home}/play`);
    await page.getByLabel("Name").fill(["Ada", "Brin", "Cato", "Dara"][number]);
    for (const step of ["Play$", "see:Welcome", ...steps]) {
      const name = new RegExp(`^${step}`);
      if (typeof step === "number") await page.waitForTimeout(step);
      else if (step.startsWith("key:")) await page.keyboard.type(step.slice(4));
      else if (step.startsWith("see:")) await page.getByText(step.slice(4)).first().waitFor();
      else
        await page.getByRole("button", { name }).or(page.getByRole("link", { name })).last().tap();
    }
    pictures.push((await page.screenshot()).toString("base64"));
    await page.close();
  }
  const viewport = { ...PHONE, width: GAMES.length * (PHONE.width + GAP) - GAP };
  const sheet = await browser.newPage({ viewport });
  const style = `width: ${PHONE.width}px; border-radius: 14px`;
  const images = pictures.map((it) => `<img style="${style}" src="data:image/png;base64,${it}">`);
  await sheet.setContent(
    `<body style="margin: 0; display: flex; gap: ${GAP}px">${images.join("")}`,
  );
  const path = fileURLToPath(new URL("../docs/pictures/phones.png", import.meta.url));
  await sheet.screenshot({ path, omitBackground: true });
});
await browser.close();

// Composes `web/site/pictures/` and `web/site/icon.svg` from the sprites in `web/site/art/`.
// Usage: node scripts/posters.js

import { readFileSync, writeFileSync } from "node:fs";
import { encode } from "fast-png";
import { readSheet } from "../web/site/draw/sheet.js";

/**
 * @typedef {object} Look
 * @property {number} [seat]
 * @property {boolean} [left] Mirrored, to face left.
 * @property {string} [tint] A letter of the palette, which is laid thinly over it.
 * @property {boolean} [level] Turned a quarter, so that a weapon points ahead.
 *
 * @typedef {[name: string, x: number, y: number, look?: Look]} Placed By its bottom centre.
 */

const SITE = new URL("../web/site/", import.meta.url);
const CELL = 16;
const RED_SEAT = { seat: 1, left: true };

const { palette, sprites } = readSheet(
  ["common", "arena", "maze", "quest", "siege", "logo"]
    .map((name) => readFileSync(new URL(`art/${name}.txt`, SITE), "utf8"))
    .join("\n"),
);

/** @param {string} name */
function sprite(name) {
  const found = sprites.get(name);
  if (!found) throw new Error(`There is no sprite named ${name}`);
  return { ...found, width: found.rows[0].length, height: found.rows.length };
}

/** @param {string} letter */
function rgb(letter, seat = 0) {
  const colours = palette.get(letter);
  if (!colours) throw new Error(`The palette has no ${letter}`);
  return [...Buffer.from((colours[seat] ?? colours[0]).slice(1), "hex")];
}

class Picture {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.pixels = Array.from({ length: width * height }, () => [0, 0, 0]);
  }

  /** @type {(x: number, y: number, colour: number[], share?: number) => void} */
  dot(x, y, colour, share = 1) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const at = y * this.width + x;
    this.pixels[at] = this.pixels[at].map((old, i) => Math.round(old + (colour[i] - old) * share));
  }

  /** @type {(letter: string, x: number, y: number, w: number, h: number, share?: number) => void} */
  box(letter, x, y, w, h, share = 1) {
    for (let i = 0; i < w * h; i++)
      this.dot(x + (i % w), y + Math.floor(i / w), rgb(letter), share);
  }

  /** Lays a colour over everything, as thickly as `share` says for each pixel.
   * @type {(letter: string, share: (x: number, y: number) => number) => void} */
  wash(letter, share) {
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) this.dot(x, y, rgb(letter), share(x, y));
    }
  }

  /** Draws a sprite with its pin, or else its top left, at `x`, `y`.
   * @type {(...placed: Placed) => void} */
  pin(name, x, y, { seat, left, level, tint } = {}) {
    const { rows, pin } = sprite(name);
    for (const [j, row] of rows.entries()) {
      for (const [i, letter] of [...row].entries()) {
        const [dx, dy] = level ? [pin.y - j, i - pin.x] : [i - pin.x, j - pin.y];
        if (letter === ".") continue;
        this.dot(x + (left ? -dx : dx), y + dy, rgb(letter, seat));
        if (tint) this.dot(x + (left ? -dx : dx), y + dy, rgb(tint), 0.55);
      }
    }
  }

  /** Draws a sprite by its bottom centre, and returns where its pin fell.
   * @type {(...placed: Placed) => [number, number]} */
  put(name, x, y, look = {}) {
    const { width, height, pin } = sprite(name);
    const dx = pin.x - (width >> 1);
    const [pinX, pinY] = [look.left ? x - 1 - dx : x + dx, y - height + pin.y];
    this.pin(name, pinX, pinY, look);
    return [pinX, pinY];
  }

  /** Draws a sprite over its shadow. @type {(...placed: Placed) => [number, number]} */
  figure(name, x, y, look) {
    const half = Math.min(sprite(name).width >> 1, 8);
    this.box("k", x - half, y - 2, 2 * half, 2, 0.25);
    this.box("k", x - half + 2, y, 2 * half - 4, 1, 0.25);
    return this.put(name, x, y, look);
  }

  /** @type {(weapon: string, ...placed: Placed) => void} */
  duelist(weapon, name, x, y, look) {
    const hand = this.figure(name, x, y, look);
    this.pin(`weapon.${weapon}`, ...hand, { ...look, level: name.endsWith(".strike") });
    this.put(name, x, y, look); // Again, so that the hand covers the grip.
  }

  /** Repeats sprites across the picture. @type {(y: number, ...names: string[]) => void} */
  row(y, ...names) {
    const { width } = sprite(names[0]);
    for (let i = 0; i * width < this.width; i++) this.pin(names[i % names.length], i * width, y);
  }

  /** @param {string} name */
  ground(name, top = 0) {
    for (let y = top; y < this.height; y += CELL) {
      this.row(y, ...[0, 1, 3, 2, 1, 0, 2].map((n) => `${name}.${(n + (y >> 4)) % 4}`));
    }
  }

  /** Writes an indexed PNG. @param {string} name */
  save(name, scale = 1) {
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * scale));
    const keys = this.pixels.map(String);
    const colours = [...new Set(keys)];
    if (colours.length > 256) throw new Error(`${name} has more than 256 colours`);
    const indices = keys.map((key) => colours.indexOf(key));
    const data = new Uint8Array(width * height).map((_, i) => {
      const [x, y] = [i % width, Math.floor(i / width)].map((n) => Math.floor(n / scale));
      return indices[y * this.width + x];
    });
    const table = colours.map((key) => key.split(",").map(Number));
    const png = encode(
      { width, height, data, channels: 1, palette: table },
      { zlib: { level: 9 } },
    );
    writeFileSync(new URL(`pictures/${name}.png`, SITE), png);
  }
}

/** @type {(p: Picture, horizon: number) => void} */
function sky(p, horizon) {
  p.wash("i", () => 1);
  p.wash("c", (_, y) => Math.min(1, 0.2 + Math.floor((y * 8) / horizon) / 9));
  for (let x = 22; x < p.width; x += 59) p.put("cloud", x, 12 + (x % 3) * 4);
}

/** The yard from the side, with its sand from `horizon` down and a gap in the stands.
 * @type {(p: Picture, horizon: number, gap: number) => void} */
function yard(p, horizon, gap) {
  const centre = p.width / 2;
  sky(p, horizon);
  p.put("castle", centre, horizon - 5);
  p.box("h", 0, horizon - 6, p.width, 6);
  p.ground("sand", horizon);
  p.row(horizon - 15, "fence");
  for (let i = 0, x = gap / 2 + 16; x - 16 < centre; i++, x += 32) {
    p.put(`stands.${i % 2}`, centre + x, horizon + 1);
    p.put(`stands.${1 - (i % 2)}`, centre - x, horizon + 1);
  }
  for (const side of gap ? [-1, 1] : []) {
    p.box("k", centre + (side * gap) / 2 - 1, horizon - 39, 2, 40);
    for (let x = gap / 2 + 4; x < centre; x += 64) {
      p.put("banner", centre + side * x, horizon - 38, side > 0 ? { seat: 1 } : { left: true });
    }
  }
  p.box("k", 0, horizon + 1, p.width, 2, 0.15);
}

/** A knight's blow meets a shield. @type {(p: Picture, x: number, y: number) => void} */
function clash(p, x, y) {
  p.duelist("sword", "fighter_chain.guard", x + 20, y, RED_SEAT);
  p.duelist("sword", "fighter_plate.strike", x - 19, y);
  p.put("spark.0", x + 7, y + 1);
}

/** Corridors from a plan, in which `#` is wall. @type {(p: Picture, plan: string[]) => void} */
function dungeon(p, plan) {
  p.ground("floor");
  for (const [y, row] of plan.entries()) {
    for (const [x, cell] of [...row].entries()) {
      if (cell !== "#") continue;
      const faced = plan[y + 1]?.[x] === ".";
      p.pin(faced ? "wall.face" : "wall.top", x * CELL, y * CELL);
      if (faced) p.box("k", x * CELL, (y + 1) * CELL, CELL, 3, 0.25);
    }
  }
}

/** The cards that are composed at 80×40, and doubled. */
const CLOSE_UPS = [
  "arena/classic",
  "arena/champions",
  "quest/solo",
  "maze/solo",
  "daily",
  "maze/race",
];

/** @type {Record<string, (p: Picture) => void>} */
const CARDS = {
  "arena/tactical"(p) {
    p.ground("sand");
    p.row(-2, "fence");
    for (let i = 0; i < 4; i++) {
      const [x, y] = [32 + (i % 2) * CELL, 34 + (i >> 1) * CELL];
      p.box("r", x, y, 15, 15, 0.75);
      p.box("q", x + 1, y + 1, 13, 13, 0.5);
    }
    p.figure("pillar", 14, 42);
    p.figure("pillar", 96, 32);
    p.figure("pillar", 112, 88);
    for (let y = 26; y < 96; y += 14) p.put(`flame.${y % 3}`, 152, y);
    p.duelist("sword", "fighter_plate.walk1", 52, 40);
    p.duelist("staff", "wizard_none.strike", 126, 56, RED_SEAT);
    p.put("fireball.0", 84, 55, { left: true });
  },
  "arena/feint"(p) {
    yard(p, 39, 0);
    p.box("k", 0, 0, 160, 40, 0.15);
    p.duelist("sword", "fighter_plate.stand", 20, 68);
    p.duelist("axe", "fighter_leather.stand", 140, 68, RED_SEAT);
    for (const [i, move] of ["strike", "feint", "guard"].entries()) {
      const [x, y] = [43 + i * 26, i === 1 ? 36 : 42];
      p.box("k", x + 1, y + 2, 23, 30, 0.25);
      p.box("k", x, y - 1, 22, 32);
      p.box("k", x - 1, y, 24, 30);
      p.box("rpI"[i], x, y, 22, 30);
      p.box("c", x + 2, y + 2, 18, 26);
      p.put(`icon.${move}`, x + 11, y + 23);
    }
  },
  "arena/champions"(p) {
    sky(p, 26);
    p.put("castle", 40, 38);
    p.ground("sand", 28);
    p.box("h", 0, 26, 80, 2);
    p.wash("P", () => 0.45);
    p.duelist("axe", "fighter_plate.windup", 22, 37, { seat: 4 });
    p.put("icon.trophy", 41, 18);
    p.duelist("sword", "fighter_chain.guard", 60, 36, { left: true, tint: "a" });
  },
  "quest/solo"(p) {
    for (let y = 13; y > -16; y -= 8) p.row(y, "forge.wall.face");
    p.row(28, "forge.floor.0", "forge.floor.1");
    p.wash("k", (x, y) => [0, 0.2][Math.floor(Math.hypot(x - 38, y - 26) / 20)] ?? 0.45);
    p.put("torch.0", 36, 17);
    p.duelist("sword", "fighter_plate.guard", 19, 38, { seat: 5 });
    p.figure("dragon_mother.strike", 58, 38, { left: true });
  },
  "arena/classic"(p) {
    sky(p, 26);
    p.put("castle", 40, 38);
    p.ground("sand", 28);
    p.box("h", 0, 26, 80, 2);
    p.put("slash", 35, 39);
    p.duelist("sword", "fighter_chain.strike", 19, 37);
    p.duelist("staff", "wizard_none.windup", 63, 37, RED_SEAT);
    p.put("fireball.1", 45, 17, { left: true });
  },
  "siege/campaign"(p) {
    p.ground("grass");
    p.put("tree", 10, 24);
    p.put("flowers", 34, 28);
    p.put("town_hall", 134, 66);
    p.put("rubble.0", 96, 60);
    for (const y of [10, 26, 42, 80, 96]) p.put("wall.2", 96, y);
    for (const x of [112, 128, 144, 160]) p.put("wall.2", x, 90);
    p.put("cracks.1", 96, 42);
    p.put("burst.1", 97, 66);
    p.figure("archer.strike", 14, 50);
    p.figure("barbarian.0", 42, 50);
    p.figure("king.strike", 68, 62);
    p.figure("archer.1", 22, 73);
    p.figure("barbarian.1", 48, 75);
    p.figure("barbarian.strike", 79, 79);
    p.box("k", 60, 30, 14, 2, 0.25);
    p.box("k", 62, 32, 10, 1, 0.25);
    p.put("dragon.strike", 68, 24);
  },
  "siege/raid"(p) {
    p.ground("grass");
    p.put("tree", 12, 26);
    p.put("bush", 8, 80);
    p.put("flowers", 46, 80);
    for (const y of [12, 28, 44, 60, 76]) p.put(y === 44 ? "wall.powder" : "wall.1", 70, y);
    p.put("hut", 142, 36);
    p.put("wizard_tower.fire", 104, 34);
    p.put("cannon.fire", 102, 67, { left: true });
    p.put("hut", 138, 74);
    for (let x = 70; x < 170; x += CELL) p.put("wall.1", x, 91);
    p.put("balloon.0", 44, 28);
    p.figure("stealth_archer.0", 10, 52);
    p.figure("queen.strike", 31, 61, { seat: 3 });
    p.put("arrow", 52, 54);
  },
  "maze/solo"(p) {
    dungeon(p, ["###.#", ".....", ".####"]);
    /** @type {(x: number, y: number) => number} */
    const rings = (x, y) => Math.floor(Math.hypot(x - 32, (y - 20) * 1.2) / 12);
    p.wash("y", (x, y) => [0.14, 0.07][rings(x, y)] ?? 0);
    p.wash("k", (x, y) => [0, 0, 0.1, 0.4][rings(x, y)] ?? 0.65);
    p.figure("fighter_monster.0", 56, 18, { left: true });
    p.figure("hero.walk1", 26, 30);
  },
  daily(p) {
    dungeon(p, ["#.###", ".....", "###.#"]);
    /** @type {(x: number, y: number) => number} */
    const rings = (x, y) => Math.floor(Math.hypot(x - 28, (y - 22) * 1.2) / 9);
    p.wash("y", (x, y) => [0.14, 0.07][rings(x, y)] ?? 0);
    p.wash("k", (x, y) => [0, 0.1, 0.5, 0.8][rings(x, y)] ?? 0.94);
    p.put("stalker", 62, 31, { left: true });
    p.figure("hero.stand", 28, 31);
  },
  "maze/race"(p) {
    dungeon(p, ["#####", ".....", "....."]);
    p.figure("icon.trophy", 70, 23);
    for (const [seat, x] of [52, 38, 24, 11].entries()) {
      const y = seat % 2 ? 24 : 38;
      for (const i of [0, 1, 2]) p.box("c", x - 16 + (i % 2) * 2, y - 10 + i * 3, 6, 1, 0.6);
      p.figure(`hero.walk${1 + (seat >> 1)}`, x, y, { seat });
    }
  },
};

function hall() {
  const p = new Picture(400, 100);
  yard(p, 66, 112);
  clash(p, 200, 91);
  p.duelist("staff", "wizard_none.stand", 138, 86, { seat: 3 });
  p.duelist("dagger", "fighter_leather.stand", 262, 86, { seat: 2, left: true });
  p.figure("king.stand", 62, 90);
  p.figure("barbarian.0", 34, 86);
  p.figure("queen.stand", 338, 90, RED_SEAT);
  p.figure("archer.0", 366, 86, { left: true });
  p.save("hall");
}

function preview() {
  const p = new Picture(200, 105);
  yard(p, 74, 136);
  clash(p, 100, 99);
  p.duelist("staff", "wizard_none.stand", 38, 97, { seat: 3 });
  p.figure("queen.stand", 162, 97, { seat: 2, left: true });
  p.put("wordmark", 100, 32);
  p.save("preview", 6);
}

function icons() {
  const p = new Picture(24, 24);
  p.wash("I", () => 1);
  p.wash("i", (x, y) => (Math.hypot(x - 11.5, y - 11.5) < 10 ? 0.5 : 0));
  p.pin("emblem", 4, 4);
  for (const side of [192, 512]) p.save(`icon-${side}`, side / p.width);

  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const [y, row] of sprite("emblem").rows.entries()) {
    for (const { 0: run, 1: letter, index } of row.matchAll(/([^.])\1*/g)) {
      paths.set(letter, `${paths.get(letter) ?? ""}M${index} ${y}h${run.length}`);
    }
  }
  const strokes = [...paths].map(([c, d]) => `<path stroke="${palette.get(c)?.[0]}" d="${d}"/>`);
  writeFileSync(
    new URL("icon.svg", SITE),
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -.5 16 16" shape-rendering="crispEdges"><title>Tiltyard</title>${strokes.join("")}</svg>\n`,
  );
}

for (const [name, compose] of Object.entries(CARDS)) {
  const scale = CLOSE_UPS.includes(name) ? 2 : 1;
  const picture = new Picture(160 / scale, 80 / scale);
  compose(picture);
  picture.save(name, scale);
}
hall();
preview();
icons();

// The yard of the duels by turns, seen from the side, with the stands behind it.

/** @import { Entity } from "../../../types/arena/feint" */
/** @import { Sound } from "../../base/sound.js" */
/** @import { Brush, Point, Size } from "../../draw/brush.js" */
/** @import { AnyScene } from "../../match/scene.js" */
/** @import { Loadout, Pose } from "./figure.js" */
import { prefersStillness } from "../../base/device.js";
import { COLOURS, clamp, INK, scatter } from "../../draw/brush.js";
import { coloursOf } from "../../draw/sprites.js";
import { between, cycle } from "../../match/scene.js";
import { paintFigure, paintLightning, sides } from "./figure.js";

/**
 * @typedef {object} Duelist
 * @property {number} seat
 * @property {Loadout} [loadout] Nothing, while it is a secret.
 * @property {number} [colours] The seat whose colours it wears, if not its own.
 * @property {(feet: Point, look: { pose: Pose, flip: boolean, tint?: string }) => void} [paint] In place of a figure.
 * @property {boolean} [isGhost]
 * @property {boolean} [isAbsent]
 * @property {boolean} [isDown]
 * @property {number} [age] The ticks since the last exchange began.
 * @property {string | null} [move] What it did in that.
 * @property {boolean} [lands] That move did damage.
 * @property {number} [taken]
 * @property {number} [warded]
 * @property {number} [bled]
 * @property {number} [healed]
 */

/** The tick of an exchange at which blows land. */
export const IMPACT = 11;
export const APART = 27;
const WORLD = { width: 640, height: 320 };

/** How an entity of a feint duel looks. @param {Entity} entity */
export function duelistOf({ kind, weapon, armor, sheet }) {
  const loadout = { class: kind, weapon, armor };
  if (!sheet) return { loadout };
  return { loadout, colours: coloursOf(sheet.colours), isGhost: sheet.ghost };
}

/** The duelists stand on y = 0, to either side of x = 0. @param {Size} size */
export function yardCamera({ width, height }) {
  const scale = Math.min(width / 100, height / 62, 7);
  return { x: 0, y: -Math.max(18, height / scale / 2 - Math.max(13, height / scale / 4.5)), scale };
}

/** @param {Brush} brush */
function paintScenery(brush) {
  const sky = ["#54baee", "#6fc3ea", "#8fcde6", "#aed7e0", "#cfe0da", "#ece7d2"];
  for (const [band, colour] of sky.entries())
    brush.box(colour, -320, band ? -126 + 15 * band : -320, 640, 320);
  for (let cloud = -5; cloud < 5; cloud++)
    brush.sprite("cloud", cloud * 64 + 20, -70 - (scatter(cloud, 1) % 46));
  brush.sprite("castle", 0, -26);
  brush.box("#69a94c", -320, -28, 640, 12);
  for (let x = -20; x < 20; x++) {
    for (let y = -1; y < 6; y++) brush.tile(`sand.${scatter(x, y) % 4}`, x, y);
    brush.sprite("fence", x * 16 + 8, -15);
  }
}

/**
 * What stands still behind a duel.
 * @param {Brush} brush
 * @param {string} name
 * @param {(brush: Brush) => void} paint
 */
export function paintSetting(brush, name, paint) {
  brush.pen.save();
  brush.pen.translate(-320, -230);
  brush.backdrop(name, WORLD, 0, (it) => {
    it.pen.translate(320, 230);
    paint(it);
  });
  brush.pen.restore();
}

/**
 * Jolts the picture as a blow lands, and gives the ticks since its exchange began.
 * @param {Brush} brush
 * @param {Duelist[]} duelists
 */
export function jolt(brush, duelists) {
  const age = duelists.find((it) => it.taken)?.age ?? 99;
  brush.shake((age - IMPACT) / 6, 1.5);
  return age;
}

/**
 * @param {Brush} brush
 * @param {AnyScene} scene
 * @param {Duelist[]} duelists In order of seat.
 */
export function paintYard(brush, scene, duelists) {
  const [left, right] = sides(scene).map((seat) => duelists[seat]);
  const isLoud = jolt(brush, duelists) < 32 || left.isDown || right.isDown;
  paintSetting(brush, "yard", paintScenery);
  for (const [side, { seat, colours = seat }] of [left, right].entries()) {
    for (let stand = 0; stand < 8; stand++) {
      const [x, frame] = [
        (side ? 1 : -1) * (58 + 32 * stand),
        cycle(2, isLoud ? 170 : 900, stand + side),
      ];
      brush.sprite(`stands.${frame}`, x, -14);
      if (stand % 2 === 0)
        brush.sprite("banner", x + (side ? -11 : 11), -53, { seat: colours, flip: !side });
    }
  }
  paintDuelists(brush, scene, duelists);
}

/** @type {typeof paintYard} */
export function paintDuelists(brush, scene, duelists) {
  const [left, right] = sides(scene).map((seat) => duelists[seat]);
  // Whoever lands a blow is in front.
  const order = left.lands ? [1, -1] : [-1, 1];
  for (const paint of [paintDuelist, paintDeed]) {
    for (const side of order) paint(brush, side < 0 ? left : right, side < 0 ? right : left, side);
  }
}

/** @param {Duelist} duelist */
const isMelee = ({ move }) => move === "strike" || move === "feint";

/**
 * How far forward a duelist has come.
 * @param {Duelist} duelist
 * @param {Duelist} foe
 */
function advance(duelist, foe) {
  const age = duelist.age ?? 99;
  if (prefersStillness.matches) return 0;
  const knock = duelist.taken && age > IMPACT ? 5 * clamp(1 - (age - IMPACT) / 10) : 0;
  const reach = isMelee(foe) ? APART - 11 : 2 * APART - 22;
  const out = clamp((age - 5) / 5) * clamp((28 - age) / 7);
  // A feint draws back once before it goes in.
  const bluff = duelist.move === "feint" ? 9 * Math.sin(Math.PI * clamp(age / 6)) : 0;
  return (isMelee(duelist) ? reach * out + bluff : 0) - knock;
}

/**
 * @param {Duelist} duelist
 * @param {Duelist} foe
 * @returns {Pose}
 */
function poseOf({ move, age = 99, taken, lands, isDown }, foe) {
  const hasLanded = age >= IMPACT;
  if (isDown && age >= IMPACT + 5) return "fallen";
  if (taken && hasLanded && age < 22 && !(lands && age < IMPACT + 3)) return "hurt";
  if (foe.isDown && age >= 26) return "cheer";
  if (!move || age >= 28) return "stand";
  if (age >= 21) return move === "strike" || move === "feint" ? "walk" : "stand";
  if (move === "guard" || move === "heal" || move === "aegis")
    return lands && hasLanded ? "strike" : "guard";
  if (move === "focus") return "cheer";
  return age < (move === "fireball" ? 5 : IMPACT - 1) ? "windup" : "strike";
}

/**
 * @param {Brush} brush
 * @param {Duelist} duelist
 * @param {Duelist} foe
 * @param {number} side -1 for the left, and 1 for the right.
 */
function paintDuelist(brush, duelist, foe, side) {
  const { seat, colours = seat, loadout, taken, age = 99, isGhost, paint } = duelist;
  if (duelist.isAbsent) return;
  const feet = { x: side * (APART - advance(duelist, foe)), y: 0 };
  const isFlashing = taken && age >= IMPACT && age < IMPACT + 2 && !prefersStillness.matches;
  const tint = loadout ? (isFlashing ? "#ffffff" : undefined) : INK;
  const look = { seat: colours, flip: side > 0, pose: poseOf(duelist, foe), tint, isGhost };
  if (paint) return paint(feet, look);
  paintFigure(brush, feet, loadout ?? { class: "fighter", weapon: "none", armor: "none" }, look);
  if (!loadout) brush.text("?", feet.x, -12, COLOURS.gold, 30);
}

/** @type {typeof paintDuelist} */
function paintDeed(brush, duelist, foe, side) {
  const { move, age = 99, taken, healed, warded, bled } = duelist;
  const own = { x: side * (APART - advance(duelist, foe)), y: -12 };
  const target = { x: -side * (APART - advance(foe, duelist)), y: -12 };
  const since = age - IMPACT;
  if (move === "fireball" && age >= 5 && since < 0) {
    const { x } = between(own, target, (age - 4) / (IMPACT - 4));
    brush.sprite(`fireball.${cycle(2, 80)}`, x, -6, { flip: side > 0 });
  }
  if (move === "fireball") brush.burst("burst", 4, target, since / 7, duelist.lands ? 1 : 0.5);
  if (move === "lightning_bolt" && since > -2 && since < 5)
    paintLightning(brush, { x: own.x - side * 10, y: -14 }, target);
  if (move === "focus" && age < 28) brush.motes(COLOURS.gold, { x: own.x, y: -2 }, age);
  if (move === "hex" && age < 28) brush.motes("#d498ec", { x: target.x, y: -2 }, age);
  if (move === "drain" && age < 28) brush.motes(COLOURS.harm, { x: target.x, y: -2 }, age);
  if ((move === "aegis" || warded) && since > -4 && since < 10)
    brush.sprite("icon.ward", own.x, 4, { size: 2, alpha: 0.45 });
  if (healed && age < 30) brush.motes(COLOURS.good, { x: own.x, y: -2 }, age);
  if ((isMelee(duelist) || (move === "guard" && duelist.lands)) && since > -1 && since < 3)
    brush.sprite("slash", own.x - side * 12, 0, { flip: side > 0, alpha: 1 - since / 3 });
  if (taken || (move === "guard" && foe.move === "strike"))
    brush.burst("spark", 3, { x: own.x - side * 4, y: -13 }, since / 5);
  const above = { x: side * (APART - 6), y: -26 };
  if (taken) brush.floater(`−${taken}`, above, since / 26, COLOURS.plain, 38);
  if (bled) brush.floater(`−${bled}`, { x: side * 38, y: -12 }, since / 26, COLOURS.harm, 22);
  if (healed) brush.floater(`+${healed}`, { ...above, x: side * 40 }, since / 26, COLOURS.good, 26);
}

/**
 * @param {Duelist[]} duelists
 * @returns {[Sound, number][]}
 */
export function yardSounds(duelists) {
  /** @type {Record<string, [Sound, number]>} */
  const ofMove = {
    strike: ["swing", IMPACT - 3],
    feint: ["swing", IMPACT - 3],
    guard: ["block", IMPACT - 1],
    focus: ["power", 0],
    fireball: ["fireball", 4],
    lightning_bolt: ["bolt", IMPACT - 2],
    heal: ["heal", 4],
    hex: ["growl", 4],
    aegis: ["block", 4],
    drain: ["power", 4],
  };
  return duelists.flatMap(({ move, taken, isDown }) => {
    const sounds = move && ofMove[move] ? [ofMove[move]] : [];
    if (taken) sounds.push(["hit", IMPACT]);
    if (isDown) sounds.push(["fall", IMPACT + 4]);
    return sounds;
  });
}

/**
 * The health to show, which is that from before an exchange until its blows have landed.
 * @param {AnyScene} scene
 * @param {{ id: number, health: number }} entity
 */
export function shownHealth({ changes, now }, { id, health }) {
  const hurt = changes.get(id)?.hurt;
  return hurt && now < hurt.tick + IMPACT ? hurt.health : health;
}

// A floor from the side, where the hero fights, meets and falls.

/** @import { Brush } from "../../draw/brush.js" */
/** @import { Duelist } from "../arena/yard.js" */
/** @import { Run } from "./run.js" */
import { COLOURS, clamp, scatter } from "../../draw/brush.js";
import { cycle } from "../../match/scene.js";
import { duelists } from "../arena/duel.js";
import { at } from "../arena/figure.js";
import { APART, IMPACT, jolt, paintDuelists, paintSetting } from "../arena/yard.js";
import { newsOf } from "./run.js";

const TORCHES = [-110, -38, 38, 110];

/**
 * @param {Brush} brush
 * @param {string} place
 */
function paintMasonry(brush, place) {
  for (let x = -20; x < 20; x++) {
    // Only the foot of a wall's tile is bricks, so each course covers the top of the one below.
    for (let y = -15; y > -240; y -= 8) brush.sprite(`${place}.wall.face`, x * 16 + 8, y);
    for (let y = -1; y < 6; y++)
      brush.tile(`${place}.floor.${Number(scatter(x, y) % 4 === 0)}`, x, y);
  }
  brush.box("#0d0a1866", -320, -230, 640, 217);
  for (const x of [-148, -74, 74, 148]) brush.sprite(`${place}.prop.0`, x, -9);
  brush.sprite(`${place}.prop.1`, 0, -19);
  const dark = brush.pen.createRadialGradient(0, -14, 26, 0, -14, 170);
  dark.addColorStop(0, "#0d0a1800");
  dark.addColorStop(0.4, "#0d0a1899");
  dark.addColorStop(1, "#0d0a18");
  brush.pen.fillStyle = dark;
  brush.pen.fillRect(-320, -230, 640, 320);
}

/**
 * Those who stand in it are on y = 0, as in the yard.
 * @param {Brush} brush
 * @param {string} place
 */
export function paintRoom(brush, place) {
  paintSetting(brush, place, (it) => paintMasonry(it, place));
  for (const x of TORCHES) brush.sprite(`torch.${cycle(2, 190, x / 7 + 20)}`, x, -32);
}

/**
 * It hovers where the foe stood.
 * @param {Brush} brush
 * @param {string} picture
 * @param {number} now
 */
function paintPrize(brush, picture, now) {
  brush.oval("#0004", APART, -1, 9);
  brush.sprite(picture, APART, -8 - cycle(2, 520));
  brush.motes(COLOURS.gold, { x: APART, y: -2 }, now);
}

/**
 * A monster has fewer poses than a figure, and when it falls it goes up in smoke.
 * @param {Brush} brush
 * @param {string} name
 * @param {Duelist} duelist
 * @returns {Duelist["paint"]}
 */
function monsterPainter(brush, name, { age = 99 }) {
  return ({ x, y }, { pose, flip, tint }) => {
    if (pose === "fallen") {
      const gone = (age - IMPACT - 5) / 12;
      brush.sprite(`${name}.guard`, x, y, { flip, tint: "#ffffff", alpha: 1 - gone });
      return brush.burst("burst", 4, { x, y: -10 }, gone);
    }
    const idle = cycle(2, 480) ? "breathe" : "stand";
    const frame = pose === "strike" || pose === "guard" ? pose : idle;
    brush.oval("#0004", x, y - 1, 9);
    brush.sprite(`${name}.${frame}`, x, y, { flip, tint });
  };
}

/**
 * @param {Brush} brush
 * @param {Run} run
 */
export function paintMeeting(brush, run) {
  const { place, prompt, phase, since } = run.status;
  const [[hero, foe], age] = [duelists(run), run.now - since];
  jolt(brush, [hero, foe]);
  paintRoom(brush, place);
  if (foe.loadout) {
    const isBuried = phase === "over" && hero.isDown;
    if (isBuried) brush.sprite("tombstone", -APART - 6, -5, { alpha: clamp(age / 12), size: 1.25 });
    const monster = at(run, 1)?.sheet?.foe;
    if (monster) foe.paint = monsterPainter(brush, monster, foe);
    paintDuelists(brush, run, [hero, foe]);
    if (phase === "over" && foe.isDown && !hero.isDown) paintPrize(brush, "icon.trophy", run.now);
    return;
  }
  const isProud = newsOf(run).some((it) => it.kind === "won");
  paintDuelists(brush, run, [hero, { seat: 1, isAbsent: true, isDown: isProud }]);
  if (phase !== "offer") return;
  if (!prompt.picture) return paintPrize(brush, "icon.star", run.now);
  const bob = prompt.picture.startsWith("chest") ? 0 : cycle(2, 520);
  brush.oval("#0004", APART, -1, 9);
  brush.sprite(prompt.picture, APART, -bob, { flip: true });
}

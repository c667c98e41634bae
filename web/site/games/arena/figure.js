// A duelist: a body in its armor, with its weapon in its hand, and its plate on the display.

/** @import { Child } from "../../base/dom.js" */
/** @import { Brush, Point } from "../../draw/brush.js" */
/** @import { AnyScene } from "../../match/scene.js" */
import { h } from "../../base/dom.js";
import { pinOf } from "../../draw/sprites.js";
import { meter } from "../../match/parts.js";
import { cycle, nameAt } from "../../match/scene.js";

/** @typedef {{ class: string, weapon: string, armor: string }} Loadout */

/**
 * @template {{ seat: number | null }} E
 * @param {{ entities: E[] }} scene
 * @param {number | undefined} seat
 */
export const at = ({ entities }, seat) => entities.find((it) => it.seat === seat);

const BODY = 24;
/** A ghost is drawn twice, thinly: as it was, and then in a pale light. */
const GHOSTLY = [{ alpha: 0.6 }, { alpha: 0.4, tint: "#7fd4ff" }];
/** Each pose's frame, and how far its weapon leans forward. */
const POSES = /** @type {const} */ ({
  stand: ["stand", 0],
  walk: ["walk", 0.3],
  windup: ["windup", -0.5],
  strike: ["strike", Math.PI / 2],
  guard: ["guard", 0],
  spent: ["breathe", 2],
  hurt: ["hurt", 0.5],
  fallen: ["fallen", Math.PI / 2],
  cheer: ["windup", 0],
});
/** @typedef {keyof typeof POSES} Pose */

/**
 * @param {Brush} brush
 * @param {Point} feet
 * @param {Loadout} loadout
 * @param {{ seat: number, pose: Pose, flip: boolean, tint?: string, size?: number, isGhost?: boolean }} look
 */
export function paintFigure(brush, { x, y }, loadout, { pose, size = 1, isGhost, ...look }) {
  const [usual, angle] = POSES[pose];
  const frames = { stand: ["stand", "breathe"], walk: ["walk1", "stand", "walk2", "stand"] };
  const frame =
    pose === "stand" || pose === "walk"
      ? frames[pose][pose === "walk" ? cycle(4, 90) : cycle(2, 520, look.seat / 2)]
      : usual;
  const body = `${loadout.class}_${loadout.armor}.${frame}`;
  const pin = pinOf(body);
  const hand = {
    x: x + (pin.x + 0.5 - BODY / 2) * (look.flip ? -size : size),
    y: y + (pin.y + 0.5 - BODY) * size,
  };
  brush.oval("#0004", x, y - size, 7 * size);
  for (const coat of isGhost ? GHOSTLY : [{}]) {
    if (loadout.weapon !== "none")
      brush.sprite(`weapon.${loadout.weapon}`, hand.x, hand.y, { ...look, ...coat, size, angle });
    brush.sprite(body, x, y, { ...look, ...coat, size });
  }
}

/**
 * @param {Brush} brush
 * @param {Point} from
 * @param {Point} to
 */
export function paintLightning(brush, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const bends = Math.ceil(length / 9);
  const points = Array.from({ length: bends + 1 }, (_, bend) => {
    const aside = bend % bends ? (bend % 2 ? 1 : -1) * (2 + ((bend * 7 + cycle(3, 70)) % 4)) : 0;
    const along = bend / bends;
    const [x, y] = [from.x + dx * along, from.y + dy * along];
    return { x: x - (dy / length) * aside, y: y + (dx / length) * aside };
  });
  brush.line("#5fb4ffaa", 5, points);
  brush.line("#fff", 1.5, points);
}

/**
 * The viewer's seat first.
 * @param {AnyScene} scene
 */
export const sides = ({ seat }) => (seat === 1 ? [1, 0] : [0, 1]);

/**
 * @param {AnyScene} scene
 * @param {number} seat
 * @param {object} figures
 * @param {number[]} [figures.health] What is left, and the most.
 * @param {number[]} [figures.mana]
 * @param {Child} [figures.note]
 * @param {string} [figures.name] If it is not the player's.
 * @param {Child} [figures.more]
 * @param {string} [figures.look] A further class.
 */
export function plate(
  scene,
  seat,
  { health, mana, note, name = nameAt(scene, seat), more, look = "" },
) {
  return h(
    "div.plate",
    { class: `seat-${seat} ${look}` },
    h("p", {}, h("bdi", {}, name), note),
    health && meter("health", `Health of ${name}`, health[0], health[1]),
    mana && mana[1] > 0 && meter("mana", `Spell points of ${name}`, mana[0], mana[1]),
    more,
  );
}

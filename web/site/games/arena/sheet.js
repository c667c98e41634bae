// What a champion or a quest's duelist shows beyond a plain one: its boons, what ails it, and its moves so far.

/** @import { Boon } from "../../../types/protocol" */
/** @import { Child } from "../../base/dom.js" */
/** @import { Size } from "../../draw/brush.js" */
/** @import { Duel } from "./duel.js" */
import { h, redraw, signButton } from "../../base/dom.js";
import { loadStyles } from "../../base/site.js";
import { count } from "../../base/words.js";
import { coloursOf, icon, loadArt } from "../../draw/sprites.js";
import { nameOf } from "./duel.js";
import { at, plate, sides } from "./figure.js";
import { shownHealth } from "./yard.js";

/** How much of the field's foot the moves so far take, in the page's pixels. */
const HISTORY_HEIGHT = 72;
const CONDITIONS = /** @type {const} */ ([
  ["bleed", "Bleed", "The health that is lost in each turn."],
  ["ward", "Ward", "The damage that is taken before health is."],
  ["streak", "Streak", "The turns in a row in which a move has landed."],
]);

/** All the art that a sheet can call for, and these styles. @param {string[]} styles */
export const loadSheets = (...styles) =>
  Promise.all([loadArt("arena", "quest"), ...styles.map(loadStyles)]);

/**
 * The duelists stand clear of the moves so far, and of whatever is written above them.
 * @param {Size} size
 * @param {number} headroom In the page's pixels.
 * @param {number} footroom In the page's pixels.
 */
export function closeCamera({ width, height }, headroom, footroom = HISTORY_HEIGHT) {
  const clear = height - footroom - headroom;
  const scale = Math.max(2, Math.min(width / 96, clear / 32, 6.5));
  const below = footroom + Math.max(0, clear - 40 * scale) / 3;
  return { x: 0, y: (below - height / 2) / scale, scale };
}

/** @param {Partial<Boon>[]} boons */
export function boonList(boons) {
  const each = boons.map(({ picture = "", title, text }) =>
    h("li", {}, icon(picture), h("span", {}, h("b", {}, title), " ", h("small", {}, text))),
  );
  return h("ul.boons", {}, each);
}

/** @param {Duel} scene @param {number} seat */
function conditionsOf(scene, seat) {
  const sheet = at(scene, seat)?.sheet;
  return CONDITIONS.flatMap(([name, title, text]) =>
    sheet?.[name]
      ? { picture: `icon.${name}`, title: `${title} ${sheet[name]}`, text, value: sheet[name] }
      : [],
  );
}

/**
 * A duelist's boons in a row, which opens them to be read.
 * @param {Duel} scene
 * @param {number} seat
 * @param {ReturnType<typeof conditionsOf>} conditions They come first.
 * @param {number} most How many boons to show. The older ones are only counted.
 */
export function boonButton(scene, seat, conditions = [], most = Infinity) {
  const { name, boons = [] } = at(scene, seat)?.sheet ?? {};
  if (boons.length + conditions.length === 0) return;
  const titles = conditions.map((it) => it.title);
  const props = {
    "aria-label": [`${count(boons.length, "boon")} of ${name}`, ...titles].join(", "),
    "data-key": seat === sides(scene)[0] ? "b" : "f",
    onclick: () => Object.assign(scene.memo, { reading: seat }),
  };
  const older = Math.max(0, boons.length - most);
  return h(
    "button.boon-row",
    props,
    conditions.map(({ picture, value }) => h("small.condition", {}, icon(picture), value)),
    boons.slice(older).map((it) => icon(it.picture)),
    older > 0 && h("small.faint", {}, `+${older}`),
  );
}

/**
 * @param {Duel} scene
 * @param {number} seat
 * @param {Child} [note] It goes under the name.
 */
export function sheetPlate(scene, seat, note) {
  const it = at(scene, seat);
  if (!it?.sheet) return;
  const isDuel = Boolean(at(scene, 1));
  const conditions = isDuel ? conditionsOf(scene, seat) : [];
  // How many boons fit along the plate. A condition takes the room of two.
  const room = (innerWidth < 1024 ? 6 : 14) - 2 * conditions.length;
  return plate(scene, seat, {
    name: it.sheet.name,
    health: [isDuel ? shownHealth(scene, it) : it.health, it.max_health],
    mana: isDuel ? [it.spell_points, it.sheet.max_spell_points] : undefined,
    note,
    more: boonButton(scene, seat, conditions, Math.max(1, room)),
    look: "sheet",
  });
}

/** The boons that have been opened. @param {Duel} scene */
export function reading(scene) {
  const { memo } = scene;
  const sheet = at(scene, memo.reading)?.sheet;
  const close = () => void Object.assign(memo, { reading: undefined });
  if (!sheet) return close();
  const props = {
    "aria-label": `The boons of ${sheet.name}`,
    ref: (/** @type {HTMLDialogElement} */ it, /** @type {boolean} */ isNew) =>
      isNew && it.showModal(),
    onclick: close,
    onclose() {
      close();
      redraw();
    },
  };
  const whose = sheet.owner && [
    sheet.ghost ? " the ghost of " : " the champion of ",
    h("bdi", {}, sheet.owner),
  ];
  return h(
    "dialog.reading",
    props,
    h("h2", { tabindex: -1 }, h("bdi", {}, sheet.name), h("small.faint", {}, whose)),
    signButton("close", "Close", { "data-key": "b f" }),
    h("div.log", { tabindex: 0 }, boonList([...conditionsOf(scene, memo.reading), ...sheet.boons])),
  );
}

/**
 * Both sides' latest moves, from which a habit is read.
 * @param {Duel} scene
 * @param {boolean} isWild The foe's next will not follow its habit.
 */
export function history(scene, isWild = false) {
  const { history, phase } = scene.status;
  const rows = sides(scene)
    .toReversed()
    .map((seat) => {
      const { moves = [], sheet, kind } = at(scene, seat) ?? {};
      const cells = history.map((turn) => {
        const { move, damage, wild } = turn[seat];
        const props = {
          role: "img",
          "aria-label": nameOf(move) + (wild ? ", wild" : ""),
          "data-wild": wild,
          "data-stance": moves.find((it) => it.move === move)?.stance,
          class: damage > turn[1 - seat].damage && "better",
        };
        return h("span", props, icon(`icon.${move ?? "hourglass"}`));
      });
      const figure = `${sheet?.foe ?? (sheet?.ghost ? "ghost" : kind)}.small`;
      const who =
        scene.seat === undefined
          ? [icon(figure, coloursOf(sheet?.colours)), h("bdi.unseen", {}, sheet?.name)]
          : h("b", {}, seat === scene.seat ? "You" : "Foe");
      const props = { "aria-hidden": true, "data-wild": isWild && seat === 1 };
      const next = phase === "battle" && h("span.next", props, "?");
      return h("div", {}, who, h("p", {}, cells, next));
    });
  return h("div.history", { role: "group", "aria-label": "The moves so far" }, rows);
}

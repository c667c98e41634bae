// The feint duel: a choice of gear, and then turns against the clock.

/** @import { Command, Entity, Event, Status } from "../../../types/arena/feint" */
/** @import { Child } from "../../base/dom.js" */
/** @import { Game, Hand, Scene as SceneOf } from "../../match/scene.js" */
import { h } from "../../base/dom.js";
import { count, spoken } from "../../base/words.js";
import { timer } from "../../match/parts.js";
import { choices, deck, duelists, played } from "./duel.js";
import { at, plate, sides } from "./figure.js";
import { browse, picked, picker } from "./picker.js";
import { paintYard, shownHealth, yardCamera, yardSounds } from "./yard.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */

const MOST_SPELL_POINTS = 20;

/** @param {Scene} scene */
const loadouts = ({ status }) => status.armory?.map((it) => it.loadout) ?? [];

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {Child} note
 */
function plainPlate(scene, seat, note) {
  const it = at(scene, seat);
  return plate(scene, seat, {
    health: it && [shownHealth(scene, it), it.max_health],
    mana: it?.kind === "wizard" ? [it.spell_points, MOST_SPELL_POINTS] : undefined,
    note,
  });
}

/**
 * @param {Scene} scene
 * @param {(scene: Scene, seat: number, note: Child) => Child} plateOf
 */
export function hud(scene, plateOf = plainPlate) {
  const { phase, turn, turn_limit, deadline, choices } = scene.status;
  const isOpen = phase === "choose" || phase === "battle";
  const done = h("small.done", { "aria-label": "has chosen", role: "img" }, "✓");
  const [left, right] = sides(scene).map((seat) =>
    plateOf(scene, seat, isOpen && choices[seat].length === 0 && done),
  );
  const progress = turn > 0 && h("small", {}, `Turn ${turn}/${turn_limit}`);
  return [left, h("div.middle", {}, isOpen && timer(scene, deadline), progress), right];
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function pickerOf(scene, hand) {
  const allowed = loadouts(scene);
  const current = picked(allowed);
  const facts = scene.status.armory.find((it) => it.loadout === current);
  if (!current || !facts) return;
  const { health, spell_points, damage, percent_taken, speed } = facts;
  const describe = () =>
    `Strike ${damage.strike}, Feint ${damage.feint}, Guard ${damage.guard}. Health ${health}, speed ${speed}. ` +
    (spell_points ? "Casts three spells." : `Armor stops ${100 - percent_taken}%.`);
  const isOpen = choices(scene).length > 0 && !hand.isWaiting;
  const ready = isOpen ? () => hand.send({ do: "choose", ...current }) : undefined;
  return picker(scene, { allowed, current, describe, ready });
}

/** @type {Game<Scene, Command>} */
export default {
  camera: (_, size) => yardCamera(size),
  paint(brush, scene) {
    const both = duelists(scene);
    if (scene.seat !== undefined) both[scene.seat].loadout ??= picked(loadouts(scene));
    paintYard(brush, scene, both);
  },
  hud,
  overlay: played,
  controls: (scene, hand) => (scene.status.phase === "choose" ? pickerOf : deck)(scene, hand),
  press: (key, scene) =>
    choices(scene).length > 0 && browse(key, scene, loadouts(scene), picked(loadouts(scene))),
  awaits: (scene) => choices(scene).length > 0,
  sounds: ({ kind }, scene) => (kind === "revealed" ? yardSounds(duelists(scene)) : []),
  sumUp({ characters: [character], score, details }) {
    if (!character) return "Did not fight";
    const turns = count(Number(details.turns), "turn");
    return `${spoken(character)}, ${score} health, won ${details.turns_won} of ${turns}`;
  },
};

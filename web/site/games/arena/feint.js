// The feint duel: a hand of cards, and what each would do against each of the foe's.

/** @import { Command, Entity, Event, Status } from "../../../types/feint" */
/** @import { Game, Hand, Scene as SceneOf } from "../../match/scene.js" */
/** @import { Duelist } from "./yard.js" */
import { h } from "../../base/dom.js";
import { count, spoken } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";
import { choice, timer } from "../../match/parts.js";
import { nameAt } from "../../match/scene.js";
import { plate, sides } from "./figure.js";
import { browse, picked, picker } from "./picker.js";
import { paintYard, shownHealth, yardCamera, yardSounds } from "./yard.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */
/** @typedef {Entity["moves"][number]} Move */

const MOST_SPELL_POINTS = 20;

/** @param {Scene} scene @param {number | undefined} seat */
const at = ({ entities }, seat) => entities.find((it) => it.seat === seat);
/** @param {Scene} scene */
const loadouts = ({ status }) => status.armory?.map((it) => it.loadout) ?? [];
/** @param {Scene} scene */
const choices = ({ status, seat }) => (seat === undefined ? [] : status.choices[seat]);
/** @param {string} move */
const nameOf = (move) => (move === "lightning_bolt" ? "Lightning" : spoken(move));

/**
 * @param {Scene} scene
 * @returns {Duelist[]}
 */
function duelists(scene) {
  const revealed = scene.events.findLast((event) => event.kind === "revealed");
  const turn = revealed && scene.status.history.at(-1);
  return [0, 1].map((seat) => {
    const entity = at(scene, seat);
    if (!entity)
      return { seat, loadout: seat === scene.seat ? picked(loadouts(scene)) : undefined };
    return {
      seat,
      loadout: { class: entity.kind, weapon: entity.weapon, armor: entity.armor },
      isDown: entity.health <= 0,
      age: revealed && scene.now - revealed.tick,
      move: turn?.[seat].move,
      lands: Boolean(turn?.[seat].damage),
      taken: turn?.[1 - seat].damage,
      healed: turn?.[seat].healed,
    };
  });
}

/** @param {Scene} scene */
function hud(scene) {
  const { phase, turn, turn_limit, deadline, choices } = scene.status;
  const isOpen = phase === "choose" || phase === "battle";
  const [left, right] = sides(scene).map((seat) => {
    const it = at(scene, seat);
    return plate(scene, seat, {
      health: it && [shownHealth(scene, it), it.max_health],
      mana: it?.kind === "wizard" ? [it.spell_points, MOST_SPELL_POINTS] : undefined,
      note:
        isOpen &&
        choices[seat].length === 0 &&
        h("small.done", { "aria-label": "has chosen", role: "img" }, "✓"),
    });
  });
  const progress = turn > 0 && h("small", {}, `Turn ${turn}/${turn_limit}`);
  return [left, h("div.middle", {}, isOpen && timer(scene, deadline), progress), right];
}

/** The last turn's moves, large while they are on show. @param {Scene} scene */
function overlay(scene) {
  const { history, phase } = scene.status;
  const last = history.at(-1);
  if (!last) return;
  const played = sides(scene).map((seat) => {
    const { move, damage } = last[seat];
    const words = [h("b", {}, move ? nameOf(move) : "No move"), damage > 0 && ` ${damage}`];
    const look = `seat-${seat} ${damage > last[1 - seat].damage ? "better" : ""}`;
    return h("span", { class: look }, icon(`icon.${move ?? "hourglass"}`), h("span", {}, words));
  });
  const props = { key: history.length, class: phase === "battle" && "past" };
  return h("p.played", props, played[0], h("small", {}, "vs"), played[1]);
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

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function controls(scene, hand) {
  if (scene.status.phase === "choose") return pickerOf(scene, hand);
  const [own, foe] = sides(scene).map((seat) => at(scene, seat));
  if (!own || !foe) return;
  const theirs = [...foe.moves.entries()].filter(([, move]) => move.cost <= foe.spell_points);
  /** What each of the foe's moves would come to, against one of the player's. @param {Move} move */
  const outcomes = (move) =>
    theirs.map(([place, other]) => ({
      other,
      dealt: move.damage[place],
      taken: other.damage[own.moves.indexOf(move)],
    }));
  const isOpen = choices(scene).length > 0 && !hand.isWaiting;
  const cards = own.moves.map((move, place) => {
    const command = choices(scene).find((it) => it.do === "play" && it.move === move.move);
    const all = outcomes(move);
    const beaten = all.find((it) => it.dealt > 0 && it.taken === 0)?.other.move;
    const most = Math.max(...move.damage);
    const told = all.map(
      (it) => `Against ${nameOf(it.other.move)}, deal ${it.dealt} and take ${it.taken}.`,
    );
    const use = move.heals
      ? `heals ${move.heals}`
      : beaten
        ? `beats ${spoken(beaten)}`
        : "powers up";
    return {
      name: nameOf(move.move),
      picture: `icon.${move.move}`,
      key: `${place + 1}`,
      detail: [
        most > 0 && h("strong", {}, " ", most),
        h("small", {}, " ", use),
        move.cost > 0 && h("small.cost", {}, " ", move.cost, h("span.unseen", {}, " spell points")),
      ],
      props: { "aria-description": told.join(" "), "data-stance": move.stance },
      play: isOpen && command ? () => hand.send(command) : undefined,
    };
  });
  const looked = isOpen && own.moves.find((move) => nameOf(move.move) === scene.memo.looked);
  if (!isOpen) scene.memo.looked = undefined;
  const threats = theirs.map(([, move], place) => {
    const { dealt = 0, taken = 0 } = looked ? outcomes(looked)[place] : {};
    const figures = looked
      ? [
          h("b", { class: dealt > taken && "won" }, dealt),
          " : ",
          h("b", { class: taken > dealt && "lost" }, taken),
        ]
      : h("b", {}, Math.max(...move.damage));
    return h(
      "li",
      {},
      icon(`icon.${move.move}`),
      h("span.unseen", {}, `${nameOf(move.move)} `),
      h("span", {}, figures),
    );
  });
  const foeName = nameAt(scene, foe.seat);
  const caption = looked
    ? `${nameOf(looked.move)} against each. You deal : you take`
    : "Their moves, and the most that each deals";
  const waiting = isOpen
    ? "Choose a move"
    : scene.status.phase === "battle"
      ? `Waiting for ${foeName}…`
      : `Turn ${scene.status.history.length} is played`;
  return h(
    "div.deck",
    {},
    h("div.threats", {}, h("small", {}, caption), h("ul", {}, threats)),
    choice(scene, cards, waiting),
  );
}

/** @type {Game<Scene, Command>} */
export default {
  camera: (_, size) => yardCamera(size),
  paint: (brush, scene) => paintYard(brush, scene, duelists(scene)),
  hud,
  overlay,
  controls,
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

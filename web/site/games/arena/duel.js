// What every feint duel shares: a hand of cards, and what each would do against each of the foe's.

/** @import { Entity, Status } from "../../../types/arena/feint" */
/** @import { Hand, Scene } from "../../match/scene.js" */
/** @import { Duelist } from "./yard.js" */
import { h } from "../../base/dom.js";
import { spoken } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";
import { choice } from "../../match/parts.js";
import { nameAt } from "../../match/scene.js";
import { at, sides } from "./figure.js";
import { duelistOf } from "./yard.js";

/** @typedef {Entity["moves"][number]} Move */
/** @typedef {{ do: string, move?: string }} Command */
/** @typedef {{ phase: string, choices: Command[][], history: Status["history"] }} Turns */
/** @typedef {Scene<Entity, Turns, { kind: string }>} Duel */

/** @type {Record<string, string>} */
const BEATS = { strike: "feint", feint: "guard", guard: "strike" };

/** @param {Duel} scene */
export const choices = ({ status, seat }) => (seat === undefined ? [] : status.choices[seat]);
/** @param {string | null} move */
export const nameOf = (move) =>
  move === "lightning_bolt" ? "Lightning" : spoken(move ?? "no move");

/**
 * @param {Duel} scene
 * @returns {Duelist[]}
 */
export function duelists(scene) {
  const revealed = scene.events.findLast((event) => event.kind === "revealed");
  const turn = revealed && scene.status.history.at(-1);
  return [0, 1].map((seat) => {
    const entity = at(scene, seat);
    if (!entity) return { seat };
    return {
      ...duelistOf(entity),
      seat,
      isDown: entity.health <= 0,
      age: turn && scene.now - revealed.tick,
      move: turn?.[seat].move,
      lands: Boolean(turn?.[seat].damage),
      taken: turn && turn[1 - seat].damage - (turn[seat].warded ?? 0),
      warded: turn?.[seat].warded,
      bled: turn?.[seat].bled,
      healed: turn?.[seat].healed,
    };
  });
}

/** The last turn's moves, large while they are on show. @param {Duel} scene */
export function played(scene) {
  const { history, phase } = scene.status;
  const last = history.at(-1);
  if (!last) return;
  const both = sides(scene).map((seat) => {
    const { move, damage } = last[seat];
    const words = [h("b", {}, nameOf(move)), damage > 0 && ` ${damage}`];
    const look = `seat-${seat} ${damage > last[1 - seat].damage ? "better" : ""}`;
    return h("span", { class: look }, icon(`icon.${move ?? "hourglass"}`), h("span", {}, words));
  });
  const props = { key: history.length, class: phase === "battle" && "past" };
  return h("p.played", props, both[0], h("small", {}, "vs"), both[1]);
}

/**
 * What each move that the foe can pay for would come to, against one of the player's.
 * @param {Entity} own
 * @param {Entity} foe
 * @param {Move} [move]
 */
function outcomes(own, foe, move) {
  const all = foe.moves.map((other, place) => ({
    other,
    dealt: move?.damage[place] ?? 0,
    taken: move ? other.damage[own.moves.indexOf(move)] : 0,
  }));
  return all.filter(({ other }) => other.cost <= foe.spell_points);
}

/**
 * The foe's moves.
 * @param {Entity} own
 * @param {Entity} foe
 * @param {Move} [looked] The player's move to weigh against each.
 */
export function threats(own, foe, looked) {
  const each = outcomes(own, foe, looked).map(({ other, dealt, taken }) => {
    const figures = looked
      ? [
          h("b", { class: dealt > taken && "won" }, dealt),
          " : ",
          h("b", { class: taken > dealt && "lost" }, taken),
        ]
      : h("b", {}, Math.max(...other.damage));
    const name = h("span.unseen", {}, `${nameOf(other.move)} `);
    return h("li", {}, icon(`icon.${other.move}`), name, h("span", {}, figures));
  });
  const caption = !looked
    ? "Their moves, and the most that each deals"
    : looked.effect
      ? `${nameOf(looked.move)}, with ${looked.effect}. You deal : you take`
      : `${nameOf(looked.move)} against each. You deal : you take`;
  return h("div.threats", {}, h("small", {}, caption), h("ul", {}, each));
}

/**
 * @param {Entity} own
 * @param {Entity} foe
 * @param {Move} move
 */
function faceOf(own, foe, move) {
  const all = outcomes(own, foe, move);
  // Thorns hurt whoever wins a turn, so damage alone does not tell which move beats which.
  const wins = all.filter(
    (it) => it.dealt > 0 && (it.taken === 0 || it.other.stance === BEATS[move.stance]),
  );
  const beaten = wins.map((it) => it.other.stance).find((it) => it !== move.stance);
  const most = Math.max(0, ...wins.map((it) => it.dealt));
  const power = own.sheet && Reflect.get(own.power, move.move);
  const told = all.map(
    (it) => `Against ${nameOf(it.other.move)}, deal ${it.dealt} and take ${it.taken}.`,
  );
  const plain = move.stance === "focus" ? "powers up" : `a ${spoken(move.stance)}`;
  const use = move.heals ? `heals ${move.heals}` : beaten ? `beats ${spoken(beaten)}` : plain;
  const held = power > 0 && h("sup", {}, h("span.unseen", {}, ", with power "), power);
  return {
    name: nameOf(move.move),
    picture: `icon.${move.move}`,
    detail: [
      most > 0 && h("strong", {}, " ", most, held),
      h("small", {}, " ", use),
      move.cost > 0 && h("small.cost", {}, " ", move.cost, h("span.unseen", {}, " spell points")),
    ],
    props: { "aria-description": told.join(" "), "data-stance": move.stance },
  };
}

/**
 * @param {Duel} scene
 * @param {Hand<any>} hand
 */
export function deck(scene, hand) {
  const [own, foe] = sides(scene).map((seat) => at(scene, seat));
  if (!own || !foe) return;
  const { memo, status } = scene;
  const isOpen = choices(scene).length > 0 && !hand.isWaiting;
  const cards = own.moves.map((move, place) => {
    const command = choices(scene).find((it) => it.move === move.move);
    const play = isOpen && command ? () => hand.send(command) : undefined;
    return { ...faceOf(own, foe, move), key: `${place + 1}`, play };
  });
  if (!isOpen) memo.looked = undefined;
  const looked = own.moves.find((move) => nameOf(move.move) === memo.looked);
  const foeName = nameAt(scene, foe.seat) || foe.sheet?.name;
  const waiting = isOpen
    ? "Choose a move"
    : status.phase === "battle"
      ? `Waiting for ${foeName}…`
      : status.history.length > 0
        ? `Turn ${status.history.length} is played`
        : "The duel begins";
  const props = { class: own.sheet && "slim" };
  return h("div.deck", props, threats(own, foe, looked), choice(scene, cards, waiting));
}

// The classic duel: each in turn attacks, casts a spell, or changes a piece of gear.

/** @import { Command, Entity, Event, Status } from "../../../types/arena/classic" */
/** @import { Game, Hand, Scene as SceneOf } from "../../match/scene.js" */
/** @import { Duelist } from "./yard.js" */
import { h } from "../../base/dom.js";
import { spoken } from "../../base/words.js";
import { call, choice, timer } from "../../match/parts.js";
import { nameAt } from "../../match/scene.js";
import { at, plate, sides } from "./figure.js";
import { loadoutsOf, picked, picker } from "./picker.js";
import { paintYard, shownHealth, yardCamera, yardSounds } from "./yard.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */

/** @type {Record<string, string>} */
const KEYS = {
  ...{ "class fighter": "f", "class wizard": "w" },
  ...{ "weapon dagger": "1", "weapon axe": "2", "weapon staff": "3", "weapon sword": "4" },
  ...{ "armor plate": "5", "armor chain": "6", "armor leather": "7" },
  ...{ "weapon none": "8", "armor none": "9" },
  ...{ fireball: "f", lightning_bolt: "l", heal: "h" },
};

/** @param {string} spell */
const moveOf = (spell) => spell.toLowerCase().replace(" ", "_");

/** A class, once chosen, is final. @param {Scene} scene */
function allowedFor(scene) {
  const own = at(scene, scene.seat);
  return loadoutsOf(scene.status.armory.classes.filter((it) => !own || it.class === own.kind));
}

/**
 * @param {Scene} scene
 * @returns {Duelist[]}
 */
function duelists(scene) {
  const deed = scene.events.findLast(({ kind }) => kind === "attacked" || kind === "cast");
  const events = deed ? scene.events.slice(scene.events.indexOf(deed)) : [];
  const sum = (/** @type {string} */ kind, /** @type {number} */ seat) =>
    events.find((it) => it.kind === kind && it.target === seat)?.amount ?? 0;
  const works = !events.some((it) => it.kind === "failed" && it.tick === deed?.tick);
  return [0, 1].map((seat) => {
    const entity = at(scene, seat);
    const worn = entity && { class: entity.kind, weapon: entity.weapon, armor: entity.armor };
    const isPicking = seat === scene.seat && scene.status.phase === "prepare" && !entity?.ready;
    return {
      seat,
      loadout: isPicking ? picked(allowedFor(scene)) : worn,
      isDown: entity && entity.health <= 0,
      age: deed && scene.now - deed.tick,
      move: deed?.seat === seat && works ? moveOf(deed.spell ?? "strike") : undefined,
      lands: deed?.seat === seat,
      taken: sum("damaged", seat),
      healed: sum("healed", seat),
    };
  });
}

/** @param {Scene} scene */
function hud(scene) {
  const { phase, deadline, turns_played } = scene.status;
  const [left, right] = sides(scene).map((seat) => {
    const it = at(scene, seat);
    return plate(scene, seat, {
      health: it && [shownHealth(scene, it), it.max_health],
      mana: it && [it.spell_points, it.max_spell_points],
      note:
        phase === "prepare" &&
        it?.ready &&
        h("small.done", { "aria-label": "is ready", role: "img" }, "✓"),
    });
  });
  const turn = phase === "battle" && h("small", {}, `Turn ${turns_played + 1}`);
  return [left, h("div.middle", {}, phase !== "over" && timer(scene, deadline), turn), right];
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function prepare(scene, hand) {
  const [own, allowed, { armory }] = [at(scene, scene.seat), allowedFor(scene), scene.status];
  const current = picked(allowed);
  if (!current) return;
  const facts = armory.classes.find((it) => it.class === current.class);
  const damage = armory.weapons.find((it) => it.weapon === current.weapon)?.damage;
  const more = facts?.spell_points
    ? `${facts.spell_points} spell points.`
    : "Armor is only for show here.";
  const ready = () => {
    /** @type {any} */
    const { weapon, armor } = current;
    if (!own) hand.send({ do: "choose", class: /** @type {any} */ (current.class) });
    if (weapon !== (own?.weapon ?? "none"))
      hand.send(weapon === "none" ? { do: "unwield" } : { do: "wield", weapon });
    if (armor !== (own?.armor ?? "none"))
      hand.send(armor === "none" ? { do: "take_off_armor" } : { do: "put_on_armor", armor });
    hand.send({ do: "ready" });
  };
  return picker(scene, {
    ...{ allowed, current, keys: KEYS },
    describe: () => `Health ${facts?.health}. A blow deals ${damage}. ${more}`,
    ready: own?.ready || hand.isWaiting ? undefined : ready,
  });
}

/**
 * All that the class can ever do, so that the cards keep their places while it is not their turn.
 * @param {Scene} scene
 * @param {Entity} own
 */
function deeds({ status: { armory }, memo }, own) {
  const damageOf = (/** @type {string} */ weapon) =>
    h("strong", {}, " ", armory.weapons.find((it) => it.weapon === weapon)?.damage);
  const attack = {
    name: "Attack",
    picture: "icon.strike",
    key: "a Space",
    command: { do: "attack" },
  };
  const spells = armory.spells
    .filter(() => own.max_spell_points > 0)
    .map((it) => {
      const isAtSelf = it.heals !== Boolean(memo.isTurned);
      return {
        ...{ name: it.spell, picture: `icon.${moveOf(it.spell)}`, key: KEYS[moveOf(it.spell)] },
        command: { do: "cast", spell: it.spell, target: isAtSelf ? own.seat : 1 - own.seat },
        detail: [
          h("strong", {}, " ", it.power),
          h("small", {}, isAtSelf ? " at yourself" : " at your foe"),
          h("small.cost", {}, " ", it.cost, h("span.unseen", {}, " spell points")),
        ],
      };
    });
  const { weapons = [], armors = [] } = armory.classes.find((it) => it.class === own.kind) ?? {};
  const gear = [
    ...weapons
      .filter((it) => it !== own.weapon)
      .map((weapon) => ({
        ...{
          name: weapon === "none" ? "No weapon" : spoken(weapon),
          key: KEYS[`weapon ${weapon}`],
        },
        picture: weapon === "none" ? "icon.none" : `weapon.${weapon}`,
        command: weapon === "none" ? { do: "unwield" } : { do: "wield", weapon },
        detail: damageOf(weapon),
      })),
    ...armors
      .filter((it) => it !== own.armor)
      .map((armor) => ({
        ...{ name: armor === "none" ? "No armor" : spoken(armor), key: KEYS[`armor ${armor}`] },
        picture: `icon.${armor}`,
        command: armor === "none" ? { do: "take_off_armor" } : { do: "put_on_armor", armor },
        detail: undefined,
      })),
  ];
  return { moves: [{ ...attack, detail: damageOf(own.weapon) }, ...spells], gear };
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 * @param {object} command
 */
function playing({ status, seat, memo }, hand, command) {
  const isSame = (/** @type {object} */ it) =>
    Object.entries(command).every(([field, value]) => Reflect.get(it, field) === value);
  const legal = status.turn === seat && !hand.isWaiting && status.legal.find(isSame);
  if (!legal) return;
  return () => {
    memo.showsGear = memo.isTurned = false;
    hand.send(legal);
  };
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function controls(scene, hand) {
  const [own, { memo, status }] = [at(scene, scene.seat), scene];
  if (status.phase === "prepare") return prepare(scene, hand);
  if (!own) return;
  const { moves, gear } = deeds(scene, own);
  const cards = (memo.showsGear ? gear : moves).map((it) => ({
    ...it,
    play: playing(scene, hand, it.command),
  }));
  /** @param {string} label @param {string} note @param {string} [key] */
  const toggle = (label, note, key) => {
    const onclick = () => Object.assign(memo, { [note]: !memo[note] });
    return h("button", { "aria-pressed": Boolean(memo[note]), "data-key": key, onclick }, label);
  };
  const waiting = status.turn === own.seat ? "Choose a move" : "Wait for your turn";
  return h(
    "div.deck",
    {},
    h(
      "div.row",
      {},
      toggle("Change gear", "showsGear"),
      moves.length > 1 && toggle("Other target", "isTurned", "t"),
    ),
    choice(scene, cards, waiting, memo.showsGear ? "Change to" : "Play"),
  );
}

/** @type {Game<Scene, Command>} */
export default {
  camera: (_, size) => yardCamera(size),
  paint: (brush, scene) => paintYard(brush, scene, duelists(scene)),
  hud,
  controls,
  overlay(scene) {
    const { turn } = scene.status;
    if (turn === null) return;
    return call(turn === scene.seat ? "Your turn" : `${nameAt(scene, turn)}'s turn`);
  },
  press(key, scene, hand) {
    const own = at(scene, scene.seat);
    const deed = own && deeds(scene, own).gear.find((it) => it.key === key);
    if (deed) playing(scene, hand, deed.command)?.();
    return Boolean(deed);
  },
  awaits: (scene) =>
    scene.status.phase === "prepare"
      ? !at(scene, scene.seat)?.ready
      : scene.status.turn === scene.seat,
  sounds: ({ kind }, scene) =>
    kind === "attacked" || kind === "cast" ? yardSounds(duelists(scene)) : [],
  sumUp: ({ characters: [character], details }) =>
    character
      ? `${spoken(character)}, ${details.health} health, dealt ${details.damage_dealt} damage`
      : "Chose no class",
};

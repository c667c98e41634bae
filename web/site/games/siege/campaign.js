// The siege: its display, the choice of hero, the hero's buttons, and the tray of troops.

/** @import { Command } from "../../../types/siege/campaign" */
/** @import { Sound } from "../../base/sound.js" */
/** @import { Game, Hand } from "../../match/scene.js" */
/** @import { Scene } from "./survey.js" */
import { h, signButton } from "../../base/dom.js";
import { seconds, spoken, TICK_RATE } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";
import { action, call, choice, meter, stars, timer } from "../../match/parts.js";
import { camera, paintBattle } from "./field.js";
import { featured, isBuilding, spawnPoints } from "./survey.js";
import { gapTo } from "./village.js";

/** @typedef {Scene["status"]["reserves"][number]} Reserve */

/** A short name, and the keys for the three spawn points. @type {Record<string, string[]>} */
const TROOPS = {
  barbarian: ["Barbarian", "zxc"],
  archer: ["Archer", "iop"],
  stealth_archer: ["Stealth archer", "tyu"],
  dragon: ["Dragon", "vbn"],
  balloon: ["Balloon", "jkl"],
  healer: ["Healer", "789"],
};
/** The two attacks, and what the hero is good for. @type {Record<string, string[]>} */
const HEROES = {
  king: ["Sword", "Axe", "Hits hard, from close by"],
  queen: ["Bow", "Eagle", "Outranges every defence"],
};
/** An ability may be asked for this much too soon, since it takes a while to reach the server. */
const EARLY_TICKS = 1;

/** @param {Scene} scene */
const onlyWatches = ({ seat, status }) => status.onlooker && seat === 0;
/** @param {Scene} scene */
const ownHero = (scene) => (onlyWatches(scene) ? undefined : featured(scene));
/** @param {Scene} scene @param {Reserve} reserve */
const leftOf = ({ seat }, { left, shares }) => shares?.[seat ?? 0] ?? left;

/** The kind that is chosen, or once that is spent the next that is not. @param {Scene} scene */
function inHand(scene) {
  const some = scene.status.reserves.filter((it) => leftOf(scene, it) > 0);
  return (
    some.find((it) => it.troop === scene.memo.troop) ?? (scene.memo.troop ? undefined : some[0])
  );
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 * @param {Reserve | undefined} reserve
 * @param {number} point
 */
function spawn(scene, hand, reserve, point) {
  if (!reserve || leftOf(scene, reserve) === 0 || scene.status.phase !== "battle") return;
  // A finger that is held down must not run on into the next kind.
  scene.memo.troop = reserve.troop;
  hand.send({ do: "spawn", troop: reserve.troop, point });
}

/** @param {Scene} scene */
function hud(scene) {
  const { village, level, levels, destroyed, deadline, phase } = scene.status;
  const hero = featured(scene);
  const shows = phase === "battle" || (phase === "choose" && deadline - scene.now < 60 * TICK_RATE);
  return [
    h(
      "div.plate",
      { class: `seat-${hero?.seat ?? 0}` },
      h("p", {}, h("bdi", {}, village), levels > 1 && h("small", {}, `${level}/${levels}`)),
      hero && meter("health", `Health of the ${hero.kind}`, hero.health, hero.max_health),
    ),
    h("div.middle", {}, shows && timer(scene, deadline)),
    h(
      "div.tally",
      {},
      stars(scene.status.stars[level - 1] ?? 0),
      h("b", {}, `${destroyed}% razed`),
    ),
  ];
}

/** @param {Scene} scene */
function overlay(scene) {
  const { phase, village } = scene.status;
  const star = scene.events.findLast((it) => it.kind === "star" && scene.now < it.tick + 30);
  const hasFallen = phase === "battle" && scene.seat !== undefined && !featured(scene);
  const onclick = () => Object.assign(scene.memo, { showsAll: !scene.memo.showsAll });
  const zoom = { class: "zoom", "aria-pressed": Boolean(scene.memo.showsAll), onclick };
  return [
    phase === "won" ? call(`${village} has fallen`) : star && call("A star!"),
    hasFallen && !star && call("Your hero has fallen. The army fights on."),
    phase === "battle" && signButton("zoom", "Whole village", zoom),
  ];
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function chooseHero(scene, hand) {
  const isOpen = !ownHero(scene) && !hand.isWaiting;
  const cards = scene.status.heroes.map(({ kind }, place) => ({
    ...{ name: spoken(kind), picture: `${kind}.stand`, key: `${place + 1}` },
    detail: h("small", {}, " ", HEROES[kind]?.[2]),
    play: isOpen ? () => hand.send({ do: "choose", hero: kind }) : undefined,
  }));
  const waiting = isOpen ? "Choose your hero" : "Waiting for your partner…";
  return h("div.deck.heroes", {}, choice(scene, cards, waiting, "Attack as the"));
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function tray(scene, hand) {
  const chosen = inHand(scene);
  const troops = scene.status.reserves.map((reserve) => {
    const [[name, keys] = [], left] = [TROOPS[reserve.troop], leftOf(scene, reserve)];
    const props = {
      ...{ "aria-label": `${name}, ${left} left`, title: name, "data-hint": keys },
      ...{ "aria-pressed": reserve === chosen, disabled: left === 0 },
      onclick: () => Object.assign(scene.memo, { troop: reserve.troop }),
    };
    return h("button.troop", props, icon(`${reserve.troop}.0`), h("b", {}, left));
  });
  const points = [1, 2, 3].map((point) => {
    const act = () => spawn(scene, hand, inHand(scene), point);
    return action({ label: `Flag ${point}`, isBarred: !chosen, repeats: true, act });
  });
  const name = h("small", {}, chosen ? `${TROOPS[chosen.troop]?.[0]} to` : "Pick a troop");
  return h(
    "div.tray",
    {},
    h("div.troops", { role: "group", "aria-label": "Troops" }, troops),
    h("div.points", {}, name, points),
  );
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function controls(scene, hand) {
  const [hero, { status, now }] = [ownHero(scene), scene];
  if (onlyWatches(scene)) return;
  if (status.phase === "choose") return chooseHero(scene, hand);
  scene.memo.hero = hero?.kind ?? scene.memo.hero ?? "king";
  const [attack, special] = HEROES[scene.memo.hero];
  const facts = status.heroes.find((it) => it.kind === scene.memo.hero);
  /**
   * @param {string} label
   * @param {Command} command
   * @param {number | null | undefined} readyAt
   * @param {number | undefined} cooldown
   */
  const ability = (label, command, readyAt, cooldown = 1) => {
    const wait = status.phase === "battle" && readyAt != null ? readyAt - now : Infinity;
    return {
      ...{ label, picture: `icon.${label.toLowerCase()}`, act: () => hand.use(command) },
      ...{ wait: wait / cooldown, isBarred: wait > EARLY_TICKS },
      note: wait > TICK_RATE && wait < Infinity && seconds(wait),
    };
  };
  const spells = status.spells.map(({ spell, ready_at, cooldown }) =>
    action({ ...ability(spoken(spell), { do: "cast", spell }, ready_at, cooldown), key: spell[0] }),
  );
  const blow = ability(attack, { do: "attack" }, hero?.attack_at, facts?.attack.cooldown);
  return [
    tray(scene, hand),
    h(
      "div.deck.actions",
      {},
      spells,
      action({
        ...ability(special, { do: "special" }, hero?.special_at, facts?.special.cooldown),
        key: "1",
      }),
      action({ ...blow, key: "Space", class: "main", repeats: true }),
    ),
  ];
}

/** @type {Game<Scene, Command>} */
export default {
  camera,
  paint: paintBattle,
  hud,
  overlay,
  controls,
  steers: (scene) => scene.status.phase !== "choose" && !onlyWatches(scene),
  walker(scene) {
    const hero = ownHero(scene);
    if (!hero?.facing || scene.status.phase !== "battle") return;
    const isBuilt = (/** @type {{ x: number, y: number }} */ cell) =>
      scene.entities.some((it) => isBuilding(it) && gapTo(it, cell) === 0);
    return {
      ...{ cell: hero, facing: hero.facing, stepTicks: hero.step_ticks ?? 1 },
      ground: (cell) => (scene.terrain[cell.y]?.[cell.x] && !isBuilt(cell) ? "open" : "barred"),
    };
  },
  press(key, scene, hand) {
    const reserve = scene.status.reserves.find(
      (it) => key.length === 1 && TROOPS[it.troop]?.[1].includes(key),
    );
    if (reserve) spawn(scene, hand, reserve, TROOPS[reserve.troop][1].indexOf(key) + 1);
    return Boolean(reserve);
  },
  tap(cell, scene, hand) {
    const place = spawnPoints(scene).findIndex(
      ({ x, y }) => Math.hypot(x - cell.x, y - cell.y) < 2,
    );
    if (place >= 0) spawn(scene, hand, inHand(scene), place + 1);
  },
  awaits: (scene) => scene.status.phase === "choose" && !ownHero(scene) && !onlyWatches(scene),
  sounds(event) {
    /** @type {Record<string, Sound>} */
    const sounds = {
      ...{ attack: "swing", special: "boom", loosed: "bolt", shot: "shot", explosion: "boom" },
      ...{ destroyed: "hit", star: "coin", won: "call", rage: "power", heal: "heal" },
    };
    const sound = sounds[event.kind === "cast" ? event.spell : event.kind];
    return sound ? [[sound]] : [];
  },
  sumUp({ score, details: { stars, levels, destroyed } }) {
    const last = Number(destroyed) < 100 ? `, ${destroyed}% razed` : "";
    return `${stars} of ${3 * Number(levels)} stars${last}, score ${score}`;
  },
};

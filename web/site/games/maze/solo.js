// The maze: its display, the card of the creature that is marked, and a gamer's game.

/** @import { Command } from "../../../types/maze/solo" */
/** @import { Sound } from "../../base/sound.js" */
/** @import { Game, Hand } from "../../match/scene.js" */
/** @import { Creature, Hero, Scene } from "./field.js" */
import { h, signButton } from "../../base/dom.js";
import { count, spoken } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";
import { call, countDown, timer } from "../../match/parts.js";
import { ahead, DIRECTIONS, isSameCell, nameAt } from "../../match/scene.js";
import { camera, creatures, featured, heroes, isMonster, paintMaze } from "./field.js";
import { findRoute } from "./route.js";

/** With a stalker this near, each step needs a tap of its own. */
const WARY_STEPS = 4;

/** @param {Scene} scene */
const monsterCount = (scene) =>
  creatures(scene).filter(isMonster).length + (scene.status.unseen_monsters ?? 0);
/** @param {Scene} scene @param {Hero} hero */
const monstersMet = (scene, { met }) =>
  creatures(scene).filter((it) => isMonster(it) && met.includes(it.id)).length;
/** @param {Scene} scene @param {Hero} hero */
const toMeet = (scene, { met }) => creatures(scene).filter((it) => !met.includes(it.id));
/** @param {Scene} scene @param {Hero} hero @param {Creature} creature */
const endsRun = (scene, hero, creature) =>
  isMonster(creature) &&
  !hero.met.includes(creature.id) &&
  monstersMet(scene, hero) + 1 === monsterCount(scene);

/**
 * The creature that the player has chosen, or else the nearest still to meet, with the way to it.
 * @param {Scene} scene
 */
function marked(scene) {
  const [hero, { memo }] = [featured(scene), scene];
  if (scene.seat === undefined || hero?.state !== "exploring") return;
  const key = [hero.steps, hero.met, memo.marked, scene.entities.length, scene.terrain].join();
  if (memo.found?.key !== key) {
    const all = toMeet(scene, hero).map((creature) => ({
      creature,
      route: findRoute(scene, hero, creature),
    }));
    all.sort((one, other) => one.route.length - other.route.length);
    memo.found = { key, best: all.find((it) => it.creature.id === memo.marked) ?? all[0] };
  }
  return /** @type {{ creature: Creature, route: ReturnType<typeof findRoute> } | undefined} */ (
    memo.found.best
  );
}

/** @param {Creature} creature */
function ability({ kind, ability: { coins, health, chance } }) {
  const what = [coins && `${coins} coins`, health && `${health} health`]
    .filter(Boolean)
    .join(" and ");
  const [verb, result] = isMonster({ kind }) ? ["Takes", "lose"] : ["Gives", "win"];
  return `${verb} ${what}${chance ? `, ${chance}% of the time` : ` if you ${result} its game`}.`;
}

/** What the run is worth, if it is finished. @param {Hero} hero */
const scoreOf = ({ state, score }) => (state === "dead" || state === "withdrawn" ? 0 : score);

/** @param {Scene} scene */
function hud(scene) {
  const hero = featured(scene);
  if (!hero) return;
  /** @param {string} picture @param {string} label @param {string | number} value */
  const figure = (picture, label, value) =>
    h(
      "p.figure",
      { title: label },
      icon(`icon.${picture}`),
      h("span.unseen", {}, label),
      h("b", {}, value),
    );
  const racers = heroes(scene).map((it) => {
    const state = { exploring: "", finished: " ✓", dead: " ✕", withdrawn: " left" }[it.state];
    const name = it.seat === scene.seat ? "You" : `${it.seat + 1} ${nameAt(scene, it.seat)}`;
    const progress = h(
      "b",
      {},
      `${monstersMet(scene, it)}/${monsterCount(scene)} · ${scoreOf(it)}${state}`,
    );
    return h("li", { class: `seat-${it.seat}` }, h("bdi", {}, name), progress);
  });
  return h(
    "div.figures",
    {},
    figure("heart", "Health", hero.health),
    figure("coin", "Coins", hero.coins),
    figure("skull", "Monsters met", `${monstersMet(scene, hero)}/${monsterCount(scene)}`),
    figure("trophy", "Score", scoreOf(hero)),
    racers.length > 1 && h("ul.racers", {}, racers),
  );
}

/** @param {Scene} scene */
function overlay(scene) {
  const { phase, deadline, starts_at } = scene.status;
  const throwing = scene.events.findLast((it) => it.hand && it.seat === (scene.seat ?? 0));
  if (throwing?.hand && throwing.against && scene.now < throwing.tick + 36) {
    const [own, other] = [throwing.hand, throwing.against].map((hand) =>
      h("span", {}, icon(`icon.${hand}`), h("b", {}, spoken(hand))),
    );
    const verdict = h("small", {}, throwing.kind === "tied" ? "Tied" : "vs");
    return h("p.played", { key: throwing.tick }, own, verdict, other);
  }
  if (phase === "last_call") return h("p.call", {}, "Last call: ", timer(scene, deadline));
  if (phase === "explore" && featured(scene)?.state === "dead") return call("Dead in the maze");
  return countDown(scene, starts_at, "Go!");
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function controls(scene, hand) {
  const [hero, target] = [featured(scene), marked(scene)];
  if (!hero) return;
  if (hero.playing) {
    const gamer = creatures(scene).find((it) => isSameCell(it, hero));
    const throws = /** @type {const} */ (["rock", "paper", "scissors"]).map((it, place) => {
      const onclick = () => hand.isWaiting || hand.send({ do: "throw", hand: it });
      return h("button", { "data-key": place + 1, onclick }, icon(`icon.${it}`), spoken(it));
    });
    const about = h(
      "p.about",
      { role: "status" },
      h("b", {}, "A gamer! "),
      gamer && ability(gamer),
    );
    return h("div.deck.meeting", { key: "gamer" }, about, h("div.options", {}, throws));
  }
  if (!target) {
    const words =
      hero.state === "exploring"
        ? "Explore, and listen. An ear shows the way to a monster."
        : "Your run is over.";
    return h("div.deck.meeting", { key: "none" }, h("p.about", {}, words));
  }
  const { creature, route } = target;
  const all = toMeet(scene, hero);
  const next = () =>
    Object.assign(scene.memo, { marked: all[(all.indexOf(creature) + 1) % all.length].id });
  const go = () => hand.walk(route.map((it) => it.way));
  const warning = endsRun(scene, hero, creature) && h("b", {}, " It ends your run.");
  return h(
    "div.deck.meeting",
    {},
    h(
      "p.about",
      {},
      icon(`${creature.kind}.0`),
      h("b", {}, spoken(creature.kind), ". "),
      ability(creature),
      warning,
    ),
    h(
      "div.row",
      {},
      // Each creature has a button of its own, so that a second tap cannot reach the next one's.
      h(
        "button.primary",
        { key: creature.id, onclick: go, "data-key": "Enter" },
        `Walk ${count(route.length, "step")}`,
      ),
      signButton("next", "Next creature", { onclick: next, "data-key": "n" }),
    ),
  );
}

/** @type {Game<Scene, Command>} */
export default {
  camera,
  paint: (brush, scene) => paintMaze(brush, scene, marked(scene)?.route ?? []),
  hud,
  overlay,
  controls,
  steers: () => true,
  walker(scene) {
    const hero = featured(scene);
    if (hero?.state !== "exploring" || hero.playing || scene.now < scene.status.starts_at) return;
    const halts = creatures(scene).filter((it) => !it.ability.chance || endsRun(scene, hero, it));
    return {
      cell: hero,
      stepTicks: scene.status.step_ticks,
      keepsTaps: true,
      isWary: hero.hears?.some((it) => it.source === "stalker" && it.steps <= WARY_STEPS),
      ground(cell) {
        const at = (/** @type {typeof cell} */ { x, y }) => scene.terrain[y]?.[x] ?? "#";
        if (at(cell) === "#") return "barred";
        const isDark = DIRECTIONS.some((way) => at(ahead(cell, way)) === "?");
        return isDark || halts.some((it) => isSameCell(it, cell)) ? "uncertain" : "open";
      },
    };
  },
  /** A tap on a creature only marks it, and one on the floor walks as far as any creature. */
  tap(cell, scene, hand) {
    const hero = featured(scene);
    if (!hero) return;
    const isNear = (/** @type {typeof cell} */ { x, y }) =>
      Math.abs(x - cell.x) + Math.abs(y - cell.y) <= 1;
    const isFloor = (/** @type {typeof cell} */ { x, y }) => scene.terrain[y]?.[x] === "-";
    const creature = toMeet(scene, hero).find((it) =>
      isFloor(cell) ? isSameCell(it, cell) : isNear(it),
    );
    if (creature) return void Object.assign(scene.memo, { marked: creature.id });
    const floor = [cell, ...DIRECTIONS.map((way) => ahead(cell, way))].find(isFloor);
    const route = floor ? findRoute(scene, hero, floor) : [];
    const stop = route.findIndex((step) => creatures(scene).some((it) => isSameCell(it, step)));
    if (stop >= 0)
      scene.memo.marked = creatures(scene).find((it) => isSameCell(it, route[stop]))?.id;
    hand.walk(route.slice(0, stop < 0 ? undefined : stop).map((it) => it.way));
  },
  awaits: (scene) => Boolean(featured(scene)?.playing),
  resultStands: (scene) => /finished|dead/.test(featured(scene)?.state ?? ""),
  sounds({ kind, seat, coins, health }, scene) {
    if (seat !== (scene.seat ?? 0)) return kind === "finished" ? [["call"]] : [];
    /** @type {[unknown, Sound][]} */
    const sounds = [
      [kind === "bitten", "growl"],
      [kind === "died", "fall"],
      [kind === "tied", "block"],
      [health < 0, "hit"],
      [health > 0, "heal"],
      [coins < 0, "loss"],
      [coins > 0, "coin"],
      [kind === "meeting_ended" && !coins && !health, "swing"],
    ];
    return sounds.filter(([applies]) => applies).map(([, sound]) => [sound]);
  },
  sumUp({ score, details: { state, coins, health, steps, monsters_met } }) {
    const result =
      { finished: `${score} points`, dead: "Died" }[`${state}`] ?? `Met ${monsters_met}`;
    return `${result}: ${coins} coins, ${health} health, ${count(Number(steps), "step")}`;
  },
};

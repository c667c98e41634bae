// The tactical duel: its picks, its display and its buttons.

/** @import { Command } from "../../../types/arena/tactical" */
/** @import { Sound } from "../../base/sound.js" */
/** @import { Game, Hand } from "../../match/scene.js" */
/** @import { Scene } from "./field.js" */
import { h } from "../../base/dom.js";
import { count, TICK_RATE } from "../../base/words.js";
import { action, call, countDown, timer } from "../../match/parts.js";
import { isSameCell, nameAt } from "../../match/scene.js";
import { camera, characters, paintField } from "./field.js";
import { plate, sides } from "./figure.js";
import { browse, loadoutsOf, picked, picker } from "./picker.js";

/** A charge may be asked for this much too soon, to make up for the line. It then waits. */
const EARLY_TICKS = 4;
/** A label, a picture and a key. @type {Record<string, string[]>} */
const SPELLS = {
  Fireball: ["Fireball", "icon.fireball", "1"],
  "Lightning Bolt": ["Lightning", "icon.lightning_bolt", "2"],
  Heal: ["Heal", "icon.heal", "h"],
};

/** @param {Scene} scene @param {number | undefined} seat */
const at = (scene, seat) => characters(scene).find((it) => it.seat === seat);
/** @param {Scene} scene */
const loadouts = ({ status }) => loadoutsOf(status.lesson ? [] : (status.armory?.classes ?? []));
/** @param {Scene} scene */
const pick = (scene) =>
  scene.seat === undefined
    ? undefined
    : picked(loadouts(scene), scene.status.sides[scene.seat].loadout);

/** @param {Scene} scene */
function hud(scene) {
  const { phase, round, deadline, fire, result, wins_needed, lesson } = scene.status;
  // The field is the same way round for both.
  const [left, right] = [0, 1].map((seat) => {
    const [it, { wins, max_spell_points }] = [at(scene, seat), scene.status.sides[seat]];
    const pips = "●".repeat(wins) + "○".repeat(Math.max(0, wins_needed - wins));
    return plate(scene, seat, {
      health: it && [it.health, it.max_health],
      mana: it && [it.spell_points ?? 0, max_spell_points],
      note:
        !lesson &&
        h("small.pips", { role: "img", "aria-label": `${count(wins, "round")} won` }, pips),
    });
  });
  const isDrill = lesson && lesson.drill !== "fight";
  const until = phase === "choose" ? deadline : !result && !isDrill && fire?.closes_at;
  const what = phase === "choose" || !until ? `Round ${round}` : "Fire in";
  return [
    left,
    h("div.middle", {}, !isDrill && h("small", {}, what), until ? timer(scene, until) : ""),
    right,
  ];
}

/** For each drill of the lesson: a title, the task, and why it matters. */
const DRILLS = {
  walk: ["Walk", "Walk up to your foe.", "Hold a direction to keep walking."],
  strike: [
    "Strike",
    "Stand next to your foe, and Attack.",
    "A blow aims itself, but takes a moment.",
  ],
  dodge: [
    "Dodge",
    "Stand near. When crosses mark your ground, step off.",
    "Every attack marks what it will strike.",
  ],
  answer: [
    "Answer",
    "Dodge the swing, step back in, and Attack.",
    "After a miss, your foe cannot get away.",
  ],
  charge: ["Charge", "Let your foe back away, then Charge.", "That is how you catch a Wizard."],
  fight: [
    "Spar",
    "Now either can fall. Dodge, then answer.",
    "Keep to the middle: fire will close in.",
  ],
};

/** @param {NonNullable<Scene["status"]["lesson"]>} lesson */
function coach({ drill, done, needed }) {
  const [title, task, reason] = DRILLS[drill];
  const number = Object.keys(DRILLS).indexOf(drill) + 1;
  const tally = needed > 1 && ` ${"●".repeat(done)}${"○".repeat(needed - done)}`;
  return h(
    "div.coach",
    { key: drill, role: "status" },
    h("b", {}, `${number} of 6: ${title}`, tally),
    h("p", {}, task, " ", h("span.faint", {}, reason)),
    drill === "walk" && h("p.for-keys", {}, "Use the arrows, or W, A, S and D."),
  );
}

/** @param {Scene} scene */
function overlay(scene) {
  const { phase, result, deadline, lesson, map } = scene.status;
  if (phase === "choose") return call(scene.seat === undefined ? "Both are picking, unseen" : map);
  if (result) {
    const { winner } = result;
    if (winner === null) return call("The round is drawn");
    return call(`${winner === scene.seat ? "You win" : `${nameAt(scene, winner)} wins`} the round`);
  }
  return [lesson && coach(lesson), countDown(scene, deadline, lesson ? "Go!" : "Fight!")];
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function pickerOf(scene, hand) {
  const [current, { armory, sides }] = [pick(scene), scene.status];
  if (!current || !armory) return;
  const kind = armory.classes.find((it) => it.class === current.class);
  const weapon = armory.weapons.find((it) => it.weapon === current.weapon);
  const armor = armory.armors.find((it) => it.armor === current.armor);
  const notes = {
    class: `Health ${kind?.health}. ${kind?.note}`,
    weapon: `Deals ${weapon?.damage} after ${(weapon?.wind_up_ticks ?? 0) / TICK_RATE} s. ${weapon?.note}`,
    armor: `Stops ${100 - (armor?.hit_percent ?? 0)}% of blows. ${armor?.note}`,
  };
  const choice = JSON.stringify(current);
  const isIn = sides[scene.seat ?? 0].picked && (scene.memo.sent ?? choice) === choice;
  const ready = () => {
    scene.memo.sent = choice;
    hand.send(/** @type {Command} */ ({ do: "choose", ...current }));
  };
  const label = isIn ? "Waiting for your foe…" : "Ready";
  return picker(scene, {
    allowed: loadouts(scene),
    current,
    describe: (part) => notes[part],
    ready,
    label,
  });
}

/**
 * @param {Scene} scene
 * @param {Hand<Command>} hand
 */
function controls(scene, hand) {
  const [own, { status, now }] = [at(scene, scene.seat), scene];
  if (!own) return pickerOf(scene, hand);
  const { charge_ticks, max_spell_points, loadout } = status.sides[own.seat];
  const wait = (own.charge_at ?? 0) - now;
  const spells = status.spells.filter((it) => max_spell_points > 0 && SPELLS[it.spell]);
  return h(
    "div.deck.actions",
    {},
    charge_ticks > 0 &&
      action({
        ...{ label: "Charge", picture: "icon.charge", key: "1" },
        ...{ wait: wait / charge_ticks, isBarred: wait > EARLY_TICKS },
        act: () => hand.use({ do: "charge" }),
      }),
    spells.map(({ spell, cost }) => {
      const [label, picture, key] = SPELLS[spell];
      const lack = 1 - (own.spell_points ?? 0) / cost;
      const act = () => hand.use({ do: "cast", spell });
      return action({ label, picture, key, note: cost, wait: lack, isBarred: lack > 0, act });
    }),
    action({
      ...{ label: "Attack", key: "Space", class: "main" },
      picture: loadout.weapon === "none" ? "icon.none" : `weapon.${loadout.weapon}`,
      act: () => hand.use({ do: "attack" }),
    }),
  );
}

/** @type {Game<Scene, Command>} */
export default {
  camera,
  paint: (brush, scene) => paintField(brush, scene, pick(scene)),
  hud,
  overlay,
  // Only a round that is under way takes a command.
  controls: (scene, hand) => controls(scene, scene.status.result ? { ...hand, use() {} } : hand),
  press: (key, scene) => browse(key, scene, loadouts(scene), pick(scene)),
  steers: ({ status }) => status.phase === "battle",
  walker(scene) {
    const [own, foe] = sides(scene).map((seat) => at(scene, seat));
    const { result, deadline } = scene.status;
    if (!own || result || scene.now < deadline) return;
    return {
      cell: own,
      stepTicks: scene.status.sides[own.seat].step_ticks,
      readyAt: own.ready_at,
      ground: (cell) =>
        scene.terrain[cell.y]?.[cell.x] === "." && !(foe && isSameCell(foe, cell))
          ? "open"
          : "barred",
    };
  },
  awaits: ({ status, seat = 0 }) => status.phase === "choose" && !status.sides[seat].picked,
  sounds(event) {
    /** @type {Record<string, Sound>} */
    const sounds = {
      ...{ hit: "hit", blocked: "block", dodged: "swing", burned: "fireball", healed: "heal" },
      ...{ round_ended: "fall", fireball: "boom", lightning_bolt: "bolt" },
    };
    const sound = sounds[("deed" in event && event.deed) || ""] ?? sounds[event.kind];
    return sound ? [[sound]] : [];
  },
  sumUp: ({ details: { rounds_won, damage_dealt, hits, attacks } }) =>
    `${count(Number(rounds_won), "round")}, ${damage_dealt} damage, ${hits} of ${attacks} hit`,
};

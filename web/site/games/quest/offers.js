// The cards of a choice outside a duel: the ways on, or boons, vows and wares.

/** @import { Command } from "../../../types/quest/solo" */
/** @import { Hand } from "../../match/scene.js" */
/** @import { Offer, Run } from "./run.js" */
import { h } from "../../base/dom.js";
import { count } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";
import { choice } from "../../match/parts.js";
import { STEERING } from "../../match/scene.js";
import { threats } from "../arena/duel.js";
import { at } from "../arena/figure.js";
import { boonList } from "../arena/sheet.js";
import { idOf, lookedAt } from "./run.js";

const KEYS = "1234567890-=";
/** With more ways than this, their cards have no room for titles on a phone. */
const MOST_TITLED = 6;

/** @param {Run} run */
function openOffers({ status: { offers, choices } }) {
  return offers.filter((offer) => choices[0].some((it) => idOf(it) === idOf(offer.command)));
}

/**
 * Picks an offer up, as a tap on its card does.
 * @param {Run} run
 * @param {Offer | undefined} offer
 */
export function pick({ memo }, offer) {
  if (offer) memo.picked = memo.looked = idOf(offer.command);
}

/**
 * The arrows go through the offers, so that a way can be seen before it is taken.
 * @param {string} key
 * @param {Run} run
 */
export function browse(key, run) {
  const open = openOffers(run);
  if (!STEERING[key] || open.length === 0) return false;
  const place = open.findIndex((it) => idOf(it.command) === run.memo.picked);
  const isBack = STEERING[key] === "up" || STEERING[key] === "left";
  pick(run, open.at(isBack ? Math.max(place, 0) - 1 : (place + 1) % open.length));
  return true;
}

/**
 * @param {Run} run
 * @param {Hand<Command>} hand
 * @param {(offer: Offer) => import("../../base/dom.js").Child} detailOf
 */
function cardsOf(run, hand, detailOf) {
  const open = hand.isWaiting ? [] : openOffers(run);
  return run.status.offers.map((offer, place) => ({
    id: idOf(offer.command),
    name: offer.title,
    picture: offer.picture,
    key: KEYS[place],
    detail: detailOf(offer),
    props: { class: offer.rare && "rare" },
    play: open.includes(offer) ? () => hand.send(offer.command) : undefined,
  }));
}

/** What a way leads to, and what it leaves of the light. @param {Run} run */
function aboutWay(run) {
  const [{ light, prompt }, offer] = [run.status, lookedAt(run)];
  if (!offer?.way) return [h("b", {}, prompt.title), h("span", {}, prompt.text)];
  const { path, toll, onward } = offer.way;
  const left = Math.max(0, light - path.length);
  return [
    h("span", {}, h("b", {}, offer.title), offer.note && ` (${offer.note})`, ": ", offer.text),
    h(
      "span",
      {},
      toll > 0 ? h("b.lost", {}, `The dark costs ${toll} health`) : `Leaves ${left} light`,
      onward > 0 && [
        ", ",
        h("span", { class: onward > left && "lost" }, `${count(onward, "step")} from the boss`),
      ],
    ),
  ];
}

/**
 * @param {Run} run
 * @param {Hand<Command>} hand
 */
export function wayDeck(run, hand) {
  // The cards stay while the hero walks, so that the map keeps its size.
  if (run.status.phase === "route") run.memo.ways = run.status.offers;
  const shown = { ...run, status: { ...run.status, offers: run.memo.ways ?? [] } };
  const cards = cardsOf(shown, hand, ({ way }) =>
    h(
      "small",
      { class: way?.toll && "lost" },
      " ",
      icon(way?.toll ? "icon.bleed" : "icon.light"),
      way?.path.length,
      h("span.unseen", {}, " steps"),
    ),
  );
  const isWalking = run.status.phase === "walk";
  return h(
    "div.deck.ways",
    { class: cards.length > MOST_TITLED && "many" },
    h("p.about", { role: "status" }, aboutWay(shown)),
    choice(run, cards, isWalking ? "Walking…" : "Choose a way", "Go:"),
  );
}

/**
 * @param {Run} run
 * @param {Hand<Command>} hand
 */
export function offerDeck(run, hand) {
  const cards = cardsOf(run, hand, ({ note, rare, price, text }) => [
    h("small.kind", {}, " ", [rare && "rare", note].filter(Boolean).join(", ")),
    h("small", {}, " ", text),
    price &&
      h(
        "span.price",
        { class: price > run.status.coins && "lost" },
        " ",
        icon("icon.coin"),
        price,
        h("span.unseen", {}, " coins"),
      ),
  ]);
  const [hero, ghost] = [at(run, 0), at(run, 1)];
  const boons = ghost?.sheet?.boons ?? [];
  return h(
    "div.deck.wares",
    {},
    hero && ghost && h("div.slim", {}, threats(hero, ghost)),
    boons.length > 0 && h("div.log", { tabindex: 0 }, boonList(boons)),
    choice(run, cards, "Choose one", "Choose:"),
  );
}

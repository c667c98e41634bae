// What follows a match: its result, what that has changed, and what to do next.

/** @import { Board as Ranking, Leaderboard } from "../../types/protocol" */
/** @import { Match } from "../match/fold.js" */
/** @import { Result } from "../session/state.js" */
import { h, redraw } from "../base/dom.js";
import { get, link, loadStyles } from "../base/site.js";
import { count, story } from "../base/words.js";
import { Board } from "../match/board.js";
import { Replay } from "../replay/replay.js";
import { fetched } from "../session/api.js";
import { send } from "../session/connection.js";
import { addressOf, replace } from "../session/navigation.js";
import { create, leaveScreen } from "../session/places.js";
import { modeOf, state } from "../session/state.js";
import { choicesOf } from "./choices.js";
import { dailyBoard, dailyPlace } from "./daily.js";
import { suggestion } from "./ladder.js";
import { button, copyText, linkButton } from "./parts.js";
import { person } from "./people.js";

await loadStyles("result");

/** @typedef {Result["last"]} Last */

/** After this, nothing of the last blow is still moving. */
const AT_REST_TICKS = 40;

/** @typedef {{ id: string, board: Board, match?: Match }} Ending */
/** @type {Ending | undefined} */
let ending;

/**
 * The last picture of a match that this page has not seen end. It has no `match` until that has come.
 * @param {Last} last
 */
export function endingOf({ match: id, game, mode, players }) {
  if (ending?.id === id) return ending;
  ending = undefined;
  const known = /** @type {Match} */ ({ id, game, mode, players });
  /** @type {Ending} */
  const found = {
    id,
    board: new Board({
      match: () => ending?.match ?? known,
      now: () => (found.match?.tick ?? 0) + AT_REST_TICKS,
    }),
  };
  get(`api/v1/replays/${id}/frames`)
    .then((it) => it.text())
    .then((text) => {
      found.match = { ...new Replay(text).match, seat: ownSeat(players) };
    })
    // A daily maze has none until its day is over.
    .then(redraw, () => {});
  ending = found;
  return found;
}

/** @param {Last["players"]} players */
const ownSeat = (players) => players.find((it) => it.id && it.id === state.player?.id)?.seat;

/** @param {Last} last */
const shown = (last) => state.live ?? endingOf(last);

/** @param {Last} last */
const people = ({ players }) => players.filter((it) => !it.bot).length;

/**
 * @param {Ranking} board
 * @param {Last} last
 */
function placeOn({ own, name, measure }, last) {
  if (!own) return;
  const { rank, value, replay, provisional } = own;
  if (measure === "score")
    return replay === last.match && `A new personal best! It ranks ${rank} on the board.`;
  if (measure === "stars") return `You have ${count(value, "star")} for ${name}, at rank ${rank}.`;
  if (people(last) < 2) return;
  if (measure === "rating")
    return `Your rating is ${value}${provisional ? ", provisional" : ""}, at rank ${rank}.`;
  return `You have ${count(value, "quick-match win")}, at rank ${rank}.`;
}

/** Where the player now stands. @param {Last} last */
function standing(last) {
  const { game, mode, day, tournament, policy, slot } = last;
  const { own, format, up_next = "" } = state.entered ?? {};
  if (tournament) {
    if (!own || own.playing) return;
    if (format === "knockout") return up_next;
    return `Tournament: ${count(own.points, "point")}, rank ${own.rank}. ${up_next}`;
  }
  if (day || slot || !policy?.counts) return;
  /** @type {{ data?: Leaderboard }} */
  const { data } = fetched(
    `leaderboards/${game}/${mode}?limit=1&player=${encodeURIComponent(state.player?.name ?? "")}`,
  );
  return data?.boards.map((board) => placeOn(board, last)).find(Boolean);
}

/** The score with this match in it, once two have been won. @param {Last} last */
function series({ players, series = [], policy, outcome, ...about }) {
  const wins = players.map(
    ({ seat }) =>
      (series[seat] ?? 0) + Number(Boolean(policy?.counts) && outcome.winners.includes(seat)),
  );
  if (!modeOf(about)?.versus || wins.reduce((sum, it) => sum + it) < 2) return;
  return `The series: ${players.map((it, seat) => `${it.name} ${wins[seat]}`).join(", ")}.`;
}

/**
 * After the lesson or a win alone: the next bot, or the next village.
 * @param {Last} last
 * @param {number} seat
 */
function next(last, seat) {
  const [about, { outcome, slot, players }] = [modeOf(last), last];
  if (!about || (slot !== "lesson" && (!outcome.winners.includes(seat) || people(last) > 1)))
    return;
  if (about.versus) return about.queue ? suggestion(about) : undefined;
  const level = Number(outcome.seats[seat].details.number) + 1;
  const [village, bot] = [about.levels[level - 1], players.find((it) => it.bot)?.bot];
  const options = { ...choicesOf(about).options, level };
  return (
    village && {
      label: `On to ${village.name}`,
      act: () => create({ game: last.game, mode: last.mode, options, bot }),
    }
  );
}

/**
 * @param {Result} result
 * @param {boolean} isFirst It is the button to press.
 */
function again({ last, offer }, isFirst) {
  const { match, game, mode, day, slot, policy, players, tournament } = last;
  const [about, { status, entities = [] } = {}] = [modeOf(last), shown(last).match];
  const defender = status?.defender;
  const props = {
    key: offer,
    class: isFirst && "primary",
    "data-key": "r",
    disabled: offer === "ours",
  };
  if (day || slot === "lesson") return;
  if (!policy?.can_rematch) {
    // The hall has forgotten the terms, or a raided village may have changed, so this is a new match.
    if (!about || !(policy || defender) || slot || tournament || people(last) > 1) return;
    const ghost = entities.map((it) => Object(it.sheet)).find((it) => it.ghost)?.owner;
    const options = { ...choicesOf(about).options, defender, ghost };
    const [seats, bot] = [players.length, players.find((it) => it.bot)?.bot];
    const label = defender ? "Try again" : "Play again";
    return button(label, () => create({ game, mode, options, seats, bot }), props);
  }
  const label =
    offer === "theirs"
      ? "Accept the rematch"
      : about?.versus && slot !== "take_over"
        ? "Rematch"
        : last.outcome.winners.includes(ownSeat(players) ?? -1)
          ? "Play again"
          : "Try again";
  return button(label, () => send({ type: "rematch", match }), props);
}

/** @param {Result} result */
export function resultCard(result) {
  const { last, news, offer } = result;
  const { match, players, outcome, why = [], day, slot, tournament } = last;
  const seat = state.live ? state.live.match.seat : ownSeat(players);
  const own = outcome.seats.find((it) => it.seat === seat)?.result ?? "none";
  const headline =
    slot === "lesson"
      ? "Well done"
      : { win: "Victory", loss: "Defeat", draw: "A draw", none: "Match over" }[own];
  const { game } = shown(last).board;
  const seats = outcome.seats.map((it) => {
    const [{ name, bot, program, deleted }, { rating }] = [players[it.seat], it];
    const change = rating && rating.after - rating.before;
    return h(
      "li",
      { class: `seat-${it.seat}` },
      bot || deleted ? h("b", {}, name) : person(name, program),
      h("span", {}, game?.sumUp(it)),
      rating &&
        h(
          "b",
          {},
          `${rating.after} (${Number(change) < 0 ? "−" : "+"}${Math.abs(Number(change))})`,
        ),
    );
  });
  const isSeated = seat !== undefined;
  const board = isSeated && day ? dailyBoard(day).data : undefined;
  const daily = board && dailyPlace(board);
  const onward = isSeated && offer !== "theirs" ? next(last, seat) : undefined;
  const { match: played, board: view } = shown(last);
  const counts = Boolean(last.policy?.counts);
  // An aborted match's outcome has no details to tell of.
  const hasEpilogue = played && outcome.reason !== "aborted";
  const epilogue = hasEpilogue && game?.epilogue?.(outcome.seats[0], view.scene(), counts);
  const told = [`${story(players, outcome)}.`, ...why].join(" ");
  const url = link(`replays/${match}`);
  const leave = () => (tournament && isSeated ? replace("enter", tournament) : leaveScreen());
  const lines = [isSeated && standing(last), daily?.words, series(last), news].filter(Boolean);
  return h(
    "section.result",
    { class: own },
    epilogue || [
      h("div", { role: "alert" }, h("h2", {}, headline), h("p", {}, told)),
      outcome.seats.some((it) => it.result !== "none") && h("ul", {}, seats),
    ],
    h(
      "div.news",
      { role: "status" },
      lines.map((it) => h("p", {}, it)),
    ),
    h(
      "div.row",
      {},
      onward && button(onward.label, onward.act, { class: "primary", "data-key": "x" }),
      isSeated && again(result, !onward),
      isSeated &&
        last.game === "quest" &&
        linkButton("Your champion", ["ghosts"], { "data-key": "g" }),
      daily?.share,
    ),
    h(
      "div.row",
      {},
      button(tournament ? "Standings" : "Leave", leave, {
        "data-key": offer ? undefined : "Enter",
      }),
      !day && h("a.button", { href: url, "data-key": "v" }, "Replay"),
      !day && button("Copy link", () => copyText(url, "link to the replay"), { "data-key": "c" }),
    ),
    isSeated &&
      !state.hasPassword &&
      !tournament &&
      people(last) > 1 &&
      h(
        "a.aside",
        { href: addressOf("account"), "data-key": "p" },
        "Set a password, to keep your name",
      ),
  );
}

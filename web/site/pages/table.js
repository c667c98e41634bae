// A table that waits for its players: an invitation, or a challenge that has been sent.

/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { spoken } from "../base/words.js";
import { send } from "../session/connection.js";
import { back } from "../session/navigation.js";
import { state, titleOf } from "../session/state.js";
import { BOTS } from "./ladder.js";
import { button, heading, pending, poster, sharing } from "./parts.js";
import { person, recordAgainst } from "./people.js";

/** @type {Page} */
export default {
  view() {
    const { table, player, isSettled } = state;
    if (!table)
      return isSettled
        ? [heading("That table has closed"), button("Go back", back, { class: "primary" })]
        : pending({});
    const { url, code, challenge, seats, players } = table;
    const chairs = Array.from({ length: seats }, (_, seat) => {
      const sitter = players.find((it) => it.seat === seat);
      const waiting = h("span.waiting", {}, `Waiting for ${challenge?.opponent ?? "a friend"}`);
      return h(
        "li",
        { class: `seat-${seat}` },
        sitter ? person(sitter.name, sitter.program) : waiting,
      );
    });
    const bots = BOTS.map((bot) => button(`${spoken(bot)} bot`, () => send({ type: "fill", bot })));
    const isLocal = url && /^(localhost|127\.|\[::1\])/.test(new URL(url).hostname);
    return h(
      "div.stack.narrow",
      {},
      heading(titleOf(table)),
      poster(table),
      h("ul.chairs", { "aria-live": "polite" }, chairs),
      challenge && h("p", {}, challenge.rated ? "It is rated. " : "", recordAgainst(challenge)),
      url && [
        sharing(url, `Play me: ${titleOf(table)}`),
        isLocal &&
          h(
            "p.note",
            {},
            "This link works only on this machine. Its host can give the hall a public address.",
          ),
        h(
          "p.faint",
          {},
          "Or tell them the code ",
          h("b", {}, code),
          ". The table waits while you are in another app.",
        ),
        players[0]?.id === player?.id && [h("h2", {}, "Or fill the seats"), h("div.row", {}, bots)],
      ],
    );
  },
};

// The choices for a new tournament.

/** @import { Page } from "./parts.js" */
import { h, submitting } from "../base/dom.js";
import { listen, send } from "../session/connection.js";
import { replace, route } from "../session/navigation.js";
import { state } from "../session/state.js";
import { field, heading, menu } from "./parts.js";

/** The hall has been asked, and has not answered yet. */
let isSent = false;

listen("tournament", ({ id, maker, own }) => {
  if (isSent && !own && maker === state.player?.name && route()[0] === "new-tournament")
    replace("enter", id);
});
listen("error", () => {
  isSent = false;
});

const onsubmit = submitting(({ name, kind, minutes, delay }) => {
  const [game, mode] = kind.split("/");
  send({
    type: "create_tournament",
    name,
    game,
    mode,
    minutes: Number(minutes),
    starts_in_minutes: Number(delay),
  });
  isSent = true;
});

/** @type {Page} */
export default {
  open: () => {
    isSent = false;
  },
  view() {
    const modes = state.modes.filter((it) => it.versus && it.queue);
    /** @type {[number, string][]} */
    const delays = [
      [0, "Now"],
      [2, "In 2 minutes"],
      [5, "In 5 minutes"],
      [10, "In 10 minutes"],
      [30, "In 30 minutes"],
      [60, "In an hour"],
      [180, "In 3 hours"],
      [1440, "In a day"],
    ];
    return h(
      "form.stack.narrow",
      { onsubmit },
      heading("New tournament"),
      field("Title", {
        name: "name",
        value: `${state.player?.name}'s cup`,
        required: true,
        maxlength: 40,
      }),
      menu(
        "Game",
        "kind",
        modes.map((it) => [`${it.game}/${it.mode}`, it.title]),
      ),
      h(
        "div.row",
        {},
        menu(
          "Length",
          "minutes",
          [5, 10, 15, 20, 30, 45, 60].map((it) => [it, `${it} minutes`]),
          15,
        ),
        menu("Start", "delay", delays, 2),
      ),
      h("button.primary.large", { disabled: isSent, "data-key": "Enter" }, "Create it"),
    );
  },
};

// Challenging a player by name.

/** @import { Page } from "./parts.js" */
import { h, submitting } from "../base/dom.js";
import { send } from "../session/connection.js";
import { state } from "../session/state.js";
import { choicesOf, setting } from "./choices.js";
import { field, focusForKeys, heading } from "./parts.js";

/** @type {Page} */
export default {
  view(name = "") {
    const modes = state.modes.filter((it) => it.seats.max > 1);
    const chosen = setting(
      "Game",
      "challenge",
      modes.map((it) => [it.mode, it.title]),
    );
    const about = modes.find((it) => it.mode === chosen.value) ?? modes[0];
    const stakes = setting("Stakes", "rated", [
      [false, "Friendly"],
      [true, "Rated"],
    ]);
    const choices = choicesOf(about);
    const onsubmit = submitting(({ to }) => {
      const { game, mode } = about;
      send({
        type: "challenge",
        to,
        game,
        mode,
        options: choices.options,
        rated: about.rated && stakes.value,
      });
    });
    const others = state.hall?.online.filter((it) => it !== state.player?.name) ?? [];
    return h(
      "form.stack.narrow",
      { onsubmit },
      heading("Challenge"),
      field("Opponent", {
        name: "to",
        value: name === state.player?.name ? "" : name,
        ref: name ? undefined : focusForKeys,
        required: true,
        list: "online",
        autocomplete: "off",
      }),
      h(
        "datalist",
        { id: "online" },
        others.map((value) => h("option", { value })),
      ),
      h("h2", {}, "Game"),
      chosen.view(),
      about.rated && stakes.view(),
      choices.view(),
      h("button.primary.large", { "data-key": "Enter" }, "Send the challenge"),
    );
  },
};

// Challenging a player by name.

/** @import { Page } from "./parts.js" */
import { h, submitting } from "../base/dom.js";
import { playerPage } from "../session/api.js";
import { listen, send } from "../session/connection.js";
import { state } from "../session/state.js";
import { choicesOf, choose, setting } from "./choices.js";
import { field, focusForKeys, heading, linkButton } from "./parts.js";

/** Who was last challenged, and whom the hall has not found. */
let [asked, missed] = ["", ""];
listen("error", ({ code }) => {
  if (code === "not_found") missed = asked;
});

/** @param {string} name */
function ghostOffer(name) {
  const { data } = playerPage(name);
  if (!data?.champion || data.champion.withheld || (data.online && name !== missed)) return;
  return [
    h(
      "p.note",
      { role: "status" },
      h("bdi", {}, data.name),
      " is away, but has left a ghost that fights as they do.",
    ),
    linkButton("Fight their ghost", ["ghost", data.name], { class: "primary" }),
  ];
}

/** @type {Page} */
export default {
  open(_, mode) {
    asked = missed = "";
    if (mode) choose("challenge", mode);
  },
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
      asked = to;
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
      (missed || name) && ghostOffer(missed || name),
      h("h2", {}, "Game"),
      chosen.view(),
      about.rated && stakes.view(),
      choices.view(),
      h("button.primary.large", { "data-key": "Enter" }, "Send the challenge"),
    );
  },
};

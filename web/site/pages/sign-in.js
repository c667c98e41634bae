// The first screen of a visitor with no name: the question, and the games that it leads to.

/** @import { Page } from "./parts.js" */
import { h, submitting } from "../base/dom.js";
import { names } from "../base/site.js";
import { connect } from "../session/connection.js";
import { route } from "../session/navigation.js";
import { modeOf, state } from "../session/state.js";
import { modeCards, questCard } from "./cards.js";
import { button, field, focus, focusForKeys, poster } from "./parts.js";

/** The further fields that the hall's refusals have called for. */
const asks = { password: false, entry: false };

/** The form stays while the hall is asked, in case it says no. */
let isSubmitted = false;

const submit = submitting(({ name, password, entry }) => {
  // Connecting again would drop the socket that is bringing a new name's only token.
  if (state.connection === "connecting") return;
  isSubmitted = true;
  const known = names.list().find((it) => it.name.toLowerCase() === name.trim().toLowerCase());
  if (known && !password) connect({ token: known.token });
  else connect({ name, password: password || undefined, entry: entry || undefined });
});

/** @type {Page & { isBusy(): boolean }} */
export default {
  isBusy: () => isSubmitted && state.connection !== "open",
  view() {
    const [{ code, message }, { title, notice }, [page, game, mode]] = [
      state.refusal,
      state.arrival,
      route(),
    ];
    asks.password ||= code === "name_taken" || code === "bad_password" || page === "moderate";
    asks.entry ||= code === "entry_required";
    const chosen = page === "mode" ? modeOf({ game, mode }) : undefined;
    const advice =
      code === "name_taken" ? " If it is yours, give its password. Or choose another." : "";
    const name = {
      name: "name",
      required: true,
      maxlength: 48,
      autocomplete: "username",
      spellcheck: "false",
    };
    const isBusy = state.connection !== "asking";
    const others = names
      .list()
      .map((it) =>
        button(["Go on as ", h("bdi", {}, it.name)], () => connect({ token: it.token })),
      );
    return [
      h(
        "section.hero",
        {},
        poster(chosen ?? "hall"),
        h(
          "h1",
          {},
          chosen?.title ?? (title === "Tiltyard" ? "A duel, a quest, a siege and a maze" : title),
        ),
        notice && h("p.note", {}, notice),
        h(
          "form.stack.narrow",
          { onsubmit: submit },
          field("Name", {
            ...name,
            placeholder: "What others will call you",
            ref: focusForKeys,
          }),
          asks.password &&
            field("Password", {
              name: "password",
              type: "password",
              autocomplete: "current-password",
            }),
          asks.entry &&
            field("Entry code", {
              name: "entry",
              autocomplete: "off",
              autocapitalize: "off",
              ref: focus,
            }),
          message && h("p.lost", { role: "alert" }, message + advice),
          h(
            "button.primary.large",
            { "aria-disabled": isBusy },
            isBusy ? "Coming in…" : page === "join" ? "Take your seat" : "Play",
          ),
          others,
          h("p.faint", {}, "No sign-up. This browser remembers your name."),
          !asks.password &&
            button("I have a password here", () => Object.assign(asks, { password: true }), {
              class: "quiet",
            }),
        ),
      ),
      ["hall", "mode"].includes(page) && [h("h2", {}, "The games"), questCard(), modeCards()],
    ];
  },
};

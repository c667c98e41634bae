// The player's own account: its password, sign-ins, alerts and mutes, and deleting it.

/** @import { Alerts, SignIn } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h, submitting } from "../base/dom.js";
import { soundButton } from "../base/sound.js";
import { askName, send } from "../session/connection.js";
import { replace } from "../session/navigation.js";
import { state } from "../session/state.js";
import { button, closeDialog, field, heading, showDialog } from "./parts.js";
import { mute, profileOf } from "./people.js";

/** @type {Record<string, string>} */
const WAYS = { client: "Terminal or program", browser: "Browser", ssh: "SSH", ssh_key: "SSH key" };

const setPassword = submitting(({ password }, form) => {
  send({ type: "set_password", password });
  form.reset();
});

/**
 * @param {keyof Alerts} alert
 * @param {string} label
 */
function toggle(alert, label) {
  const onchange = () => {
    state.alerts = { ...state.alerts, [alert]: !state.alerts[alert] };
    send({ type: "set_alerts", ...state.alerts });
  };
  return h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked: state.alerts[alert], onchange }),
    label,
  );
}

/** @param {SignIn} signIn */
function row({ id, way, used_at, address, current }) {
  const when = new Date(used_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const words = h(
    "span",
    {},
    h("b", {}, WAYS[way] ?? way),
    h("small.faint", {}, ` ${when} ${address ?? ""}`),
  );
  return h(
    "li",
    { key: id },
    words,
    current ? "This one" : button("End", () => send({ type: "end_sign_ins", id })),
  );
}

function askToDelete() {
  const onsubmit = submitting(({ name }) => {
    send({ type: "delete_account", name });
    closeDialog();
  });
  const words =
    "Your name, ratings, saves and village go for good. Matches with other players stay, without your name.";
  const input = field("Type your name, to confirm", {
    name: "name",
    required: true,
    autocomplete: "off",
  });
  showDialog("Delete your account?", () =>
    h(
      "form.stack",
      { onsubmit },
      h("p", {}, words),
      input,
      h("button.danger", {}, "Delete it for good"),
    ),
  );
}

function changeName() {
  askName();
  replace("hall");
}

/** @type {Page} */
export default {
  open: () => send({ type: "list_sign_ins" }),
  view() {
    const [{ hasPassword, signIns, muted }, name] = [state, state.player?.name ?? ""];
    const password = {
      name: "password",
      type: "password",
      required: true,
      minlength: 8,
      maxlength: 128,
    };
    const mutes = muted.map((it) =>
      h(
        "li",
        { key: it },
        h("bdi", {}, it),
        button("Unmute", () => mute(it, false)),
      ),
    );
    return h(
      "div.stack.narrow",
      {},
      heading(h("bdi", {}, name)),
      h(
        "div.row",
        {},
        h("a.button", { href: profileOf(name) }, "Your profile"),
        button("Use another name", changeName, { "data-key": "n" }),
      ),
      h("h2", {}, hasPassword ? "Change your password" : "Set a password"),
      h(
        "p.faint",
        {},
        "It takes your name to another device, and brings it back if this browser forgets you.",
      ),
      h(
        "form.stack",
        { onsubmit: setPassword },
        h("input", { name: "username", value: name, autocomplete: "username", hidden: true }),
        field("New password, of 8 characters or more", {
          ...password,
          autocomplete: "new-password",
        }),
        h("button", { class: !hasPassword && "primary" }, "Set it"),
      ),
      h("h2", {}, "Sound and alerts"),
      h("div.check", {}, soundButton(), "All sound in this browser"),
      toggle("bell", "Ring for a challenge, a match and your move"),
      toggle("title", "Show those in the window's title"),
      h("h2", {}, "Sign-ins"),
      h("ul.rows", {}, signIns.map(row)),
      signIns.length > 1 && button("End all the others", () => send({ type: "end_sign_ins" })),
      mutes.length > 0 && [h("h2", {}, "Muted"), h("ul.rows", {}, mutes)],
      h("h2", {}, "Leaving"),
      button("Delete your account", askToDelete, { "data-key": "x" }),
    );
  },
};

// The choices for a new tournament.

/** @import { Repeat, TournamentFormat } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h, redraw, submitting } from "../base/dom.js";
import { listen, send } from "../session/connection.js";
import { replace, route } from "../session/navigation.js";
import { state } from "../session/state.js";
import { field, heading, menu } from "./parts.js";
import { FORMATS } from "./tournament/formats.js";

const USUAL = { format: "arena", isByClock: false };
let chosen = USUAL;
/** The hall has been asked, and has not answered yet. */
let isSent = false;

listen("tournament", ({ id, maker, own }) => {
  if (
    isSent &&
    (!own || own.out) &&
    maker === state.player?.name &&
    route()[0] === "new-tournament"
  )
    replace("enter", id);
});
listen("error", () => {
  isSent = false;
});

const onsubmit = submitting((fields) => {
  const { name, kind, minutes, delay, starts_at, zone, repeat, roster, programs } = fields;
  const [game, mode] = kind.split("/");
  send({
    type: "create_tournament",
    name,
    game,
    mode,
    format: /** @type {TournamentFormat} */ (fields.format),
    minutes: minutes ? Number(minutes) : undefined,
    starts_in_minutes: starts_at ? 0 : Number(delay),
    starts_at,
    zone,
    repeat: /** @type {Repeat} */ (repeat) || undefined,
    roster: roster.split(/[\n\t,;]/).filter((it) => it.trim()),
    programs: Boolean(programs),
  });
  isSent = true;
});

/** @param {Event & { currentTarget: HTMLFormElement }} event */
function onchange({ currentTarget }) {
  const fields = new FormData(currentTarget);
  chosen = { format: `${fields.get("format")}`, isByClock: fields.get("delay") === "clock" };
  redraw();
}

function clockFields() {
  /** @type {[string, string][]} */
  const repeats = [
    ["", "Once"],
    ["daily", "Every day"],
    ["weekly", "Every week"],
  ];
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return h(
    "div.stack",
    {},
    field("Day and time", { name: "starts_at", type: "datetime-local", required: true }),
    h(
      "div.row",
      {},
      field("Time zone", { name: "zone", value: zone, required: true, autocapitalize: "none" }),
      state.player?.moderator && menu("Repeat", "repeat", repeats),
    ),
  );
}

const whoPlays = () =>
  h(
    "details",
    {},
    h("summary", {}, "Who may play"),
    h(
      "label.field",
      {},
      "Roster: a name on each line, the top seed first. Leave it empty for anyone.",
      h("textarea", { name: "roster", rows: 4, autocapitalize: "none", spellcheck: "false" }),
    ),
    h("label.check", {}, h("input", { type: "checkbox", name: "programs" }), "Programs too"),
  );

/** @type {Page} */
export default {
  open: () => {
    [isSent, chosen] = [false, USUAL];
  },
  view() {
    const modes = state.modes.filter((it) => it.versus && it.queue);
    /** @type {[number | string, string][]} */
    const delays = [
      [0, "Now"],
      [2, "In 2 minutes"],
      [5, "In 5 minutes"],
      [10, "In 10 minutes"],
      [30, "In 30 minutes"],
      [60, "In an hour"],
      [180, "In 3 hours"],
      [1440, "In a day"],
      ["clock", "At a set time"],
    ];
    return h(
      "form.stack.narrow",
      { onsubmit, onchange },
      heading("New tournament"),
      field("Title", {
        name: "name",
        value: `${state.player?.name}'s cup`,
        required: true,
        maxlength: 40,
      }),
      h(
        "div.row",
        {},
        menu(
          "Game",
          "kind",
          modes.map((it) => [`${it.game}/${it.mode}`, it.title]),
        ),
        menu(
          "Format",
          "format",
          Object.entries(FORMATS).map(([key, it]) => [key, `${it?.title}`]),
        ),
      ),
      h("p.faint", {}, FORMATS[chosen.format]?.rules),
      h(
        "div.row",
        {},
        menu("Start", "delay", delays, 2),
        chosen.format === "arena" &&
          menu(
            "Length",
            "minutes",
            [5, 10, 15, 20, 30, 45, 60].map((it) => [it, `${it} minutes`]),
            15,
          ),
      ),
      chosen.isByClock && clockFields(),
      whoPlays(),
      h("button.primary.large", { disabled: isSent, "data-key": "Enter" }, "Create it"),
    );
  },
};

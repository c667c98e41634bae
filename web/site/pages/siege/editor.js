// The village editor's page: its bar, its tools and its keys.

/** @import { Page } from "../parts.js" */
import { isTouchScreen, keyOf } from "../../base/device.js";
import { h, signButton } from "../../base/dom.js";
import { loadStyles } from "../../base/site.js";
import { icon, loadArt } from "../../draw/sprites.js";
import { ahead, middle, STEERING } from "../../match/scene.js";
import { back } from "../../session/navigation.js";
import { button, heading, pending } from "../parts.js";
import { draft, isSaved, openDraft, undo } from "./draft.js";
import { aim, pointing, sight, stage } from "./editor-map.js";
import { COMMANDS, showMenu } from "./editor-menu.js";
import { hand, isTaken, press, TOOLS, verb } from "./tools.js";

await Promise.all([loadArt("siege"), loadStyles("match"), loadStyles("editor")]);

/** @type {Page} */
export default {
  fills: true,
  open: openDraft,
  press(event) {
    const key = keyOf(event);
    COMMANDS.find((it) => it[2] === key)?.[1]();
    if (STEERING[key] && aim(ahead(hand.cell, STEERING[key]))) sight.middle = middle(hand.cell);
    if (STEERING[key] || COMMANDS.some((it) => it[2] === key)) event.preventDefault();
  },
  view() {
    const { blueprint, budget, fault, earlier } = draft;
    if (!blueprint) return [heading("Your village"), pending({})];
    const tools = Object.entries(TOOLS).map(([tool, [label, picture]], place) => {
      const choose = () => Object.assign(hand, { tool, anchor: undefined });
      const powder =
        tool === "wall" && blueprint.designs.find((it) => it.kind === tool)?.explodes[hand.level];
      return button([icon(powder ? "wall.powder" : picture), label], choose, {
        "aria-pressed": hand.tool === tool,
        "data-key": place + 1,
      });
    });
    const nextLevel = () => Object.assign(hand, { level: (hand.level % 5) + 1 });
    const advice = isTouchScreen.matches
      ? "Drag to look round. Tap a cell, then the gold button."
      : "Pick a tool, and click the map.";
    const cost = isTaken(blueprint) ? 0 : blueprint.cost(hand.tool, hand.level);
    const zoom = {
      class: "zoom",
      "aria-pressed": sight.showsAll,
      onclick: () => Object.assign(sight, { showsAll: !sight.showsAll }),
    };
    return h(
      "div.match.editor",
      {},
      h(
        "div.bar",
        {},
        signButton("back", "Back", { onclick: back, "data-key": "Escape q" }),
        h(
          "h1",
          { tabindex: -1 },
          h("bdi", {}, blueprint.plan.name),
          h("small", {}, isSaved() ? " Saved" : " Saving…"),
        ),
        signButton("undo", "Undo", {
          onclick: undo,
          disabled: earlier.length === 0,
          "data-key": "u",
        }),
        button("Test, publish…", showMenu),
      ),
      h(
        "div.board",
        {},
        h(
          "div.hud",
          {},
          h(
            "p",
            { role: "status" },
            h("b", {}, `Spent ${blueprint.spent} of ${budget}. `),
            h("span", { class: fault ? "lost" : "faint" }, fault || advice),
          ),
        ),
        h(
          "div.field",
          {},
          stage.view("The map of your village", pointing),
          isTouchScreen.matches && signButton("zoom", "Whole village", zoom),
        ),
        h(
          "div.deck",
          {},
          h(
            "div.options.tools",
            { role: "group", "aria-label": "Tools" },
            tools,
            button(["Level ", h("b", {}, `${hand.level} of 5`)], nextLevel, { "data-key": "l" }),
          ),
          button(
            [verb(blueprint), cost > 0 && ` · ${cost}${hand.tool === "wall" ? " each" : ""}`],
            press,
            {
              class: "primary",
              "data-key": "Space",
            },
          ),
        ),
      ),
    );
  },
};

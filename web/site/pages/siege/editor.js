// The village editor. A mouse builds where it clicks. A finger drags the map, and taps a cell for the
// button to act on, since a cell is smaller than it is.

/** @import { Point } from "../../draw/brush.js" */
/** @import { Page } from "../parts.js" */
import { isTap, isTouchScreen, keyOf } from "../../base/device.js";
import { h, redraw, signButton, submitting } from "../../base/dom.js";
import { CELL, COLOURS, fit, lookAt } from "../../draw/brush.js";
import { icon, loadArt } from "../../draw/sprites.js";
import { Stage } from "../../draw/stage.js";
import { paintPlan, sizeOf } from "../../games/siege/village.js";
import { ahead, isSameCell, middle, STEERING } from "../../match/scene.js";
import { listen, send } from "../../session/connection.js";
import { back } from "../../session/navigation.js";
import { create } from "../../session/places.js";
import { modeOf } from "../../session/state.js";
import { choicesOf } from "../choices.js";
import {
  button,
  closeDialog,
  copyText,
  field,
  heading,
  pending,
  sharing,
  showDialog,
} from "../parts.js";
import { draft, edit, isSaved, openDraft, replaceDraft, undo } from "./draft.js";
import { hand, isTaken, press, preview, TOOLS, verb } from "./tools.js";

const SIEGE = { game: "siege", mode: "campaign" };
/** A touch screen shows the map no smaller than this, unless it is asked for the whole. */
const NEAR = 1.6;
const MARGIN = 12;
/** A new draft's name. */
const UNNAMED = "My village";
/** A finger that moves less than this, in the page's pixels, has tapped. */
const SLIP = 8;

await loadArt(SIEGE.game);

const sight = { middle: middle({ x: 18, y: 9 }), scale: 1, showsAll: false, dragged: 0 };
/** @type {{ key: string, of?: object } & Partial<ReturnType<typeof preview>>} */
let previewed = { key: "" };

const stage = new Stage(() => {
  const { blueprint } = draft;
  const key = JSON.stringify(hand);
  if (blueprint && (previewed.key !== key || previewed.of !== blueprint))
    previewed = { key, of: blueprint, ...preview(blueprint) };
  const { shown, lit = [] } = previewed;
  const world = shown ? sizeOf(shown.plan) : { width: 1, height: 1 };
  return {
    camera(size) {
      const whole = fit(world, size, MARGIN);
      const camera = lookAt(
        sight.middle,
        sight.showsAll || !isTouchScreen.matches ? whole : Math.max(whole, NEAR),
        world,
        size,
        MARGIN,
      );
      Object.assign(sight, { middle: camera, scale: camera.scale });
      return camera;
    },
    paint(brush) {
      if (shown) paintPlan(brush, shown.plan, shown.designs);
      for (let x = 0; x <= world.width; x += CELL) brush.box("#0002", x, 0, 0.5, world.height);
      for (let y = 0; y <= world.height; y += CELL) brush.box("#0002", 0, y, world.width, 0.5);
      for (const { x, y } of lit) brush.box("#fff5", x * CELL, y * CELL, CELL, CELL);
      Object.assign(brush.pen, { strokeStyle: COLOURS.gold, lineWidth: 1.5 });
      brush.pen.strokeRect(hand.cell.x * CELL, hand.cell.y * CELL, CELL, CELL);
    },
    isLively: true,
    cuts: sight.dragged > SLIP,
  };
});

/** @param {Point} cell */
function aim(cell) {
  if (!draft.blueprint?.contains(cell)) return false;
  hand.cell = cell;
  return true;
}

/** @param {MouseEvent} event */
function cellOf(event) {
  const { x, y } = stage.pointOf(event);
  return { x: Math.floor(x / CELL), y: Math.floor(y / CELL) };
}

/** Where the pointer last was, while it is down. */
let last = { x: 0, y: 0 };

const pointing = {
  /** @param {PointerEvent} event */
  onpointerdown({ clientX: x, clientY: y }) {
    [last, sight.dragged] = [{ x, y }, 0];
  },
  /** @param {PointerEvent} event */
  onpointermove(event) {
    if (event.buttons === 0) return void aim(cellOf(event));
    const [dx, dy] = [event.clientX - last.x, event.clientY - last.y];
    last = { x: event.clientX, y: event.clientY };
    sight.dragged += Math.hypot(dx, dy);
    sight.middle = { x: sight.middle.x - dx / sight.scale, y: sight.middle.y - dy / sight.scale };
  },
  /** A second tap on the same cell is a press too, since any edit can be undone. @param {MouseEvent} event */
  onclick(event) {
    const [cell, wasOn, isDrag] = [cellOf(event), hand.cell, sight.dragged > SLIP];
    sight.dragged = 0;
    if (!isDrag && aim(cell) && (!isTap(event) || isSameCell(cell, wasOn))) press();
  },
};

/** @param {"hard"} [bot] With one, the player only watches. */
function test(bot) {
  const mode = modeOf(SIEGE);
  const options = {
    ...(mode && choicesOf(mode).options),
    village: draft.text,
    onlooker: Boolean(bot),
  };
  create({ ...SIEGE, options, bot });
}

/** @param {() => void} [then] */
function rename(then) {
  const onsubmit = submitting(({ title }) => {
    edit(({ plan }) => {
      // In a village's text, that would begin a comment.
      plan.name = title.replaceAll(/(^|\s)#(?=\s|$)/g, " ").trim() || plan.name;
    });
    closeDialog();
    then?.();
  });
  const input = {
    name: "title",
    value: draft.blueprint?.plan.name,
    required: true,
    maxlength: 24,
    autofocus: true,
  };
  showDialog("Name your village", () =>
    h("form.stack", { onsubmit }, field("Its name", input), h("button.primary", {}, "Name it")),
  );
}

/** @param {string} pasted */
function bringIn(pasted = "") {
  const onsubmit = submitting(({ village }) => {
    replaceDraft(village);
    closeDialog();
  });
  const text = h(
    "textarea",
    { name: "village", required: true, maxlength: 12288, rows: 6, spellcheck: "false" },
    pasted,
  );
  showDialog("Replace your draft?", () =>
    h(
      "form.stack",
      { onsubmit },
      h("p", {}, "The hall keeps one draft. To keep this one's text, copy it first."),
      h("label.field", {}, "A village's text", text),
      h("button.danger", {}, "Replace it"),
    ),
  );
}

function publish() {
  const offer = () => send({ type: "publish_village", village: draft.text });
  if (draft.blueprint?.plan.name === UNNAMED && !draft.fault) rename(offer);
  else offer();
}

/** What the menu offers, each with its key. @type {[string, () => void, string][]} */
const COMMANDS = [
  ["Publish it", publish, "p"],
  ["Attack it yourself", () => test(), "t"],
  ["Watch the hard bot try", () => test("hard"), "b"],
  ["Name it", () => rename(), "n"],
  ["Copy its text", () => copyText(draft.text, "village's text"), "c"],
  ["Paste another's text", () => bringIn(), "v"],
];

function showMenu() {
  const buttons = COMMANDS.map(([label, act, key]) => {
    const onclick = () => {
      closeDialog();
      act();
    };
    return button(label, onclick, { "data-key": key, class: key === "p" && "primary" });
  });
  showDialog("Your village", () => h("div.stack", {}, buttons));
}

listen("village_published", ({ url }) =>
  showDialog("Published", () =>
    h(
      "div.stack",
      {},
      h("p", {}, "Anyone can raid it now."),
      sharing(url, "Can you take my village?"),
    ),
  ),
);
addEventListener("paste", ({ target, clipboardData }) => {
  if (!document.querySelector(".editor") || (target instanceof Element && target.closest("dialog")))
    return;
  bringIn(clipboardData?.getData("text/plain"));
  redraw();
});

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

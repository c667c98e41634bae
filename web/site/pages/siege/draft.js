// The player's draft village, which the server keeps. Each edit is sent until it is known to be there.

import { stored } from "../../base/site.js";
import { Blueprint, commentsIn } from "../../games/siege/blueprint.js";
import { listen, send } from "../../session/connection.js";
import { state, tell } from "../../session/state.js";

const BETWEEN_SAVES_MS = 500;
const RETRY_MS = 3000;
const UNDOS = 50;

/** An edit that the hall has not confirmed, which outlasts a reload. */
const unsaved = stored("sessionStorage", "draft", { owner: "", village: "" });

export const draft = {
  /** @type {Blueprint | undefined} */
  blueprint: undefined,
  text: "",
  budget: 0,
  /** Why the text that was last saved cannot be published. */
  fault: "",
  /** @type {{ blueprint: Blueprint, text: string }[]} */
  earlier: [],
};
let owner = "";
/** Text from outside that the server is reading. */
let incoming = "";
let timer = 0;
let nextSave = 0;

export const isSaved = () => unsaved.get().owner !== state.player?.id;

/** Asks for the draft, or first saves what the hall has missed. */
export function openDraft() {
  if (owner !== state.player?.id)
    Object.assign(draft, { blueprint: undefined, text: "", earlier: [] });
  owner = state.player?.id ?? "";
  if (isSaved()) return send({ type: "open_draft" });
  draft.text = unsaved.get().village;
  save();
}

function save() {
  clearTimeout(timer);
  if (isSaved()) return;
  nextSave = performance.now() + BETWEEN_SAVES_MS;
  timer = window.setTimeout(save, RETRY_MS);
  send({ type: "save_draft", village: unsaved.get().village });
}

/** @param {{ blueprint: Blueprint, text: string }} version */
function show(version) {
  Object.assign(draft, version);
  unsaved.set({ owner, village: draft.text });
  clearTimeout(timer);
  timer = window.setTimeout(save, nextSave - performance.now());
}

/** @param {{ blueprint: Blueprint, text: string }} version */
function advance(version) {
  const { blueprint, text, earlier } = draft;
  if (blueprint) draft.earlier = [...earlier, { blueprint, text }].slice(-UNDOS);
  show(version);
}

/**
 * Gives why the change was not made, or else nothing.
 * @param {(blueprint: Blueprint) => string | void} change
 */
export function edit(change) {
  if (!draft.blueprint) return;
  const blueprint = new Blueprint(draft.blueprint.plan, draft.blueprint.designs);
  const refusal = change(blueprint);
  const text = blueprint.text();
  if (!refusal && text !== draft.blueprint.text())
    advance({ blueprint, text: commentsIn(draft.text) + text });
  return refusal;
}

export function undo() {
  const version = draft.earlier.pop();
  if (version) show(version);
}

/** The text takes the draft's place if the server can read it. @param {string} village */
export function replaceDraft(village) {
  incoming = village;
  send({ type: "save_draft", village });
}

listen("draft", ({ village, plan, designs, budget, fault }) => {
  const blueprint = new Blueprint(plan, designs);
  if (village === incoming) {
    incoming = "";
    advance({ blueprint, text: village });
    tell("That is now your draft. Undo brings back the one before.");
  }
  if (village !== draft.text && !isSaved()) return;
  Object.assign(draft, { blueprint, text: village, budget, fault: fault ?? "" });
  unsaved.set({ owner: "", village: "" });
});

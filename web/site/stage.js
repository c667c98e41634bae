// A live match or a replay, as one part of a page.

import { Grid } from "./grid.js";
import { names } from "./names.js";
import { element } from "./notices.js";
import { Socket } from "./socket.js";
import { Transport } from "./transport.js";

const { root: path = "", version = "" } = document.body.dataset;
const root = new URL(path, location.href);
const room = element("room");
const grid = new Grid(element("screen"));
let size = grid.fit(room.getBoundingClientRect());

const socket = new Socket(root, {
  introduce() {
    transport?.restart();
    const place = room.dataset.place ?? "";
    return {
      version,
      // A private hall shows nothing without one.
      identities: names(root).list(),
      place,
      framed: true,
      home: root.href,
      offset_minutes: 0,
      ...size,
    };
  },
  receive(message) {
    if (message.type === "closed") excuse(message.text);
    if (message.type !== "screen") return;
    grid.update(message);
    excuse("");
    if (message.frontage?.playhead) transport?.show(message.frontage.playhead);
  },
  lost: () => excuse("Cannot reach the hall. Trying again…"),
});
const transport = element("transport") ? new Transport((message) => socket.send(message)) : null;

/** @param {string} text */
function excuse(text) {
  if (element("excuse").textContent !== text) element("excuse").textContent = text;
}

/** A tab that nobody looks at gives its screen back to the server. */
function followVisibility() {
  if (document.hidden || !room.dataset.place) socket.close();
  else socket.open();
}

/**
 * Goes on to another place. With none, a match that has ended stays in sight.
 * @param {string} place
 * @param {string} emptiness
 */
export function stage(place, emptiness) {
  if (!place && !room.dataset.place) excuse(emptiness);
  if (!place || place === room.dataset.place) return;
  room.dataset.place = place;
  followVisibility();
}

new ResizeObserver(() => {
  size = grid.fit(room.getBoundingClientRect());
  socket.send({ type: "size", ...size });
}).observe(room);
document.addEventListener("visibilitychange", followVisibility);
followVisibility();

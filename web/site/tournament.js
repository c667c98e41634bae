// Keeps a tournament's page up to date, and its leading match playing.

import { openWindow } from "./match/window.js";

const EVERY_MS = 2000;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const wide = () => document.querySelector("#standings .wide");
const show = openWindow(element("live"), "The leading match will play here.");

function follow() {
  const { leading = "", ended } = element("standings").dataset;
  show(leading);
  if (ended === undefined) setTimeout(refresh, EVERY_MS);
  else element("live").remove();
}

async function refresh() {
  try {
    const html = document.hidden ? "" : await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const scrolled = wide()?.scrollLeft;
    for (const part of fresh.querySelectorAll("#heading, #standings"))
      if (!element(part.id).isEqualNode(part)) element(part.id).replaceWith(part);
    if (wide()?.scrollLeft !== scrolled) wide()?.scrollTo({ left: scrolled });
  } catch {
    // The server may be restarting.
  }
  follow();
}

follow();

// Keeps a tournament's page up to date, and its leading match playing.

import { element } from "./notices.js";
import { stage } from "./stage.js";

const EVERY_MS = 2000;

function follow() {
  const { leading = "", ended } = element("standings").dataset;
  stage(leading, "The leading match will play here.");
  if (ended === undefined) setTimeout(refresh, EVERY_MS);
  else element("leading").remove();
}

async function refresh() {
  try {
    const html = document.hidden ? "" : await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const part of fresh.querySelectorAll("#heading, #standings"))
      if (!element(part.id).isEqualNode(part)) element(part.id).replaceWith(part);
  } catch {
    // The server may be restarting.
  }
  follow();
}

follow();

// The home page's featured match.

import { openWindow } from "./match/window.js";

const element = /** @type {HTMLElement} */ (document.getElementById("live"));
openWindow(element, "Loading…")(element.dataset.match ?? "");

// A player's page, which the server writes alike for all, as its owner should see it.

import { names } from "./base/site.js";

if (names.list()[0]?.id === document.querySelector("h1")?.dataset.player) {
  document.getElementById("challenge")?.remove();
  document.getElementById("whose")?.replaceChildren("your champion");
}

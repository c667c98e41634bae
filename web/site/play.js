// The web client. `docs/architecture.md` says how its folders fit together.

import { mount } from "./base/dom.js";
import { load, shell } from "./pages/shell.js";
import { connect, connectAsUsual, holdMessagesUntil } from "./session/connection.js";
import { isAtLink, onNavigation, replace, route } from "./session/navigation.js";
import { state } from "./session/state.js";

// A name can be asked for, and the socket opened, while all that a match needs is still on its way.
holdMessagesUntil(import("./session/messages.js"));
const isFromLink = isAtLink();
if (state.arrival.isDead) replace("hall");
// What the link was for, or what was wrong with it, is said only on the first screen.
onNavigation(() => {
  const title = isFromLink ? "Tiltyard" : state.arrival.title;
  state.arrival = { title, notice: "", isDead: false };
});
const [page] = route();
// Watching needs no name, and must not take the player's own from a match in another tab.
if (page === "watch") connect({});
else connectAsUsual();
if (isAtLink()) load("match");
mount(/** @type {HTMLElement} */ (document.getElementById("app")), shell);

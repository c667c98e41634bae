// The web client. `docs/architecture.md` says how its folders fit together.

import { mount } from "./base/dom.js";
import { load, shell } from "./pages/shell.js";
import { connect, connectAsUsual } from "./session/connection.js";
import "./session/messages.js";
import { onNavigation, replace, route } from "./session/navigation.js";
import { state } from "./session/state.js";

if (state.arrival.isDead) replace("hall");
// What was wrong with the link is said only on the first screen.
onNavigation(() => Object.assign(state.arrival, { notice: "", isDead: false }));
const [page] = route();
// Watching needs no name, and must not take the player's own from a match in another tab.
if (page === "watch") connect({});
else connectAsUsual();
if (/^(join|take|raid)$/.test(page)) load("match");
mount(/** @type {HTMLElement} */ (document.getElementById("app")), shell);

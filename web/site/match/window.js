// A live match inside one of the site's pages. It is watched with no name.

import { h, mount, redraw } from "../base/dom.js";
import { names } from "../base/site.js";
import { Socket } from "../base/socket.js";
import { story } from "../base/words.js";
import { Live } from "./live.js";
import { call } from "./parts.js";

/**
 * Gives the function that says which match to show.
 * @param {Element} element
 * @param {string} vacant What it says until there is one.
 */
export function openWindow(element, vacant) {
  /** @type {Live | undefined} */
  let live;
  let [match, words, isWelcome] = ["", vacant, false];
  const watch = () => isWelcome && match && socket.send({ type: "watch", match });
  const socket = new Socket({
    // A player's token lets a watcher into a private hall.
    opened: () => socket.send({ type: "hello", protocol: 1, entry: names.list()[0]?.token }),
    received(message) {
      live?.receive(message);
      if (message.type === "welcome") {
        isWelcome = true;
        watch();
      }
      if (message.type === "snapshot" && message.match !== live?.match.id)
        live = new Live(message, socket);
      if (live) live.board.isSilent = true;
      if (message.type === "ended") live?.end(message.outcome);
      if (message.type === "left")
        [live, words] = [undefined, "That match has been saved for later."];
      if (message.type === "error" && !live?.outcome)
        [live, words] = [
          undefined,
          message.code === "no_such_match" ? "That match is over." : message.message,
        ];
      redraw();
    },
    lost() {
      isWelcome = false;
      live?.cutOff();
    },
  });
  socket.connect();
  mount(element, () => {
    if (!live) return h("div.board.empty", {}, h("p", {}, words));
    const news = live.outcome
      ? story(live.match.players, live.outcome)
      : live.isCutOff
        ? "Reconnecting…"
        : live.pause && "Paused";
    return live.board.view({ over: news && h("div.ending", {}, call(news)) });
  });
  return (/** @type {string} */ id) => {
    if (!id || id === match) return;
    match = id;
    watch();
  };
}

// What to play next: the lesson for a newcomer, and then the next bot to beat.

/** @import { BotLevel, GameMode } from "../../types/protocol" */
import { create } from "../session/places.js";
import { beatenIn, state } from "../session/state.js";

/** @type {BotLevel[]} */
export const BOTS = ["easy", "normal", "hard"];

/** @param {{ mode: string }} mode */
export const hasLesson = ({ mode }) => mode === "tactical";

/** @param {GameMode} about */
export const takeLesson = ({ game, mode }) =>
  create({ game, mode, bot: "easy", options: { lesson: true } });

/** The level above the best that has been beaten. @param {GameMode} mode */
export const nextBot = (mode) =>
  BOTS[BOTS.findLastIndex((bot) => beatenIn(mode)?.includes(bot)) + 1];

/**
 * In the mode at hand, unless its hardest bot is beaten.
 * @param {GameMode | undefined} atHand
 */
export function suggestion(atHand) {
  const about = [atHand, ...state.modes].find((it) => it?.versus && it.queue && nextBot(it));
  if (!about) return;
  const [{ game, mode }, title, bot] = [about, about.title.toLowerCase(), nextBot(about)];
  if (hasLesson(about) && !beatenIn(about))
    return {
      label: "Take the lesson",
      words: `Learn the ${title} in two minutes`,
      act: () => takeLesson(about),
    };
  return {
    label: `Play the ${bot} bot`,
    words: `A ${title} against the ${bot} bot`,
    act: () => create({ game, mode, bot }),
  };
}

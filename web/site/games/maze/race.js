// A race is drawn and played as the maze is.

export { default } from "./solo.js";

// A raid is drawn and played as a siege is.

export { default } from "./campaign.js";

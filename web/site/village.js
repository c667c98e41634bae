// The picture on a village's page.

import { render } from "./base/dom.js";
import { get } from "./base/site.js";
import { loadArt } from "./draw/sprites.js";
import { villagePicture } from "./games/siege/picture.js";

const element = /** @type {HTMLElement} */ (document.getElementById("village"));
const path = `api/v1/villages/${encodeURIComponent(element.dataset.owner ?? "")}`;
const [village] = await Promise.all([get(path).then((it) => it.json()), loadArt("siege")]);
render(element, villagePicture(() => village)());

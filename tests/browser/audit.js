// Holds whatever a page shows to the site's standards, at each size that it is made for.

/** @import { Page } from "playwright-core" */
import axe from "axe-core";

/** Each with the colours in which axe-core looks at it. */
const SIZES = /** @type {const} */ ([
  [360, 640, "light"],
  [844, 390],
  [1280, 720, "dark"],
  [390, 844],
]);

/** It runs in the page. */
function faultsOfLayout() {
  /** @type {string[]} */
  const faults = [];
  /** @param {Element} element @param {string} fault */
  const note = (element, fault) =>
    faults.push(
      `${element.tagName}.${element.className} "${element.textContent?.slice(0, 30)}" ${fault}`,
    );
  /** @param {Element | null} element @returns {boolean} */
  const isClipped = (element) =>
    element !== null &&
    (getComputedStyle(element).clipPath === "inset(50%)" || isClipped(element.parentElement));
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const shown = [...scope.querySelectorAll("*")].filter(
    (it) => it.checkVisibility() && !isClipped(it),
  );
  for (const element of shown) {
    const box = (element.closest("label.check") ?? element).getBoundingClientRect();
    const texts = [...element.childNodes].filter((it) => it instanceof Text && it.data.trim());
    const isControl = element.matches("a[href], button, input, select, textarea, summary");
    if (texts.length > 0 && Number.parseFloat(getComputedStyle(element).fontSize) < 14)
      note(element, "has text under 14 px");
    if (isControl && Math.min(box.width, box.height) < 43.5)
      note(element, `is ${box.width} by ${box.height}`);
    if ((!isControl && texts.length === 0) || element.closest(".wide, .log, option")) continue;
    // A long name ends in an ellipsis there.
    const isShortened = element.closest(".result .name");
    if (!isShortened && (box.left < -0.5 || box.right > innerWidth + 0.5))
      note(element, "is off the side");
    if (
      element.matches("button, a") &&
      !isShortened &&
      element.scrollWidth > element.clientWidth + 1
    )
      note(element, "is too small for what is in it");
    if (!element.closest(".match") || element.closest(".board:has(~ .panel.open)")) continue;
    if (box.top < -0.5 || box.bottom > innerHeight + 0.5) note(element, "is out of sight");
    const above = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (isControl && !element.contains(above) && !above?.closest(".offer"))
      note(element, "is covered");
  }
  const field = document.querySelector(".match:not(:has(.result)) .field")?.getBoundingClientRect();
  if (field && Math.min(field.width, field.height) < 160) faults.push("the field is squeezed");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  const texts = shown.flatMap((it) => [...it.childNodes].map((node) => node.nodeValue ?? ""));
  const keys = texts.find((text) => /\b(press|arrows)\b/i.test(text));
  if (keys && matchMedia("(pointer: coarse)").matches)
    faults.push(`a phone is told of keys: ${keys}`);
  return faults;
}

/**
 * Gives what is wrong, and leaves the page at the last of the sizes.
 * @param {Page} page
 */
export async function audit(page) {
  const faults = [];
  // A policy that lets in no script of another's does not stop the driver's own.
  await page.evaluate(axe.source);
  for (const [width, height, colorScheme] of SIZES) {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(() => document.getAnimations().length === 0);
    const found = await page.evaluate(faultsOfLayout);
    if (colorScheme) {
      /** @type {axe.AxeResults} */
      const { violations } = await page.evaluate(
        "axe.run({ resultTypes: ['violations'], preload: false })",
      );
      const grave = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      found.push(
        ...grave.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`),
        ),
      );
    }
    faults.push(...found.map((fault) => `${width}×${height}: ${fault}`));
  }
  return faults;
}

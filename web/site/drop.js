// On every page: a replay file that is dropped on it, or chosen, is played.
//
// The file is kept in the page's history, and the page is loaded afresh. So nothing else runs beside
// the viewer, Back returns to the page, and a reload keeps the file.

/** @param {File | undefined} file */
function open(file) {
  if (!file) return;
  history.pushState({ file }, "", new URL("../../replays", import.meta.url));
  location.reload();
}

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (event.dataTransfer?.files.length) event.preventDefault();
  open(event.dataTransfer?.files[0]);
});
addEventListener(
  "change",
  ({ target }) => target instanceof HTMLInputElement && open(target.files?.[0]),
);

if (history.state?.file) {
  addEventListener("popstate", () => location.reload());
  import("./replay/file.js").then(({ showFile }) => showFile(history.state.file));
}

export {};

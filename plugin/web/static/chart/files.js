// Saving a chart by name, opening and deleting saved ones, and exporting.

import { get, post } from "../api.js";
import { byId, fill, h, load } from "../dom.js";
import { link } from "../places.js";
import { counted, when } from "../words.js";
import { act, board, drawn, keep, places, replace } from "./board.js";
import { fit } from "./canvas.js";
import { inSight } from "./sight.js";

const dialog = byId("chart-dialog");
const title = byId("chart-title");

const tell = (failed, ...content) => fill(byId("chart-filed"), content).classList.toggle("failed", failed);
const attempt = (work) => () => work().catch((error) => tell(true, error.message));

function ask(question, answer, work) {
  const yes = h("button", { onclick: attempt(work) }, answer);
  tell(true, question, yes);
  // Not the button itself, which a second Enter would press.
  byId("chart-filed").focus();
}

function listSaved() {
  const item = ({ name, entities, saved }) =>
    h(
      "li",
      h("p", link(() => open(name), h("bdi", name)), h("span.hint", ` ${counted(entities, "node")} · ${when(saved)}`)),
      h("button", { "aria-label": `Delete ${name}`, onclick: () => askToDelete(name) }, "Delete"),
    );
  load(byId("chart-saved"), async () => {
    const saved = await get("charts");
    return saved.length ? h("ul", saved.map(item)) : h("p.hint", "No chart is saved in this workspace yet.");
  });
}

/** `revision` is that of the saved chart which this one may replace. */
async function save(name, revision = name === board.name ? board.revision : null) {
  const absent = board.absent.filter((key) => !board.nodes.has(key)).map((key) => ({ key }));
  const { saved, other } = await post("save-chart", { places: [...places(), ...absent], name, revision });
  if (other) {
    const question = ["Another version of ", h("bdi", other.name), ` was saved ${when(other.saved)}.`];
    return ask(question, "Replace it", () => save(name, other.revision));
  }
  keep({ name: saved.name, revision: saved.revision, isChanged: false });
  tell(false, "Saved.");
  title.focus();
  listSaved();
}

function begin(make) {
  dialog.close();
  act(async () => {
    const left = board.isChanged && board.nodes.size > 0;
    const chart = await make();
    const { name, revision, gone } = chart;
    replace(chart, { name, revision, absent: gone.map(({ key }) => key), isChanged: false, chosen: null });
    fit();
    return left && "The last chart had unsaved changes. Undo brings it back.";
  });
}

const open = (name) => begin(() => get("saved-chart", { name }));

const askToDelete = (name) =>
  ask(["Delete ", h("bdi", name), " for good?"], "Yes, delete", async () => {
    await post("delete-chart", { name });
    if (name === board.name) keep({ name: "", revision: null, isChanged: true });
    tell(false, "Deleted.");
    title.focus();
    listSaved();
  });

async function download(format) {
  const lines = inSight().lines.map(({ a, b, basis }) => [a, b, basis]);
  const { text } = await post("export-chart", { places: places(), name: board.name, lines, format });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: `${board.name || "chart"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(false, "Exported, with the lines that are in sight.");
}

byId("chart-files").addEventListener("click", () => {
  title.value = board.name;
  tell(false);
  listSaved();
  dialog.showModal();
});
byId("chart-save").addEventListener("click", attempt(() => save(title.value.trim())));
title.addEventListener("keydown", ({ key, repeat, isComposing }) => {
  if (key === "Enter" && !repeat && !isComposing) byId("chart-save").click();
});
for (const each of dialog.querySelectorAll("[data-export]"))
  each.addEventListener("click", attempt(() => download(each.dataset.export)));
byId("chart-new").addEventListener("click", () => begin(() => drawn([])));
byId("chart-close").addEventListener("click", () => dialog.close());

// Where the analyst is. It is kept in the history's state, so that no name reaches an address.

import { h } from "./dom.js";

export const place = () => history.state ?? { view: "leads" };

// Where the analyst last was in each view.
const left = {};

export const switchTo = (view) => go((view !== place().view && left[view]) || { view });

export function go(to) {
  left[place().view] = place();
  history.pushState(to, "");
  dispatchEvent(new Event("popstate"));
}

/** Note a change within the view, so that Back and a reload return to it. */
export function remember(view, changes) {
  if (place().view === view) history.replaceState({ ...place(), ...changes }, "");
}

export const openEntity = (key) => go({ view: "people", key });

export const link = (onclick, ...content) => h("button.link", { onclick }, content);

/** A namesake has a `mark`, which tells them apart. */
export const named = ({ name, mark }) => h("bdi", name, mark && mark !== name && [" ", h("bdi.hint", `(${mark})`)]);

export const entityLink = (entity) => link(() => openEntity(entity.key), named(entity));

export const chartLink = (...entities) =>
  link(() => go({ view: "chart", adding: entities.map(({ key }) => key) }), "Put on the chart");

export const endOf = (row, end) => ({ key: row[`${end}_key`], name: row[`${end}_name`], mark: row[`${end}_mark`] });

export function openLeadsOf({ key, name }, chosen) {
  go({ view: "leads", only: { key, name }, chosen, open: Boolean(chosen) });
}

/** Among the other matches of the pair's first record. */
export function openMatch({ a_key, a_name, b_key, b_name }) {
  const chosen = { a_key, a_name, b_key, b_name };
  go({ view: "matches", only: endOf(chosen, "a"), filters: { verdict: "all" }, chosen, open: true });
}

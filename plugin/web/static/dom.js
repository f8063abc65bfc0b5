// Building the page. Strings only ever become text nodes, so a name can never become markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.hint", {title: "…"}, children…)`. The attributes may be left out; `on…` ones are listeners. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

// One of these in a name would reverse the rest of the sentence that it stands in.
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;
export const plain = (text) => text.replace(DIRECTION_CONTROLS, "");

export function fill(element, ...children) {
  const given = children.flat(Infinity).filter((child) => child !== false && child != null);
  element.replaceChildren(...given.map((child) => (typeof child === "string" ? plain(child) : child)));
  return element;
}

const turns = new WeakMap();

/** Show what `make` resolves to, or its error. `make` is told whether it is still the latest for `element`. */
export async function load(element, make, then) {
  const isLatest = () => turns.get(element) === isLatest;
  turns.set(element, isLatest);
  element.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await make(isLatest);
  } catch (error) {
    const retry = h("button", { onclick: () => load(element, make, then) }, "Try again");
    content = h("div.problem", { role: "alert" }, h("p", withCode(error.message)), retry);
  }
  if (!isLatest()) return;
  fill(element, content).removeAttribute("aria-busy");
  then?.();
}

/** A part of the page that arrives after the rest. */
export function later(make) {
  const element = h("div", h("p.hint", "Loading…"));
  load(element, make);
  return element;
}

export function debounced(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 200);
  };
}

let workspaceOption = "";
export const endCommandsWith = (option) => (workspaceOption = option);

/** What stands between backticks is set as code, and a command is made to act on this workspace. */
export function withCode(text) {
  const lacksOption = (code) => code.startsWith("tiefinder ") && !/ (-w|--workspace) /.test(code);
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", part, lacksOption(part) && workspaceOption) : part));
}

export const card = (title, hint, ...body) =>
  h("section.card", h("h3", title), hint && h("p.hint", hint), body);
export const meter = (share) => h("span.meter", h("span", { style: { width: `${100 * share}%` } }));

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((cells) =>
      h(
        "tr",
        cells.map((cell) => h("td", cell)),
      ),
    ),
  );
  return h("div.table", h("table", head, body));
}

// Notes that are typed but not yet stored with a verdict. They are kept for this tab, so they outlive a reload.

const drafts = new Map(JSON.parse(sessionStorage.getItem("notes")));

export const keyOf = (item) => item && JSON.stringify([item.view, ...[item.a_key, item.b_key].sort()]);

const stored = (item) => item.verdict?.note ?? "";
const differs = (draft) => Boolean(draft) && draft.text.trim() !== draft.stored.trim();

export const noteOf = (item) => drafts.get(keyOf(item))?.text ?? stored(item);
export const hasDraft = (item) => differs(drafts.get(keyOf(item)));
export const hasDrafts = () => [...drafts.values()].some(differs);

export function keepNote(item, text) {
  if (text === stored(item)) drafts.delete(keyOf(item));
  else drafts.set(keyOf(item), { text, stored: stored(item) });
  sessionStorage.setItem("notes", JSON.stringify([...drafts]));
}

/** A note that was stored elsewhere since the draft began joins it, so that saving erases neither. */
export function joinNotes(item) {
  const draft = drafts.get(keyOf(item));
  if (!draft) return;
  if (!differs(draft)) return keepNote(item, stored(item));
  const isNews = stored(item) !== draft.stored && !draft.text.includes(stored(item));
  keepNote(item, isNews ? `${stored(item)} / ${draft.text}` : draft.text);
}

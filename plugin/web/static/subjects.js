// The two things that are reviewed. The list, filters, keys and saving are one, and ask here what differs.

import { LEADS } from "./leads.js";
import { MATCHES } from "./matches.js";
import { place } from "./places.js";

/**
 * Each has:
 * - `one`, `many`: its name. A page's rows come under `many`.
 * - `buttons`: what `c`, `r` and `u` are called, and the verdict that each gives. One with none skips.
 * - `fields`, `kinds()`, `counts(page)`: what the filters offer.
 * - `page(parameters)`, `edition()`, `above(page)`, `marks(row)` (its basis, kind and tags), `nothing(page)`: the list.
 * - `open(row)`: the `item` as it stands now, and its `content`.
 * - `barred(item, action)`, `advice(item)`, `judged(verdict)`, `save(item, action, given)`: the verdict.
 */
export const SUBJECTS = { leads: LEADS, matches: MATCHES };

export const subject = () => SUBJECTS[place().view];

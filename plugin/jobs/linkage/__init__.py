"""Which records are one person, or one organization. Tables in, tables out: it knows no database.

`candidates` finds the pairs to compare. Names, `attributes`, `contacts` and `succession` each give evidence,
which `weights` turns into odds, and `clusters` joins the surest pairs into whole people. `link` repeats that,
since each round's matches teach the weights and count as shared contacts in the next.
"""

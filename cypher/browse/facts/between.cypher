// Two people may have thousands of calls, so repeats are counted here. A few terms of office stay apart.
<<recorded>>
WITH pair, forward, fact, time, start, end, <<role>> AS role ORDER BY fact.sheet, fact.row
WITH pair, forward, type(fact) AS type, role, toStringOrNull(fact.source) AS source,
     CASE WHEN fact._tiefinder IS :: STRING THEN fact._tiefinder END AS made,
     coalesce(toFloatOrNull(<<weight>>) < 0, false) AS hostile, fact._from AS was_from, fact._to AS was_to,
     collect([fact, time, start, end, coalesce(toFloatOrNull(<<weight>>), 1.0)]) AS found, count(DISTINCT [coalesce(start, 0), coalesce(end, 0)]) <= $spells AS apart
UNWIND found AS each
WITH pair, forward, type, role, source, made, hostile, was_from, was_to, CASE WHEN apart THEN each[2..] END AS spell,
     count(*) AS occurrences, collect(each[0])[..$places] AS first, min(each[1]) AS time, max(each[1]) AS last,
     min(each[2]) AS start, max(each[2]) AS last_start, max(each[3]) AS end,
     collect(CASE WHEN coalesce(each[2], each[3]) IS NULL THEN each[1] END) AS moments,
     collect(CASE WHEN coalesce(each[2], each[3]) IS NULL AND each[1] IS NOT NULL THEN each[4] END) AS weights
// The moments are sent only where another source may have the same ones.
WITH pair, forward, type, role, made, hostile,
     collect([source, spell, occurrences, first, time, last, start, last_start, end, moments, weights]) AS alike
UNWIND alike AS each
WITH pair, forward, type, role, made, hostile, each[0] AS source, each[1] AS spell, each[2] AS occurrences,
     each[3] AS first, each[4] AS time, each[5] AS last, each[6] AS start, each[7] AS last_start, each[8] AS end,
     CASE WHEN any(other IN alike WHERE other[0] <> each[0]) THEN each[9..] ELSE [[], []] END AS moments
RETURN pair, forward, type, role, source, made, hostile, occurrences, start, end, moments,
       CASE WHEN spell IS NULL THEN coalesce(time, start) ELSE time END AS time,
       CASE WHEN spell IS NULL THEN coalesce(last, end, last_start) ELSE last END AS last, spell IS NULL AS recurs,
       [fact IN first | <<place>>] AS places,
       CASE WHEN made = 'derived' THEN first[0].through END AS through
ORDER BY pair, source, places[0].row, type

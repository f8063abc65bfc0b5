// Two people may have thousands of calls, so repeats are counted here. A few terms of office stay apart.
<<recorded>>
WITH pair, forward, fact, time, start, end, <<role>> AS role ORDER BY fact.sheet, fact.row
WITH pair, forward, type(fact) AS type, role, toStringOrNull(fact.source) AS source,
     CASE WHEN fact._tiefinder IS :: STRING THEN fact._tiefinder END AS made,
     coalesce(toFloatOrNull(<<weight>>) < 0, false) AS hostile, fact._from AS was_from, fact._to AS was_to,
     collect([fact, time, start, end]) AS found, count(DISTINCT [coalesce(start, 0), coalesce(end, 0)]) <= $spells AS apart
UNWIND found AS each
WITH pair, forward, type, role, source, made, hostile, was_from, was_to, CASE WHEN apart THEN each[2..] END AS spell,
     count(*) AS occurrences, collect(each[0])[..$places] AS first, min(each[1]) AS time, max(each[1]) AS last,
     min(each[2]) AS start, max(each[2]) AS last_start, max(each[3]) AS end
RETURN pair, forward, type, role, source, made, hostile, occurrences, start, end,
       CASE WHEN spell IS NULL THEN coalesce(time, start) ELSE time END AS time,
       CASE WHEN spell IS NULL THEN coalesce(last, end, last_start) ELSE last END AS last, spell IS NULL AS recurs,
       [fact IN first | <<place>>] AS places,
       CASE WHEN made = 'derived' THEN first[0].through END AS through
ORDER BY pair, source, places[0].row, type

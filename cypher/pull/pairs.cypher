CALL () {
<<query>>
}
WITH <<first>> AS a, <<second>> AS b, <<through>> AS through
WHERE a:<<person>> AND b:<<person>> AND a <> b
WITH CASE WHEN <<ordered>> THEN [a, b] ELSE [b, a] END AS ends, through
RETURN collect(id(ends[0])) AS starts, collect(id(ends[1])) AS ends<<details>>

// A fact with a start and no end still holds, and one with only a time holds for that moment.
coalesce(coalesce(<<start>>, <<time>>) <= $last, true)
AND coalesce(coalesce(<<end>>, CASE WHEN r.start IS NULL THEN <<time>> END) >= $first, true)

coalesce(coalesce(<<start>>, <<time>>) <= $last, true)
AND coalesce(coalesce(<<end>>, CASE WHEN r.start IS NULL THEN <<time>> END) >= $first, true)

// Seconds since 1970. A user's graph may hold a date, a year, a Unix time or ISO text; all else is no date.
CASE
  WHEN <<time>> IS NULL THEN null
  WHEN <<time>> IS :: ZONED DATETIME THEN <<time>>.epochSeconds
  WHEN <<time>> IS :: LOCAL DATETIME THEN datetime({datetime: <<time>>}).epochSeconds
  WHEN <<time>> IS :: DATE THEN datetime({date: <<time>>}).epochSeconds + <<day>>
  WHEN toStringOrNull(<<time>>) =~ '[12][0-9]{3}' THEN datetime({year: toInteger(<<time>>) + <<year>>}).epochSeconds - <<year>>
  WHEN toStringOrNull(<<time>>) =~ '[12][0-9]{3}-(0[1-9]|1[0-2])-[0-3][0-9].*'
    THEN datetime(left(toString(<<time>>), 7)).epochSeconds + (toInteger(substring(toString(<<time>>), 8, 2)) - 1) * 86400 + <<day>>
  WHEN toFloatOrNull(<<time>>) >= 1e11 THEN toInteger(toFloatOrNull(<<time>>) / 1000)
  WHEN toFloatOrNull(<<time>>) >= 1e8 THEN toInteger(toFloatOrNull(<<time>>))
END

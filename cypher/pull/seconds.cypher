CASE
  WHEN <<time>> IS :: ZONED DATETIME NOT NULL THEN toFloat(<<time>>.epochSeconds)
  WHEN <<time>> IS :: LOCAL DATETIME NOT NULL THEN toFloat(datetime({datetime: <<time>>}).epochSeconds)
  WHEN <<time>> IS :: DATE NOT NULL THEN toFloat(datetime({date: <<time>>}).epochSeconds)
  ELSE toFloatOrNull(<<time>>)
END

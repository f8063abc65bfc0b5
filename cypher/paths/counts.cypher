coalesce(NOT r._tiefinder IN ['predicted', 'derived'], true) AND coalesce(<<weight>> <> 0, true)

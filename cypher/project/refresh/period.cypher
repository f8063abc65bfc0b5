coalesce(toStringOrNull(m.start), '') + '|' + coalesce(toStringOrNull(m.end), '') + '|'
  + coalesce(toStringOrNull(m.snapshot) + m.source, '')

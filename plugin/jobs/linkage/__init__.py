"""Which records are one person, or one organization. Tables in, tables out: it knows no database."""

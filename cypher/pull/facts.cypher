// Collected columns of numbers cross the wire some 25 times faster than one row a tie.
UNWIND $nodes AS node
MATCH <<pattern>> WHERE id(a) = node<<condition>>
RETURN <<type>> AS type, <<made>> AS made, collect(node) AS starts, collect(id(b)) AS ends<<details>>

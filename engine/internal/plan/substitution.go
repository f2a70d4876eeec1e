package plan

// Substitution says what to use in place of some columns.
type Substitution map[*Column]Expr

// Substituting replaces each of the columns by the replacement at the same position.
func Substituting(columns, replacements []*Column) Substitution {
	s := make(Substitution, len(columns))
	for i, column := range columns {
		s[column] = replacements[i]
	}
	return s
}

// In returns e with its columns replaced. It does not change e.
func (s Substitution) In(e Expr) Expr {
	return Rewrite(e, func(part Expr) Expr {
		if column, ok := part.(*Column); ok && s[column] != nil {
			return s[column]
		}
		return part
	})
}

// InPlace substitutes in the expression at a place.
func (s Substitution) InPlace(place *Expr) { *place = s.In(*place) }

// InNode substitutes in a node's own expressions.
func (s Substitution) InNode(n Node) {
	for _, place := range Exprs(n) {
		s.InPlace(place)
	}
}

// Columns applies a substitution of columns for columns.
func (s Substitution) Columns(columns []*Column) []*Column {
	replaced := make([]*Column, len(columns))
	for i, column := range columns {
		replaced[i] = s.In(column).(*Column)
	}
	return replaced
}

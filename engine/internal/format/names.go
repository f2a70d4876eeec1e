package format

import "slices"

// Names returns those of some columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// MatchNames returns where each of a table's names is among a file's, or -1. They match exactly if
// they can, and otherwise as each of the folds in turn spells them.
func MatchNames(table, file []string, folds ...func(string) string) []int {
	positions, taken := slices.Repeat([]int{-1}, len(table)), make([]bool, len(file))
	for _, fold := range slices.Insert(slices.Clip(folds), 0, func(name string) string { return name }) {
		free := make(map[string]int, len(file))
		for at, name := range slices.Backward(file) {
			if !taken[at] {
				free[fold(name)] = at
			}
		}
		for i, name := range table {
			if at, ok := free[fold(name)]; ok && positions[i] < 0 && !taken[at] {
				positions[i], taken[at] = at, true
			}
		}
	}
	return positions
}

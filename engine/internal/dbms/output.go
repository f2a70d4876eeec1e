package dbms

func outputRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_OUTPUT.PUT_LINE",
		Params:  "item?",
		Summary: "Prints a line.",
		Run:     func(c *Call) error { c.Print(c.Text("item")); return nil },
	}, {
		Name:    "DBMS_OUTPUT.ENABLE",
		Params:  "buffer_size?",
		Summary: "Is accepted for scripts that call it. Output is always on.",
		Run:     func(*Call) error { return nil },
	}}
}

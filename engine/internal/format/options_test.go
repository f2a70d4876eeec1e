package format

import (
	"strings"
	"testing"
)

func TestOptionsTakeOraclesSpellings(t *testing.T) {
	o, err := ParseOptions(`{Type: "CSV", "skipheaders": "2", "rejectlimit": 1000000, "escape": "TRUE",
		"delimiter": "a:", "columns": "[{\"NAME\":\"x\"}]"}`)
	if err != nil {
		t.Fatal(err)
	}
	kind, _ := o.Choice("type", "parquet", "csv")
	skip, _ := o.Count("skipheaders", 0)
	limit, _ := o.Count("rejectlimit", 0)
	escape, _ := o.Bool("escape")
	list, _ := o.List("columns")
	if kind != "csv" || skip != 2 || limit != 1e6 || !escape || o.Text("delimiter", "") != "a:" ||
		list[0].(Options).Text("name", "") != "x" {
		t.Errorf("misread %v", o)
	}
	if _, err := o.Count("type", 0); err == nil {
		t.Error("text passed for a number")
	}
}

func TestUnknownOptionSuggestsTheNearest(t *testing.T) {
	err := Options{"delimeter": ","}.Allow("type", "delimiter")
	if err == nil || !strings.Contains(err.Error(), "Did you mean delimiter?") {
		t.Errorf("got %v", err)
	}
}

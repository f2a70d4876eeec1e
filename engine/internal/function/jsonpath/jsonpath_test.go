package jsonpath

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const order = ` { "id": 7, "odd \"name\"": "x\ny", "items": [ {"sku": "a", "price": 2.5, "tags": ["new", "]"]},
	{"sku": "b", "price": 10, "tags": []}, {"sku": "c", "price": null} ], "buyer": {"id": 1} } `

func TestPaths(t *testing.T) {
	for path, want := range map[string]string{
		`$.id`:                                   `7`,
		`lax $."odd \"name\""`:                   `"x\ny"`,
		`$.nothing`:                              ``,
		`$.items.sku`:                            `"a" "b" "c"`,
		`$.id[0]`:                                `7`,
		`$.id[1]`:                                ``,
		`$.items[last].sku`:                      `"c"`,
		`$.items[2, 0 to last - 1].sku`:          `"c" "a" "b"`,
		`$.items[*].tags`:                        `["new","]"] []`,
		`$.buyer.*`:                              `1`,
		`$..id`:                                  `7 1`,
		`$.items.size()`:                         `3`,
		`$.items[*].tags[*].count()`:             `2`,
		`$.items.price.type()`:                   `"number" "number" "null"`,
		`$.items?(@.price > 2.5).sku.upper()`:    `"B"`,
		`$.items?(@.price >= $.id).sku`:          `"b"`,
		`$.items?(@.tags == "new").sku`:          `"a"`,
		`$.items?(!exists(@.tags)).sku`:          `"c"`,
		`$.items?(@.sku in ("a","c")).price`:     `2.5 null`,
		`$.items?(@.price==null||@.price<3).sku`: `"a" "c"`,
	} {
		compiled, err := Compile(path)
		if err != nil {
			t.Error(err)
			continue
		}
		var got []string
		matches, _ := compiled.Find(nil, []byte(order))
		for _, match := range matches {
			got = append(got, string(match.AppendCompact(nil)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s matches %s, want %s", path, got, want)
		}
	}
}

func TestBadPathsAreRefused(t *testing.T) {
	for _, path := range []string{"", "a", "$.", "$[", "$[-1]", "$.a b", `$."a`, "$.a.nope()", "$?(@.a)", "$?(@.a == )", "$.count().a",
		"$" + strings.Repeat("[0,0]", 40)} {
		if _, err := Compile(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}

func TestDeepNestingIsNotJSON(t *testing.T) {
	if _, ok := Parse(bytes.Repeat([]byte("["), 1<<24)); ok {
		t.Error("accepted")
	}
}

// checkFind holds the validator to package json, and its search to the general one.
func checkFind(t *testing.T, document, path string) {
	compiled, err := Compile(path)
	if err != nil || len(document) > maxDepth {
		return
	}
	got, ok := compiled.Find(nil, []byte(document))
	if ok != json.Valid([]byte(document)) {
		t.Fatalf("%q is well formed: %v", document, ok)
	}
	compiled.plain = false
	if want, _ := compiled.Find(nil, []byte(document)); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s in %s matches %s, want %s", path, document, got, want)
	}
	for _, match := range got {
		if !json.Valid(match.AppendCompact(nil)) {
			t.Fatalf("%s in %s matches %q", path, document, match)
		}
	}
}

func TestDamagedDocuments(t *testing.T) {
	const replacements = `{}[]",:\ 0-.eu`
	for at := range len(order) {
		for _, c := range replacements {
			for _, path := range []string{"$", "$.buyer.id", "$.items[1].price", "$.items.sku", "$.id[0]"} {
				checkFind(t, order[:at]+string(c)+order[at+1:], path)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(order, `$..tags[*]?(@ starts with "n")`)
	f.Add(`{"a":[-1.5e+3,{"b":"\u00e9"}]}`, "$.a[1].b")
	f.Fuzz(checkFind)
}

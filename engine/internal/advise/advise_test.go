package advise

import (
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
)

// The magics' transcripts cover the findings that small files can show.
func TestHugeRowGroupsAreRewrittenOutOfTheTablesSight(t *testing.T) {
	for folder, target := range map[string]string{"s3://shop/orders/": "s3://shop/orders_tuned/", "s3://shop/": "s3://shop/_orders_tuned/"} {
		survey := &lake.Survey{Files: make([]lake.File, 1), Folder: folder, Sample: []lake.SurveyedFile{{Splits: []format.Split{{Rows: 9e6}}}}}
		subject := Subject{Survey: survey, Definition: &lake.Definition{Name: "ORDERS", Credential: "LAKE"}, Statistics: Fresh}
		want := "%export '" + target + "' --credential LAKE\nSELECT t.* FROM ORDERS t"
		if found := Findings(subject); len(found) != 1 || found[0].Problem != "Too few row groups" || found[0].Remedy != want {
			t.Errorf("in %s: %+v", folder, found)
		}
		if survey.Sample[0].Splits[0].Rows = 1e6; Findings(subject) != nil {
			t.Errorf("a group of a million rows has the findings %+v", Findings(subject))
		}
	}
}

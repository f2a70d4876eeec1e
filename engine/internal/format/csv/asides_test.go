package csv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format/text/texttest"
)

func TestRecordsThatAreNoRows(t *testing.T) {
	const header, rows, want = "item,kg\n", "nuts,1.5\nbolts,2\n", "item VARCHAR2, kg NUMBER;nuts|1.5;bolts|2"
	const declared = "item VARCHAR2, kg NUMBER"
	texttest.Check(t, open, []texttest.Case{
		{Name: "total", Data: header + rows + "Total,3.5\n", Want: want},
		{Name: "total in another style", Data: "item;kg\r\nnuts;1,5\r\nbolts;2\r\n;\r\n\"GRAND TOTAL:\";3,5\r\n;\r\n", Want: want},
		{Name: "total above", Data: "id,kg\nTotal,3\n1,1\n2,2\n", Want: "id NUMBER, kg NUMBER;1|1;2|2"},
		{Name: "subtotals", Data: header + rows + "Hardware Total,3.5\nglue,4\nSubtotal,4\nTotal weight,7.5", Want: want + ";glue|4"},
		{Name: "total of rounded values", Data: "s,n\na,333.33\nb,333.33\nc,333.33\nSum,1000.00\n", Want: "s VARCHAR2, n NUMBER;a|333.33;b|333.33;c|333.33"},
		{Name: "stale total", Data: "s,t,n\na,x,1\nb,y,2\nTotal,,9\n", Want: "s VARCHAR2, t VARCHAR2, n NUMBER;a|x|1;b|y|2"},
		{Name: "total with no label", Data: header + rows + ",3.5\n", Want: want},
		{Name: "row with no name", Data: header + rows + ",4\n", Want: want + ";-|4"},
		{Name: "row with no name that is a sum by chance", Data: header + rows + ",3.5\nglue,1\n", Want: want + ";-|3.5;glue|1"},
		{Name: "a firm named Total", Data: header + rows + "Total,7\n", Want: want + ";Total|7"},
		{Name: "that firm and a total", Data: header + "Total,7\n" + rows + "Total,10.5\n", Want: "item VARCHAR2, kg NUMBER;Total|7;nuts|1.5;bolts|2"},
		{Name: "a film", Data: header + "Total Recall,7\n" + rows + "Total,10.5\n", Want: "item VARCHAR2, kg NUMBER;Total Recall|7;nuts|1.5;bolts|2"},
		{Name: "that firm, repeating a value of the one row above", Data: "s,year,n\nShell,2023,316\nTotal,2023,237\nBP,2023,210\n",
			Want: "s VARCHAR2, year NUMBER, n NUMBER;Shell|2023|316;Total|2023|237;BP|2023|210"},
		{Name: "total of one row", Data: header + "nuts,1.5\nTotal,1.5\n", Want: "item VARCHAR2, kg NUMBER;nuts|1.5"},
		{Name: "kept on request", Options: `{"totalrows":"keep"}`, Data: header + rows + "Total,3.5\n", Want: want + ";Total|3.5"},
		{Name: "declared columns read it", Options: `{"type":"csv"}`, Columns: declared, Data: rows + "Total,3.5", Want: "nuts|1.5;bolts|2;Total|3.5"},
		{Name: "or skip it on request", Options: `{"type":"csv","totalrows":"skip"}`, Columns: declared, Data: rows + "Total,9", Want: "nuts|1.5;bolts|2"},
		{Name: "total that inference did not see", Options: `{"type":"csv","exactvalues":true,"rejectlimit":1}`, Columns: declared, Data: rows + "Total,3.5\n",
			Error: `line 3: "Total,3.5" looks like a total`},

		{Name: "units", Data: header + ",kg\n" + rows, Want: want},
		{Name: "units in brackets, and a total", Data: header + "[-],[kg/m²]\n" + rows + "Total,3.5", Want: want},
		{Name: "first row with a word", Data: header + "glue,some\n" + rows, Want: "item VARCHAR2, kg VARCHAR2;glue|some;nuts|1.5;bolts|2"},
		{Name: "first row with no value", Data: "a,b\nNA,NaN\n1,2\n", Want: "a VARCHAR2, b BINARY_DOUBLE;NA|NaN;1|2"},
		{Name: "units kept on request", Options: `{"unitsrow":false}`, Data: header + ",kg\n" + rows, Want: "item VARCHAR2, kg VARCHAR2;-|kg;nuts|1.5;bolts|2"},

		{Name: "remarks", Data: header + rows + ",\nSource: the stock book,\nPrinted on Monday\n", Want: want},
		{Name: "remark of two lines, above a total", Data: header + rows + ",\n\"Source:\nthe stock book\",\nTotal,3.5\n", Want: want},
		{Name: "row that reads as the remark does", Data: header + "glue,\n" + rows + ",\nglue,\n", Want: "item VARCHAR2, kg NUMBER;glue|-;nuts|1.5;bolts|2"},
		{Name: "row that reads as the total does", Options: `{"footerlines":[",3.5"]}`, Data: header + rows + ",3.5\nglue,1\n,3.5\n", Want: want + ";-|3.5;glue|1"},
		{Name: "remark with one quote", Data: header + rows + ",\nSource: 5\" disks,\n", Want: want},
		{Name: "remark before the mark of a file's end", Data: header + rows + ",\nSource: book\x1a", Want: want},
		{Name: "remark below quoted blanks", Data: header + rows + "\"\",\"\"\n\"Source: book\"\n", Want: want},
		{Name: "remark, with a long delimiter", Options: `{"delimiter":"§"}`, Data: "item§kg\nglue§\nnuts§1\n§\nglue§\n", Want: "item VARCHAR2, kg NUMBER;glue|-;nuts|1"},
		{Name: "blank line, where only the first field is read", Options: `{"type":"csv"}`, Columns: "item VARCHAR2", Data: "nuts,1\n\nbolts,2\n", Want: "nuts;bolts"},
		{Name: "fences", Data: "```csv\n" + header + rows + "```\n", Want: want},
		{Name: "last row with one value", Data: header + rows + "glue,\n", Want: want + ";glue|-"},
		{Name: "file that is cut short", Data: header + rows + "glu", Error: "1 of its 2 fields"},
	})
}

func TestAnySheetGivesTheRowsOfACleanFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		var sheet strings.Builder
		perhaps := func(format string, args ...any) {
			if random.IntN(2) == 0 {
				fmt.Fprintf(&sheet, format+"\n", args...)
			}
		}
		perhaps("Stock,,\n,,")
		sheet.WriteString("item,shelf,weight\n")
		perhaps(",,kg")
		want, total := "item VARCHAR2, shelf VARCHAR2, weight NUMBER", 0
		for shelf := range 1 + random.IntN(4) {
			subtotal := 0
			for range 2 + random.IntN(3) {
				weight := 1 + random.IntN(2000)
				fmt.Fprintf(&sheet, "nut,s%d,%d\n", shelf, weight)
				want, subtotal, total = fmt.Sprintf("%s;nut|s%d|%d", want, shelf, weight), subtotal+weight, total+weight
			}
			if total > subtotal || random.IntN(2) == 0 {
				fmt.Fprintf(&sheet, ",s%d Total,%d\n", shelf, subtotal)
			} else {
				break
			}
		}
		perhaps("Total,,%d", total)
		perhaps("\nCounted on Monday")
		data := strings.ReplaceAll(sheet.String(), ",", usualDelimiters()[random.IntN(4)])
		if got, err := texttest.Read(open, texttest.Case{Data: data}, 1+random.IntN(100)); got != want || err != nil {
			t.Fatalf("%s\nwas read as %q, %v", data, got, err)
		}
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	column := func(values string) string { return "k;v\n" + values }
	const numbers, texts = "k VARCHAR2, v NUMBER;", "k VARCHAR2, v VARCHAR2;"
	texttest.Check(t, open, []texttest.Case{
		{Name: "signs", Data: column("a;−1.5\nb;(2)\nc;3-\nd;４．５\n"), Want: numbers + "a|-1.5;b|-2;c|-3;d|4.5"},
		{Name: "currency", Data: column("a;$1,234.50\nb;-$2\nc;$-3\nd;($4.00)\ne;5\n"), Want: numbers + "a|1234.5;b|-2;c|-3;d|-4;e|5"},
		{Name: "gaps", Data: column("a;1\u00a0234\nb;12 345,5 €\nc;1'000\n"), Want: numbers + "a|1234;b|12345.5;c|1000"},
		{Name: "two currencies", Data: column("a;$1\nb;€2\n"), Want: texts + "a|$1;b|€2"},
		{Name: "only brackets", Data: column("a;(1)\nb;(2)\n"), Want: texts + "a|(1);b|(2)"},
		{Name: "telephone numbers", Data: column("a;555 123 456\nb;1\n"), Want: texts + "a|555 123 456;b|1"},
		{Name: "ranges", Data: column("a;1-2\nb;1\n"), Want: texts + "a|1-2;b|1"},
		{Name: "text on request", Options: `{"formattednumbers":false}`, Data: column("a;$1\n"), Want: texts + "a|$1"},
		{Name: "another currency later", Options: `{"currency":"$"}`, Columns: "n NUMBER", Data: "$1\n€2\n", Error: `line 2, column n: "€2" is not a NUMBER`},
		{Name: "named months", Data: column("a;Jan 1 2000\nb;June 12, 1998\nc;3 February 2024\nd;04-Mar-2024\n"),
			Want: "k VARCHAR2, v DATE;a|2000-01-01 00:00:00;b|1998-06-12 00:00:00;c|2024-02-03 00:00:00;d|2024-03-04 00:00:00"},
		{Name: "a month alone", Data: column("a;September 2024\n"), Want: texts + "a|September 2024"},
		{Name: "twelve hours", Data: "a;b\n1/31/2024 5:30 PM;Jan 2, 2024 12:05:06 AM\n", Want: "a DATE, b TIMESTAMP(6);2024-01-31 17:30:00|2024-01-02 00:05:06"},
	})
}

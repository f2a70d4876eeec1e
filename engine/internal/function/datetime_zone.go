package function

import (
	"bytes"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const badZoneAbbreviation sqlerr.Code = 1857

func zoneCompiler() *compiler[datefmt.Zone] {
	var zones datefmt.Zones
	return &compiler[datefmt.Zone]{compile: func(texts []string) (datefmt.Zone, error) {
		zone, err := zones.Find(bytes.TrimSpace([]byte(texts[0])))
		if fault, ok := errors.AsType[datefmt.Fault](err); ok {
			return zone, sqlerr.New(sqlerr.Code(fault), "%s: '%s'", fault, texts[0]).WithHint("A zone is written like '+05:30' or 'Europe/Paris'.")
		}
		return zone, nil
	}}
}

// inZone makes the kernel that places each moment in the zone that the second argument names.
func inZone(place func(datefmt.Zone, types.Moment) types.Moment) maker {
	return func(*request) Kernel {
		zones := zoneCompiler()
		return func(args columns, rows int, out *vector.Vector) error {
			out.Reset(vector.Ints)
			return zones.runs(args[1:], rows, func(zone datefmt.Zone, from, to int) error {
				return appendRows(args, from, to, out, func(i int) error {
					appendMoment(out, place(zone, momentAt(args[0], i)))
					return nil
				})
			})
		}
	}
}

func zoneOffset(r *request) Kernel {
	zones := zoneCompiler()
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return zones.runs(args, rows, func(zone datefmt.Zone, from, to int) error {
			offset := int(zone.At(r.moment()).Offset)
			return appendRows(args, from, to, out, func(int) error { return endText(out, types.AppendOffset(out.Bytes, offset)) })
		})
	}
}

var minutesWest = [...]struct {
	zone    string
	minutes int64
}{
	{"GMT", 0}, {"NST", 210}, {"AST", 240}, {"ADT", 180}, {"EST", 300}, {"EDT", 240}, {"CST", 360}, {"CDT", 300},
	{"MST", 420}, {"MDT", 360}, {"PST", 480}, {"PDT", 420}, {"YST", 540}, {"YDT", 480}, {"HST", 600}, {"HDT", 540},
	{"BST", 660}, {"BDT", 600},
}

func secondsWest(zone []byte) (int64, error) {
	for _, known := range minutesWest {
		if bytes.EqualFold(zone, []byte(known.zone)) {
			return known.minutes * 60, nil
		}
	}
	return 0, sqlerr.New(badZoneAbbreviation, "not a valid time zone: '%s'", zone).WithHint("For other zones, use FROM_TZ and AT TIME ZONE.")
}

func newTime(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		from, err := secondsWest(args[1].Text(i))
		if err != nil {
			return err
		}
		to, err := secondsWest(args[2].Text(i))
		out.AppendInt(momentAt(args[0], i).Seconds+from-to, 0)
		return err
	})
}

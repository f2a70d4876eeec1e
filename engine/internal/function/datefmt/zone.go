package datefmt

import (
	"strings"
	"time"
	_ "time/tzdata" // Regions must work where the system has no zone files.

	"github.com/lakebook/lakebook/engine/types"
)

const maxZoneHour = 15

// Zone is a fixed offset or a region such as Europe/Paris. The zero Zone is UTC.
type Zone struct {
	offset int32
	region *time.Location
}

// At returns the same instant as m, seen from the zone.
func (z Zone) At(m types.Moment) types.Moment {
	m.Offset = z.offset
	if z.region != nil {
		_, seconds := time.Unix(m.Seconds, 0).In(z.region).Zone()
		m.Offset = int32(seconds / 60)
	}
	return m
}

// AtLocal returns the instant at which the zone's clocks show m. A time that they show twice is
// taken as the later, which is standard time.
func (z Zone) AtLocal(m types.Moment) types.Moment {
	m.Offset = z.offset
	if z.region != nil {
		after := z.At(types.Moment{Seconds: m.Seconds + types.SecondsPerDay}).Offset
		m.Offset = z.At(types.Moment{Seconds: m.Seconds - 60*int64(after)}).Offset
	}
	m.Seconds -= 60 * int64(m.Offset)
	return m
}

// Zones finds zones by name, and loads each region once. The zero value is ready to use.
type Zones struct{ regions map[string]*time.Location }

// Find reads an offset (+05:30, -0800, +01, Z) or the name of a region.
func (z *Zones) Find(name []byte) (Zone, error) {
	switch {
	case len(name) == 0:
		return Zone{}, UnknownZone
	case !isLetter(name[0]):
		return parseOffset(name)
	case string(name) == "Z" || len(name) == 3 && hasPrefixFold(name, "UTC"):
		return Zone{}, nil
	}
	region, known := z.regions[string(name)]
	if !known {
		if region = loadRegion(string(name)); region == nil {
			return Zone{}, UnknownZone
		}
		if z.regions == nil {
			z.regions = map[string]*time.Location{}
		}
		z.regions[string(name)] = region
	}
	return Zone{region: region}, nil
}

func parseOffset(text []byte) (Zone, error) {
	s := scanner{rest: text}
	west := !s.accept('+') && s.accept('-')
	hours, count := s.digits(2)
	s.accept(':')
	minutes, _ := s.digits(2)
	switch {
	case count == 0 || len(s.rest) > 0:
		return Zone{}, UnknownZone
	case hours > maxZoneHour:
		return Zone{}, BadZoneHour
	case minutes > 59:
		return Zone{}, BadZoneMinute
	case west:
		hours, minutes = -hours, -minutes
	}
	return Zone{offset: int32(hours*60 + minutes)}, nil
}

// loadRegion tries the usual spellings of a name, since Oracle ignores its case.
func loadRegion(name string) *time.Location {
	title := (&element{letters: capitalized}).recase([]byte(strings.ToUpper(name)), 0)
	for _, spelling := range []string{name, strings.Replace(string(title), "Us/", "US/", 1), strings.ToUpper(name)} {
		// "Local" would be the machine's zone, and make the answer depend on where it runs.
		if region, err := time.LoadLocation(spelling); err == nil && spelling != "Local" {
			return region
		}
	}
	return nil
}

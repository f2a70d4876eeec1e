package chart

import (
	"strings"
	"time"
)

// calendarPlaces gives each label's place in the week, from Monday, or in the year. It returns nil
// unless all are names of days or all of months, in full or in three letters, as TO_CHAR writes them.
func calendarPlaces(labels []string) []float64 {
	days, months := map[string]float64{}, map[string]float64{}
	name := func(places map[string]float64, name string, place int) {
		places[strings.ToUpper(name)], places[strings.ToUpper(name[:3])] = float64(place), float64(place)
	}
	for day := range 7 {
		name(days, time.Weekday((day+1)%7).String(), day)
	}
	for month := range 12 {
		name(months, time.Month(month+1).String(), month)
	}
	for _, known := range []map[string]float64{days, months} {
		var places []float64
		for _, label := range labels {
			place, ok := known[strings.ToUpper(strings.TrimSpace(label))]
			if !ok {
				break
			}
			places = append(places, place)
		}
		if len(places) == len(labels) {
			return places
		}
	}
	return nil
}

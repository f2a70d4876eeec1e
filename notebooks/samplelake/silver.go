package samplelake

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// cleanEvents returns the events that Silver keeps, in order of time.
func cleanEvents(ids []int64) []event {
	events := make([]event, 0, len(ids))
	for _, id := range ids {
		if e := newEvent(id); e.quality != "duplicate_suspected" {
			events = append(events, e)
		}
	}
	slices.SortFunc(events, func(a, b event) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.id, b.id)) })
	return events
}

func silverColumns() []column[event] {
	during := func(e *event, from, to int) bool { return from <= e.at.Hour() && e.at.Hour() <= to }
	return append(bronzeColumns(),
		text("email_clean", (*event).cleanEmail).mostlyUnique(),
		text("phone_clean", (*event).cleanPhone).mostlyUnique(),
		text("state_standardized", func(e *event) string {
			state := strings.ToUpper(e.state)
			return decode(state, "CALIFORNIA", "CA", "TEXAS", "TX", "NEW YORK", "NY", state)
		}),
		text("city_standardized", func(e *event) string {
			return decode(strings.ToUpper(e.city), "NEW YORK", "New York", "NYC", "New York", "LA", "Los Angeles", e.city)
		}),
		date("interaction_date", func(e *event) time.Time { return e.at }),
		integer("interaction_hour", func(e *event) int32 { return int32(e.at.Hour()) }),
		integer("interaction_day_of_week", func(e *event) int32 { return int32(e.at.Weekday()) + 1 }),
		integer("interaction_week_of_year", func(e *event) int32 { _, week := e.at.ISOWeek(); return int32(week) }),
		integer("interaction_month", func(e *event) int32 { return int32(e.at.Month()) }),
		integer("interaction_year", func(e *event) int32 { return int32(e.at.Year()) }),
		boolean("is_weekend", func(e *event) bool { return e.at.Weekday() == time.Saturday || e.at.Weekday() == time.Sunday }),
		boolean("is_business_hours", func(e *event) bool { return during(e, 9, 17) }),
		boolean("is_peak_hours", func(e *event) bool { return during(e, 12, 14) || during(e, 18, 20) }),
		text("customer_value_tier", (*event).valueTier),
		text("transaction_size_category", func(e *event) string {
			return band(e.amount, []float64{0, 250, 1000}, "none", "small", "medium", "large")
		}),
		integer("engagement_score", (*event).engagement),
		text("session_depth_category", func(e *event) string {
			return band(e.views, []int32{0, 3, 10}, "bounce", "shallow", "medium", "deep")
		}),
		text("time_spent_category", func(e *event) string {
			return band(e.seconds, []int32{0, 300, 1800}, "none", "short", "medium", "long")
		}),
		text("channel_preference", (*event).channelPreference),
		double("lifetime_value_estimate", (*event).lifetimeValue),
		integer("customer_recency_score", func(e *event) int32 { return 30 - (epochDay(dayOf(days)) - epochDay(e.at)) }),
		double("engagement_velocity", func(e *event) float64 { return round(float64(e.views)/max(float64(e.seconds)/60, 1), 4) }).mostlyUnique(),
		text("churn_risk_indicator", (*event).churnRisk),
		text("attribution_channel", func(e *event) string { return cmp.Or(e.utmSource, "direct") }),
		text("attribution_quality", func(e *event) string { return choose(e.utmSource != "", "high", "low") }),
		text("customer_journey_stage", (*event).journeyStage),
		text("device_category", func(e *event) string { return cmp.Or(e.device, "desktop") }),
		text("browser_family", func(e *event) string {
			return decode(e.browser, "chrome", "chromium", "edge", "chromium", "safari", "webkit", "firefox", "gecko", "other")
		}),
		text("interaction_context", func(e *event) string { return joinPresent("|", e.device, e.browser, e.channel) }),
		text("customer_segment_key", func(e *event) string { return joinPresent(":", e.valueTier(), e.channelPreference(), e.tier) }),
		timestamp("silver_processing_timestamp", func(*event) time.Time { return published() }),
		double("data_quality_score", func(e *event) float64 {
			return choose(e.quality == "clean", 1, choose(e.quality == "format_inconsistent", 0.8, 0.6))
		}),
	)
}

func (e *event) cleanEmail() string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(e.email)), ".duplicate", "")
}

func (e *event) cleanPhone() string {
	digits := strings.Map(func(r rune) rune { return choose('0' <= r && r <= '9', r, -1) }, e.phone)
	if len(digits) < 10 {
		return digits
	}
	return "+1" + digits[len(digits)-10:]
}

func (e *event) valueTier() string {
	return band(e.amount, []float64{0, 100, 500}, "browser_only", "low_value", "medium_value", "high_value")
}

func (e *event) engagement() int32 {
	return band[int32, int32](e.views, []int32{0, 2, 5, 10}, 0, 1, 2, 3, 4)
}

func (e *event) channelPreference() string {
	return decode(e.channel, "mobile_app", "mobile_first", "web", "web_first", "store", "physical_first", "omnichannel")
}

func (e *event) lifetimeValue() float64 { return round(e.amount*(1+float64(e.earned)/1000), 2) }

func (e *event) churnRisk() string {
	return band(e.satisfaction, []int32{null, 2, 3}, "unknown_risk", "high_risk", "medium_risk", "low_risk")
}

func (e *event) journeyStage() string {
	return decode(e.kind, "browse", "awareness", "abandoned_cart", "consideration", "purchase", "conversion",
		"support", "retention", "other")
}

// band returns the label of the first top that x does not pass, or else the last label.
func band[T cmp.Ordered, L any](x T, tops []T, labels ...L) L {
	i, _ := slices.BinarySearch(tops, x)
	return labels[i]
}

// decode is SQL's DECODE: pairs of a value and its result, and then the default.
func decode(value string, cases ...string) string {
	for ; len(cases) > 1; cases = cases[2:] {
		if cases[0] == value {
			return cases[1]
		}
	}
	return cases[0]
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

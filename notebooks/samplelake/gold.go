package samplelake

import (
	"time"
)

// dayTotals is what Gold needs of one day's events.
type dayTotals struct {
	day                                  time.Time
	rows, members                        int64
	customers, emails, sessions, tickets int64
	engagement, seconds, views           int64
	earned, redeemed, satisfaction       int64
	revenue, largest, lifetimeValue      float64
	revenueBy                            map[string]float64 // Channel.
	rowsBy                               map[string]int64   // Channel, journey stage and churn risk.
}

func totalDay(events []event) dayTotals {
	t := dayTotals{day: events[0].at, rows: int64(len(events)), revenueBy: map[string]float64{}, rowsBy: map[string]int64{},
		customers: distinct(events, func(e *event) int64 { return e.customer + 1 }),
		emails:    distinct(events, (*event).cleanEmail),
		sessions:  distinct(events, func(e *event) string { return e.sessionID }),
		tickets:   distinct(events, func(e *event) string { return e.ticket }),
	}
	for i := range events {
		e := &events[i]
		t.members += choose[int64](e.tier != "", 1, 0)
		t.engagement += int64(e.engagement())
		t.seconds += int64(e.seconds)
		t.views += int64(e.views)
		t.earned += int64(e.earned)
		t.redeemed += int64(e.redeemed)
		t.satisfaction += int64(max(e.satisfaction, 0))
		t.revenue += e.amount
		t.largest = max(t.largest, e.amount)
		t.lifetimeValue += e.lifetimeValue()
		t.revenueBy[e.channel] += e.amount
		t.rowsBy[e.channel]++
		t.rowsBy[e.journeyStage()]++
		t.rowsBy[e.churnRisk()]++
	}
	return t
}

// distinct counts the different values other than the zero one, which is NULL.
func distinct[T comparable](events []event, value func(*event) T) int64 {
	seen := make(map[T]bool, len(events))
	for i := range events {
		seen[value(&events[i])] = true
	}
	var none T
	delete(seen, none)
	return int64(len(seen))
}

func goldColumns() []column[dayTotals] {
	type day = dayTotals
	mean := func(t *day, sum float64, places int) float64 { return round(sum/float64(t.rows), places) }
	rowsOf := func(name, label string) column[day] {
		return long(name, func(t *day) int64 { return t.rowsBy[label] })
	}
	revenueOf := func(name, channel string) column[day] {
		return double(name, func(t *day) float64 { return round(t.revenueBy[channel], 2) })
	}
	return []column[day]{
		date("interaction_date", func(t *day) time.Time { return t.day }),
		long("daily_active_customers", func(t *day) int64 { return t.customers }),
		long("unique_emails", func(t *day) int64 { return t.emails }),
		long("total_sessions", func(t *day) int64 { return t.sessions }),
		double("total_daily_revenue", func(t *day) float64 { return round(t.revenue, 2) }),
		double("avg_transaction_value", func(t *day) float64 { return mean(t, t.revenue, 2) }),
		double("largest_transaction", func(t *day) float64 { return t.largest }),
		rowsOf("total_transactions", "conversion"),
		revenueOf("web_revenue", "web"),
		revenueOf("mobile_revenue", "mobile_app"),
		revenueOf("store_revenue", "store"),
		revenueOf("call_center_revenue", "call_center"),
		double("avg_engagement_score", func(t *day) float64 { return mean(t, float64(t.engagement), 2) }),
		double("avg_time_on_site_seconds", func(t *day) float64 { return mean(t, float64(t.seconds), 0) }),
		double("avg_page_views", func(t *day) float64 { return mean(t, float64(t.views), 1) }),
		rowsOf("awareness_interactions", "awareness"),
		rowsOf("consideration_interactions", "consideration"),
		rowsOf("conversions", "conversion"),
		rowsOf("retention_interactions", "retention"),
		long("loyalty_member_interactions", func(t *day) int64 { return t.members }),
		long("total_points_earned", func(t *day) int64 { return t.earned }),
		long("total_points_redeemed", func(t *day) int64 { return t.redeemed }),
		long("support_tickets_created", func(t *day) int64 { return t.tickets }),
		double("avg_satisfaction_score", func(t *day) float64 {
			scores := float64(t.rowsBy["retention"])
			return choose(scores > 0, round(float64(t.satisfaction)/scores, 2), null)
		}),
		rowsOf("high_churn_risk_count", "high_risk"),
		rowsOf("medium_churn_risk_count", "medium_risk"),
		double("total_estimated_ltv", func(t *day) float64 { return round(t.lifetimeValue, 2) }),
		double("avg_estimated_ltv", func(t *day) float64 { return mean(t, t.lifetimeValue, 2) }),
		rowsOf("web_interactions", "web"),
		rowsOf("mobile_interactions", "mobile_app"),
		rowsOf("store_interactions", "store"),
	}
}

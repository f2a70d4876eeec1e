package samplelake

import (
	"math"
	"strings"
	"time"
)

const dirtyShare = 0.08 // Of emails, phones, cities and states, each on its own.

// event is one customer interaction. Empty text, and null in a number, stand for NULL.
type event struct {
	id, customer                        int64
	at                                  time.Time
	eventID, sessionID                  string
	email, phone, city, state, zip      string
	kind, product, category, currency   string
	channel, device, browser, ip, agent string
	ticket, issue                       string
	campaign, utmSource, utmMedium      string
	tier, source, quality               string
	fingerprint, payload                string
	amount, cartValue                   float64
	views, seconds, clicks, items       int32
	satisfaction, earned, redeemed      int32
}

func newEvent(id int64) event {
	d := newDice(eventStream, id)
	e := event{id: id, at: d.eventTime(), customer: d.customer(), eventID: d.uuid(), sessionID: d.uuid(),
		email: d.email(), phone: d.phone(), zip: d.digits(10000, 99998), fingerprint: d.hex64(), payload: d.hex64(),
		cartValue: math.NaN(), clicks: null, items: null, satisfaction: null}
	e.city, e.state = d.place()
	e.currency = d.pick("USD", "EUR", "GBP", "CAD")
	e.source = d.weighted([]int{70, 15, 10}, "primary_system", "legacy_import", "manual_entry", "third_party_api")
	e.quality = d.weighted([]int{92, 2, 3}, "clean", "duplicate_suspected", "incomplete_data", "format_inconsistent")
	e.drawActivity(d)
	e.drawChannel(d)
	if loyalty := newDice(customerStream, e.customer); loyalty.chance(0.6) {
		e.tier = loyalty.weighted([]int{70, 20}, "bronze", "silver", "gold")
		e.earned = int32(e.amount * 10)
		if d.chance(0.1) {
			e.redeemed = d.between(100, 999)
		}
	}
	return e
}

func (e *event) drawActivity(d dice) {
	e.kind = d.weighted([]int{18, 35, 12, 20}, "purchase", "browse", "support", "login", "abandoned_cart")
	switch e.kind {
	case "login":
		return
	case "support":
		e.ticket, e.issue = "TKT"+d.digits(10000, 99999), d.pick("billing", "technical", "general_inquiry")
		e.satisfaction = d.between(1, 5)
		return
	case "purchase":
		e.amount = d.purchaseAmount()
		fallthrough
	case "browse":
		e.views, e.seconds = d.between(1, 20), d.between(30, 3629)
	}
	e.product, e.category = "PRD"+d.digits(10000, 99998), d.pick("electronics", "clothing", "home_garden", "books", "sports")
	e.clicks, e.items, e.cartValue = d.between(1, 100), d.between(0, 20), float64(d.between(0, 999_999))/100
}

func (e *event) drawChannel(d dice) {
	device := func() string { return d.pick("desktop", "mobile", "tablet") }
	browser := func() string { return d.pick("chrome", "safari", "firefox", "edge") }
	e.channel = d.pick("web", "mobile_app", "store", "call_center", "social_media")
	if e.channel != "store" && e.channel != "call_center" {
		e.device, e.browser = device(), browser()
	}
	e.ip = d.digits(1, 254) + "." + d.digits(0, 254) + "." + d.digits(0, 254) + "." + d.digits(1, 253)
	e.agent = browser() + "/" + d.digits(90, 129) + ".0 (" + device() + "; " +
		d.pick("Windows NT 10.0", "macOS 14.0", "Linux", "iOS 17", "Android 14") + ")"
	if d.chance(0.4) {
		e.campaign = "CMP" + d.digits(100, 999)
		e.utmSource, e.utmMedium = d.pick("google", "facebook", "email", "direct"), d.pick("cpc", "organic", "referral")
	}
}

func (d dice) email() string {
	user, domain := "user"+d.digits(1000, 999_998), d.pick("gmail", "yahoo", "outlook", "icloud", "hotmail")
	if d.chance(0.1) {
		user += ".DUPLICATE"
	}
	email := user + "@" + domain + ".com"
	if !d.chance(dirtyShare) {
		return email
	}
	return d.pick(user+domain+".com", strings.ToUpper(email), "  "+email+"  ", user+"@@"+domain+".com",
		user+"@"+domain, user+".at."+domain+".com")
}

func (d dice) phone() string {
	area, exchange, line := d.digits(200, 998), d.digits(200, 998), d.digits(1000, 9998)
	bare := area + exchange + line
	if d.chance(dirtyShare) {
		return d.pick(bare, "+1-"+area+"-"+exchange+"-"+line, area+exchange, strings.Replace(bare, "0", "O", 1))
	}
	return d.pick("+1"+bare, "("+area+") "+exchange+"-"+line)
}

// place draws a city and its state, as a code or in full, and sometimes spoils either.
func (d dice) place() (city, state string) {
	places := [...]struct{ city, misspelt, code, name, dotted string }{
		{"New York", "Newyork", "NY", "New York", "N.Y."},
		{"NYC", "Nyc", "NY", "New York", "N.Y."},
		{"New York City", "Newyork City", "NY", "New York", "N.Y."},
		{"Los Angeles", "Los Angelas", "CA", "California", "Calif."},
		{"LA", "La", "CA", "California", "Calif."},
		{"San Diego", "San Diego", "CA", "California", "Calif."},
		{"San Jose", "San Jose", "CA", "California", "Calif."},
		{"Philadelphia", "Philidelphia", "PA", "Pennsylvania", "Penn."},
		{"Philly", "Phily", "PA", "Pennsylvania", "Penn."},
		{"Chicago", "Chicgao", "IL", "Illinois", "Ill."},
		{"Houston", "Huston", "TX", "Texas", "Tex."},
		{"San Antonio", "San Antonio", "TX", "Texas", "Tex."},
		{"Dallas", "Dallas", "TX", "Texas", "Tex."},
		{"Phoenix", "Pheonix", "AZ", "Arizona", "Ariz."},
	}
	p := &places[d.IntN(len(places))]
	city, state = p.city, d.pick(p.code, p.name)
	if d.chance(dirtyShare) {
		city = p.misspelt
	}
	if d.chance(dirtyShare) {
		lower := strings.ToLower(p.code)
		state = d.pick(strings.ToLower(p.name), strings.ToUpper(p.name), p.dotted, lower, p.code[:1]+lower[1:])
	}
	return city, state
}

func bronzeColumns() []column[event] {
	return []column[event]{
		long("id", func(e *event) int64 { return e.id }).mostlyUnique(),
		long("row_id", func(e *event) int64 { return e.id }).mostlyUnique(),
		timestamp("event_timestamp", func(e *event) time.Time { return e.at }).mostlyUnique(),
		text("event_id", func(e *event) string { return e.eventID }).mostlyUnique(),
		text("session_id", func(e *event) string { return e.sessionID }).mostlyUnique(),
		long("customer_id", func(e *event) int64 { return e.customer }),
		text("email_raw", func(e *event) string { return e.email }).mostlyUnique(),
		text("phone_raw", func(e *event) string { return e.phone }).mostlyUnique(),
		text("interaction_type", func(e *event) string { return e.kind }),
		text("product_id", func(e *event) string { return e.product }).mostlyUnique(),
		text("product_category", func(e *event) string { return e.category }),
		double("transaction_amount", func(e *event) float64 { return e.amount }),
		text("currency", func(e *event) string { return e.currency }),
		text("channel", func(e *event) string { return e.channel }),
		text("device_type", func(e *event) string { return e.device }),
		text("browser", func(e *event) string { return e.browser }),
		text("ip_address", func(e *event) string { return e.ip }).mostlyUnique(),
		text("city_raw", func(e *event) string { return e.city }),
		text("state_raw", func(e *event) string { return e.state }),
		text("zip_code", func(e *event) string { return e.zip }).mostlyUnique(),
		integer("page_views", func(e *event) int32 { return e.views }),
		integer("time_on_site_seconds", func(e *event) int32 { return e.seconds }).mostlyUnique(),
		double("bounce_rate", func(e *event) float64 { return choose(e.views == 1, 1.0, 0.0) }),
		integer("click_count", func(e *event) int32 { return e.clicks }),
		double("cart_value", func(e *event) float64 { return e.cartValue }).mostlyUnique(),
		integer("items_in_cart", func(e *event) int32 { return e.items }),
		text("support_ticket_id", func(e *event) string { return e.ticket }).mostlyUnique(),
		text("issue_category", func(e *event) string { return e.issue }),
		integer("satisfaction_score", func(e *event) int32 { return e.satisfaction }),
		text("campaign_id", func(e *event) string { return e.campaign }),
		text("utm_source", func(e *event) string { return e.utmSource }),
		text("utm_medium", func(e *event) string { return e.utmMedium }),
		boolean("loyalty_member", func(e *event) bool { return e.tier != "" }),
		text("loyalty_tier", func(e *event) string { return e.tier }),
		integer("points_earned", func(e *event) int32 { return e.earned }),
		integer("points_redeemed", func(e *event) int32 { return e.redeemed }),
		text("data_source", func(e *event) string { return e.source }),
		text("data_quality_flag", func(e *event) string { return e.quality }),
		text("raw_user_agent", func(e *event) string { return e.agent }),
		text("session_fingerprint", func(e *event) string { return e.fingerprint }).mostlyUnique(),
		text("interaction_payload", func(e *event) string { return e.payload }).mostlyUnique(),
	}
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

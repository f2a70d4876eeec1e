package datefmt

import "github.com/lakebook/lakebook/engine/sqlerr"

// Fault is why a text could not be read. Its value is Oracle's error number. Being a constant,
// it costs nothing when the caller goes on with a default.
type Fault sqlerr.Code

// The faults.
const (
	RepeatedElement     Fault = 1810
	MeridianWith24Hours Fault = 1818
	OutputOnlyElement   Fault = 1820
	TextLeftOver        Fault = 1830
	WrongWeekday        Fault = 1835
	NoSuchDay           Fault = 1839
	TextTooShort        Fault = 1840
	BadYear             Fault = 1841
	BadMonth            Fault = 1843
	BadWeekday          Fault = 1846
	BadDay              Fault = 1847
	BadDayOfYear        Fault = 1848
	BadHour12           Fault = 1849
	BadHour             Fault = 1850
	BadMinute           Fault = 1851
	BadSecond           Fault = 1852
	BadSecondOfDay      Fault = 1853
	BadJulianDay        Fault = 1854
	BadMeridian         Fault = 1855
	BadEra              Fault = 1856
	NotNumeric          Fault = 1858
	Mismatch            Fault = 1861
	WrongLength         Fault = 1862
	BadInterval         Fault = 1867
	IntervalTooLong     Fault = 1873
	BadZoneHour         Fault = 1874
	BadZoneMinute       Fault = 1875
	UnknownZone         Fault = 1882
)

var faultMessages = [...]struct {
	fault   Fault
	message string
}{
	{RepeatedElement, "format code appears twice (minutes are MI, months MM)"},
	{MeridianWith24Hours, "HH24 cannot be used with AM or PM"},
	{OutputOnlyElement, "format code cannot appear in date input format"},
	{TextLeftOver, "date format picture ends before converting entire input string"},
	{WrongWeekday, "day of week conflicts with the date"},
	{NoSuchDay, "date not valid for month specified"},
	{TextTooShort, "input value not long enough for date format"},
	{BadYear, "year must be between 1 and 9999"},
	{BadMonth, "not a valid month"},
	{BadWeekday, "not a valid day of the week"},
	{BadDay, "day of month must be between 1 and last day of month"},
	{BadDayOfYear, "day of year must be between 1 and 365 (366 for leap year)"},
	{BadHour12, "hour must be between 1 and 12 (HH24 reads 0 to 23)"},
	{BadHour, "hour must be between 0 and 23"},
	{BadMinute, "minutes must be between 0 and 59"},
	{BadSecond, "seconds must be between 0 and 59"},
	{BadSecondOfDay, "seconds in day must be between 0 and 86399"},
	{BadJulianDay, "Julian date must be between 1721426 and 5373484"},
	{BadMeridian, "AM or PM required"},
	{BadEra, "AD required"},
	{NotNumeric, "a non-numeric character was found where a numeric was expected"},
	{Mismatch, "literal does not match format string"},
	{WrongLength, "the numeric value does not match the length of the format item"},
	{BadInterval, "the interval is invalid"},
	{IntervalTooLong, "the leading precision of the interval is too small"},
	{BadZoneHour, "time zone hour must be between -15 and 15"},
	{BadZoneMinute, "time zone minute must be between 0 and 59"},
	{UnknownZone, "time zone region not found"},
}

func (f Fault) Error() string {
	for _, entry := range faultMessages {
		if entry.fault == f {
			return entry.message
		}
	}
	return sqlerr.Code(f).String()
}

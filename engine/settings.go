package engine

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const badSessionOption sqlerr.Code = 2248

// alterSession takes the settings that it can honour. One that would change an answer is refused.
func (st *statement) alterSession(s *syntax.AlterSession) error {
	session := st.session
	settings, timeSteps, formats := session.Settings, session.timeSteps, session.formats
	formatKinds := map[string]types.Kind{"NLS_DATE_FORMAT": types.Date, "NLS_TIMESTAMP_FORMAT": types.Timestamp, "NLS_TIMESTAMP_TZ_FORMAT": types.TimestampTZ}
	fixed := map[string]string{
		"NLS_LANGUAGE": "AMERICAN", "NLS_DATE_LANGUAGE": "AMERICAN", "NLS_TERRITORY": "AMERICA", "NLS_CALENDAR": "GREGORIAN",
		"NLS_SORT": "BINARY", "NLS_COMP": "BINARY", "NLS_NUMERIC_CHARACTERS": ".,", "NLS_CURRENCY": "$", "NLS_LENGTH_SEMANTICS": "CHAR",
	}
	for _, setting := range s.Settings {
		name, value := setting.Name.Name, strings.ToUpper(setting.Value)
		switch {
		case name == "PARALLEL_QUERY":
			settings.Workers = session.db.settings.Workers
			if degree, err := strconv.Atoi(value); err == nil && degree > 0 {
				settings.Workers = min(degree, runtime.GOMAXPROCS(0))
			} else if value == "DISABLE" {
				settings.Workers = 1
			}
		case name == "STATISTICS_LEVEL" && slices.Contains([]string{"BASIC", "TYPICAL", "ALL"}, value):
			timeSteps = value == "ALL"
		case name == "TIME_ZONE" && slices.Contains([]string{"UTC", "GMT", "+00:00", "+0:00", "00:00"}, value):
		case name == "PARALLEL_DML" || name == "PARALLEL_DDL":
			st.Note("DML and DDL run their queries in parallel just as SELECT does.")
		case name == "CURRENT_SCHEMA" || name == "CONTAINER":
			st.Note("A database has one schema and no containers, so names mean what they did.")
		case name == "TIME_ZONE":
			return sqlerr.At(setting.Name.Span(), sqlerr.Unimplemented, "the session's time zone is always UTC").
				WithHint("Convert values with AT TIME ZONE.")
		case formatKinds[name] != types.Null:
			if err := formats.Set(formatKinds[name], setting.Value); err != nil {
				return sqlerr.Place(err, setting.Name.Span())
			}
			st.Note("Conversions to and from text now use this format. Results still show datetimes as ISO 8601, unless they go through TO_CHAR.")
		case fixed[name] != "":
			if value != fixed[name] && (value != "ENGLISH" || fixed[name] != "AMERICAN") {
				return sqlerr.At(setting.Name.Span(), sqlerr.Unimplemented, "%s is always '%s'", name, fixed[name])
			}
		case strings.HasPrefix(name, "NLS_"):
			return sqlerr.At(setting.Name.Span(), sqlerr.Unimplemented, "%s cannot be set", name)
		default:
			return sqlerr.At(setting.Name.Span(), badSessionOption, "invalid option for ALTER SESSION: %s", name).
				WithHint("A session can set NLS_DATE_FORMAT and STATISTICS_LEVEL, and ENABLE, DISABLE or FORCE PARALLEL QUERY.")
		}
	}
	session.Settings, session.timeSteps, session.formats = settings, timeSteps, formats
	return nil
}

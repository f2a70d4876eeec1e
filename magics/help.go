package magics

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/render"
)

func helpMagic() magic {
	return magic{
		name: "help", usage: "[MAGIC|FUNCTION]", max: 1,
		summary: "List the magics, or explain a magic, a function or a DBMS_* procedure",
		example: "%help create_external\n%help dbms_cloud.list_objects",
		define:  withoutOptions((*call).help),
	}
}

func (c *call) help() (render.Answer, error) {
	if len(c.args) == 0 {
		text := "A cell holds any mix of SQL statements and these magics. %help NAME explains one.\n"
		for _, m := range all() {
			text += fmt.Sprintf("\n  %%%-16s %s", m.name, m.summary)
		}
		return render.Answer{Message: text}, nil
	}
	topic := strings.TrimLeft(c.args[0], "%")
	if m := lookup(topic); m != nil {
		return render.Answer{Message: m.help()}, nil
	}
	if text := RoutineHelp(topic); text != "" {
		return render.Answer{Message: text}, nil
	}
	return render.Answer{}, unknownMagic(word{text: topic})
}

// RoutineHelp explains a function or procedure, or lists a package's. It is "" for other names.
func RoutineHelp(name string) string {
	var members []string
	for _, routine := range engine.Routines() {
		if strings.EqualFold(routine.Name, name) {
			return routine.Signature + "\n\n" + routine.Help + example(routine.Example)
		}
		if strings.HasPrefix(routine.Name, strings.ToUpper(name)+".") {
			members = append(members, routine.Name)
		}
	}
	return strings.Join(members, "\n")
}

// Doc describes a magic, for completion and help.
type Doc struct {
	Name    string // With its percent sign.
	Options []string
	Words   []string // The fixed words that it takes, such as on and off.
	Help    string
}

// Docs describes every magic.
func Docs() (docs []Doc) {
	for _, m := range all() {
		doc := Doc{Name: "%" + m.name, Help: m.help()}
		options, _ := m.prepare()
		options.VisitAll(func(option *pflag.Flag) { doc.Options = append(doc.Options, "--"+option.Name) })
		for word := range strings.FieldsFuncSeq(m.usage, func(r rune) bool { return !isNameRune(r) }) {
			if word == strings.ToLower(word) {
				doc.Words = append(doc.Words, word)
			}
		}
		docs = append(docs, doc)
	}
	return docs
}

func (m *magic) synopsis() string {
	parts := []string{"%" + m.name, m.usage}
	options, _ := m.prepare()
	options.VisitAll(func(option *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(option)
		parts = append(parts, "["+strings.TrimSpace("--"+option.Name+" "+value)+"]")
	})
	switch m.takes {
	case statement:
		parts = append(parts, "QUERY")
	case anyStep:
		parts = append(parts, "STATEMENT")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func (m *magic) help() string {
	text := m.synopsis() + "\n\n" + m.summary + "."
	if options, _ := m.prepare(); options.HasFlags() {
		text += "\n\n" + strings.TrimSuffix(strings.ReplaceAll(options.FlagUsages(), "      --", "  --"), "\n")
	}
	return text + example(m.example)
}

func example(lines string) string {
	if lines == "" {
		return ""
	}
	return "\n\nExample:\n  " + strings.ReplaceAll(lines, "\n", "\n  ")
}

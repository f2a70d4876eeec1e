package kernel

import (
	"strings"

	"github.com/google/uuid"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/render"
)

// output publishes what one cell shows. A progress bar gives way to whatever comes next, so
// that the saved notebook does not depend on how long a step took.
type output struct {
	publish func(msgType string, content any)
	count   int
	shown   bool        // The cell has output other than a progress bar.
	bar     wire.Object // Identifies the progress bar, while there is one.
}

func (o *output) showProgress(bar render.Figure) {
	msgType := "update_display_data"
	if o.bar == nil {
		msgType, o.bar = "display_data", wire.Object{"display_id": uuid.NewString()}
	}
	o.publish(msgType, wire.Display{
		Data: wire.Object{"text/plain": bar.Text, "text/html": bar.HTML}, Metadata: volatile(), Transient: o.bar,
	})
}

func volatile() wire.Object { return wire.Object{"lakebook": wire.Object{"volatile": true}} }

// showAnswer publishes a step's answer, which may be empty. The table of a cell's only step
// is the cell's result.
func (o *output) showAnswer(answer render.Answer, alone bool) {
	if o.bar != nil && !o.shown {
		o.publish("clear_output", wire.Object{"wait": false})
		o.bar = nil
	}
	if len(answer.Output) > 0 {
		o.publish("stream", wire.Stream{Name: "stdout", Text: strings.Join(answer.Output, "\n") + "\n"})
		o.shown = true
	}
	for i, display := range displays(answer) {
		switch {
		case o.bar != nil:
			o.replaceBar(display)
		case alone && i == 0 && answer.Table != nil && o.count > 0:
			display.ExecutionCount = o.count
			o.publish("execute_result", display)
		default:
			o.publish("display_data", display)
		}
		o.shown = true
	}
	if o.bar != nil { // The protocol cannot remove one output among several, only empty it.
		o.replaceBar(wire.Display{Metadata: volatile()})
	}
}

func (o *output) replaceBar(display wire.Display) {
	display.Transient, o.bar = o.bar, nil
	o.publish("update_display_data", display)
}

// displays turns an answer into MIME bundles. Its timing is one of its own, since it alone varies.
func displays(answer render.Answer) (list []wire.Display) {
	about := wire.Object{}
	if answer.LakeDigest != "" {
		about["lake"] = answer.LakeDigest
	}
	if answer.Volatile {
		about["volatile"] = true
	}
	if answer.Table != nil {
		about["columns"] = describeColumns(answer.Table.Columns)
	}
	metadata := func() wire.Object {
		if len(about) == 0 {
			return wire.Object{}
		}
		return wire.Object{"lakebook": about}
	}
	if image := answer.Figure; image != nil && image.PNG != nil {
		display := wire.Display{Data: wire.Object{"text/plain": image.Text, "image/png": image.PNG}, Metadata: metadata()}
		display.Metadata["image/png"] = wire.Object{"width": image.Width, "height": image.Height}
		list, answer.Figure = append(list, display), nil
	}
	if text := answer.Text(); text != "" {
		display := wire.Display{Data: wire.Object{"text/plain": text}, Metadata: metadata()}
		if html := answer.HTML(); html != "" {
			display.Data["text/html"] = html
		}
		list = append(list, display)
	}
	if answer.Timing != "" {
		list = append(list, wire.Display{Data: wire.Object{"text/plain": answer.Timing}, Metadata: volatile()})
	}
	return list
}

func describeColumns(columns []engine.Column) []wire.Object {
	list := make([]wire.Object, len(columns))
	for i, column := range columns {
		list[i] = wire.Object{"name": column.Name, "type": column.Type.String()}
	}
	return list
}

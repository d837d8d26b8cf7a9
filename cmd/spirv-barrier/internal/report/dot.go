package report

import "io"

// NewDot returns the format for Graphviz: one graph for every input. Findings
// have no place in a graph, so they go to remarks.
func NewDot(w io.Writer, remarks Format) Format { return dot{w, remarks} }

type dot struct {
	out     io.Writer
	remarks Format
}

// noDrawing keeps the graphs in step with the inputs.
const noDrawing = "digraph {\n\"not drawn: the input is unreadable or malformed\" [shape=plain]\n}\n"

func (d dot) Write(file *File) error {
	drawing := file.Drawing
	if drawing == nil {
		drawing = []byte(noDrawing)
	}
	if _, err := d.out.Write(drawing); err != nil {
		return err
	}
	return d.remarks.Write(file)
}

// Close leaves out the summary, so that a clean run says nothing.
func (dot) Close() error { return nil }

package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

const (
	progressDelay = 500 * time.Millisecond
	barWidth      = 20
)

// Progress is a one-line progress bar that appears once a run has proved long.
// It is for one goroutine. The usual libraries for this cost more at start-up
// than checking a shader does.
type Progress struct {
	out      io.Writer // Nil when nobody is watching.
	showFrom time.Time
	width    int // Of what is on the screen.
}

// NewProgress returns a bar that draws on f, if f is a terminal.
func NewProgress(f *os.File) *Progress {
	if !Is(f) {
		return &Progress{}
	}
	return &Progress{out: f, showFrom: time.Now().Add(progressDelay)}
}

// Show draws the bar. The cursor must be on a line with no other text.
func (p *Progress) Show(done, total int) {
	if p.out == nil || total < 2 || time.Now().Before(p.showFrom) {
		return
	}
	line := fmt.Sprintf("[%-*s] %d/%d files", barWidth, strings.Repeat("=", barWidth*done/total), done, total)
	p.width = len(line)
	_, _ = io.WriteString(p.out, "\r"+line) // A lost bar is no reason to stop.
}

// Clear takes the bar off the screen until the next Show.
func (p *Progress) Clear() {
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

// Above returns a writer that clears the bar before it writes to w.
func (p *Progress) Above(w io.Writer) io.Writer { return clearing{p, w} }

type clearing struct {
	bar *Progress
	out io.Writer
}

func (c clearing) Write(data []byte) (int, error) {
	c.bar.Clear()
	return c.out.Write(data)
}

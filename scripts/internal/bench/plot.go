//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math"
)

type point struct{ bytes, milliseconds float64 }

type curve struct {
	name   string
	peer   bool
	points []point
}

// plot draws the curves on logarithmic axes, from 10 KB to 20 MB and from 1 ms to 100 s.
func plot(curves []curve) []byte {
	const left, right, top, bottom = 70.0, 690.0, 40.0, 380.0
	x := func(bytes float64) float64 { return left + (right-left)*math.Log10(bytes/1e4)/math.Log10(largest/1e4) }
	y := func(ms float64) float64 { return bottom - (bottom-top)*math.Log10(ms)/5 }

	var svg bytes.Buffer
	text := func(x, y float64, anchor, colour, s string) {
		fmt.Fprintf(&svg, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=%q fill=%q>%s</text>\n", x, y, anchor, colour, s)
	}
	grid := func(x1, y1, x2, y2 float64) {
		fmt.Fprintf(&svg, "<path d=\"M%.0f %.0f L%.0f %.0f\" stroke=\"#ddd\"/>\n", x1, y1, x2, y2)
	}
	fmt.Fprintln(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 420" font-family="sans-serif" font-size="13">`)
	fmt.Fprintln(&svg, `<rect width="720" height="420" fill="#fff"/>`)
	text(left, 22, "start", "#222", "Wall time against module size")
	for i, label := range []string{"1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s"} {
		grid(left, y(math.Pow10(i)), right, y(math.Pow10(i)))
		text(left-8, y(math.Pow10(i))+4, "end", "#555", label)
	}
	for i, label := range []string{"10 KB", "100 KB", "1 MB", "10 MB"} {
		grid(x(math.Pow10(i+4)), top, x(math.Pow10(i+4)), bottom)
		text(x(math.Pow10(i+4)), bottom+20, "middle", "#555", label)
	}
	const blue, orange = "#1f6fb2", "#c8560a"
	for _, c := range curves {
		colour, last := blue, c.points[len(c.points)-1]
		if c.peer {
			colour = orange
			text(x(last.bytes)-8, y(last.milliseconds)-6, "end", colour, c.name)
		}
		fmt.Fprintf(&svg, "<polyline fill=\"none\" stroke=%q stroke-width=\"1.5\" points=\"", colour)
		for _, p := range c.points {
			if p.bytes >= 1e4 {
				fmt.Fprintf(&svg, "%.0f,%.0f ", x(p.bytes), y(p.milliseconds))
			}
		}
		fmt.Fprintf(&svg, "\"><title>%s</title></polyline>\n", c.name)
	}
	text(right, y(10)+24, "end", blue, "spirv-barrier check, one line a shape")
	fmt.Fprintln(&svg, "</svg>")
	return svg.Bytes()
}

package report

import "testing"

func TestURI(t *testing.T) {
	for name, want := range map[string]string{
		"./a/b.spv":      "a/b.spv",
		"../a b#?%[é].h": "../a%20b%23%3F%25%5B%C3%A9%5D.h",
		"http:x":         "./http:x",
		"/src/a.comp":    "file:///src/a.comp",
		"C:/src/a.comp":  "file:///C:/src/a.comp",
	} {
		if got := uri(name); got != want {
			t.Errorf("uri(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestMessageIsNeitherLinkNorPlaceholder(t *testing.T) {
	if got, want := messageSARIF(`a[i](1) {0} \`).Text, `a\[i\](1) {{0}} \\`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

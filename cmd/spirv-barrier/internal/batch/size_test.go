package batch

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"4096": 4096, "7B": 7, "64K": 64 << 10, "64kb": 64 << 10, "256 MiB": 256 << 20, "1GiB": 1 << 30, "5Gi": 5 << 30,
		"": 0, "0": 0, "-1": 0, "K": 0, "1.5M": 0, "1iB": 0, "1KM": 0, "9000000000G": 0, "9223372036854775807": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

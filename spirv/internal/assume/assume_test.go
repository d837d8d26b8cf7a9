package assume_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
)

func parse(t *testing.T, texts ...string) (facts []assume.Fact) {
	t.Helper()
	for _, text := range texts {
		e, err := assume.Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		facts = append(facts, assume.Fact{Expr: e, Text: text})
	}
	return facts
}

// signedByte is the type of every name in these tests.
func signedByte(string) solve.Variable { return solve.Variable{Low: -128, High: 127} }

func combine(t *testing.T, texts ...string) *assume.Facts {
	t.Helper()
	facts, err := assume.Combine(parse(t, texts...), signedByte)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestFactsMeanWhatTheyDoInC(t *testing.T) {
	for text, holds := range map[string]func(a, b int64) bool{
		"a<=b":                func(a, b int64) bool { return a <= b },
		"a<-1":                func(a, _ int64) bool { return a < -1 },
		"a>b || a!=3 && b>=2": func(a, b int64) bool { return a > b || a != 3 && b >= 2 },
		"!(a<b || a==2)":      func(a, b int64) bool { return a >= b && a != 2 },
		"!(a>1 && b<=1)":      func(a, b int64) bool { return a <= 1 || b > 1 },
		"a && !b":             func(a, b int64) bool { return a != 0 && b == 0 },
		"a==true":             func(a, _ int64) bool { return a == 1 },
		"a-b*2+1==0x3u":       func(a, b int64) bool { return a-b*2+1 == 3 },
		"a%3==-1":             func(a, _ int64) bool { return a%3 == -1 },
		"a/b==-2":             func(a, b int64) bool { return b != 0 && a/b == -2 },
		"((a&6)|1)==(b^2)":    func(a, b int64) bool { return a&6|1 == b^2 },
		"a>>1 < b<<2":         func(a, b int64) bool { return a>>1 < b<<2 },
		"a*4294967296>0":      func(a, _ int64) bool { return a > 0 },
	} {
		facts := assume.Facts{All: parse(t, text)}
		for a := int64(-8); a <= 8; a++ {
			for b := int64(-8); b <= 8; b++ {
				if got := facts.Cost(map[string]int64{"a": a, "b": b}) == 0; got != holds(a, b) {
					t.Fatalf("%s is %v for a=%d, b=%d", text, got, a, b)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	got := parse(t, "range + pc.size[2].x < spec[7] * range && pc.type")[0].Names()
	if want := []string{"pc.size[2].x", "pc.type", "range", "spec[7]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "expected operand",
		"a<":                               "expected operand",
		"a+1":                              "no condition",
		"1<2":                              "names no input",
		"a<1.5":                            "no whole number",
		"a<1099511627776":                  "below 2^40",
		"a<b<c":                            "a<b && b<c",
		"a&3==0":                           "parentheses",
		"a<<1+b>0":                         "parentheses",
		"a&^b>0":                           "no operator of C",
		"^a>0":                             "before a value",
		"min(a,b)>0":                       "only names",
		"a[i]>0":                           "constant indexes",
		strings.Repeat("a>0&&", 200) + "a": "longer than",
	} {
		if _, err := assume.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

// Proofs take a domain for granted, so it must hold every value that obeys the facts.
func TestDomains(t *testing.T) {
	for text, want := range map[string]solve.Variable{
		"a<10 && a>=-3":       {Low: -3, High: 9},
		"10>=a && 2+1<a":      {Low: 4, High: 10},
		"a==7":                {Low: 7, High: 7},
		"a!=127 && a!=-128":   {Low: -127, High: 126},
		"a!=5":                {Low: -128, High: 127},
		"a<10 || a>20":        {Low: -128, High: 127},
		"a%8==3":              {Low: -128, High: 127, Modulus: 8, Remainder: 3},
		"a%8!=3":              {Low: -128, High: 127},
		"(a&15)==2":           {Low: -128, High: 127, Modulus: 16, Remainder: 2},
		"(a&6)==2":            {Low: -128, High: 127},
		"a%4==0 && a%16==0":   {Low: -128, High: 127, Modulus: 16},
		"a%16==0 && a%4==0":   {Low: -128, High: 127, Modulus: 16},
		"a>0 && a%4==0 && !0": {Low: 1, High: 127, Modulus: 4},
	} {
		facts := combine(t, text)
		got := facts.Domains["a"]
		if got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
		for a := int64(-128); a <= 127; a++ {
			inDomain := got.Low <= a && a <= got.High && (a-got.Remainder)%max(got.Modulus, 1) == 0
			if facts.Cost(map[string]int64{"a": a}) == 0 && !inDomain {
				t.Errorf("%s: %+v leaves out %d", text, got, a)
			}
		}
	}
}

func TestContradictionNamesOnlyItsFacts(t *testing.T) {
	for want, texts := range map[string][]string{
		"a<4 and a>9 contradict each other":         {"b>0", "a<4", "a!=b", "a>9"},
		"a<b and b<a contradict each other":         {"a<b", "b<a", "c==1"},
		"a%4==1 and a%2==0 contradict each other":   {"a%4==1", "a%2==0"},
		"no value was found for which a>127 holds":  {"b>0", "a>127"},
		"no value was found for which a/0==1 holds": {"a/0==1"},
	} {
		if _, err := assume.Combine(parse(t, texts...), signedByte); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", texts, err, want)
		}
	}
}

func TestObey(t *testing.T) {
	facts := combine(t, "dst>=src+count", "count%8==0")
	wanted := func(string) int64 { return 5 }
	got, ok := facts.Obey(wanted, map[string]int64{"src": 40, "count": 16})
	if want := map[string]int64{"src": 40, "count": 16, "dst": 56}; !ok || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, ok, want)
	}
	for _, fixed := range []map[string]int64{{"count": 7}, {"src": 120, "count": 8}} {
		if got, ok := facts.Obey(wanted, fixed); ok {
			t.Errorf("with %v it found %v", fixed, got)
		}
	}
}

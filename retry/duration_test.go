package retry

import (
	"math"
	"regexp"
	"testing"
	"time"
)

func TestDurationParse(t *testing.T) {
	valid := map[Duration]time.Duration{
		"":             0,
		"0s":           0,
		"500ms":        500 * time.Millisecond,
		"1h2m3s4ms":    time.Hour + 2*time.Minute + 3*time.Second + 4*time.Millisecond,
		"10s30m1h":     90*time.Minute + 10*time.Second,
		"100ms200ms":   300 * time.Millisecond,
		"00060m":       time.Hour,
		"99999h99999h": 199998 * time.Hour,
	}
	for d, want := range valid {
		if got, err := d.Parse(); got != want || err != nil {
			t.Errorf("%q.Parse() = %v, %v; want %v", d, got, err, want)
		}
	}
	for _, d := range []Duration{"0", "1", "s", "1m1", "1d", "1us", "1.5h", "-1s", "+1s", "100000s", "1h1m1s1ms1h", " 1s", "1s\n", "1S"} {
		if got, err := d.Parse(); err == nil {
			t.Errorf("%q.Parse() = %v; want an error", d, got)
		}
	}
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"1s", "1h2m3s4ms", "1ms1m1s", "99999h", "100000h", "1.5s", "1mss"} {
		f.Add(seed)
	}
	grammar := regexp.MustCompile(`^([0-9]{1,5}(h|m|s|ms)){0,4}$`)
	f.Fuzz(func(t *testing.T, s string) {
		got, err := Duration(s).Parse()
		if (err == nil) != grammar.MatchString(s) {
			t.Fatalf("Parse(%q): error %v disagrees with the grammar", s, err)
		}
		if want, _ := time.ParseDuration(s); err == nil && got != want {
			t.Fatalf("Parse(%q) = %v; want %v", s, got, want)
		}
	})
}

func TestGRPCTimeoutHeader(t *testing.T) {
	tests := []struct {
		header string
		length time.Duration
	}{
		{"1n", 1},
		{"99999999n", 99999999},
		{"100000u", 100 * time.Millisecond},
		{"100000m", 100 * time.Second},
		{"360000S", 100 * time.Hour},
		{"6000000M", 100000 * time.Hour},
		{"2562048H", math.MaxInt64},
	}
	for _, tt := range tests {
		if got, ok := parseGRPCTimeout(tt.header); got != tt.length || !ok {
			t.Errorf("parseGRPCTimeout(%q) = %v, %v; want %v", tt.header, got, ok, tt.length)
		}
		if got := formatGRPCTimeout(tt.length); got != tt.header {
			t.Errorf("formatGRPCTimeout(%v) = %q; want %q", tt.length, got, tt.header)
		}
	}
}

func FuzzGRPCTimeout(f *testing.F) {
	for _, seed := range []string{"1S", "0n", "99999999H", "123456789n", "1s", "-1S", "S", "12345678u", "1SS"} {
		f.Add(seed)
	}
	grammar := regexp.MustCompile(`^[0-9]{1,8}[HMSmun]$`)
	f.Fuzz(func(t *testing.T, s string) {
		d, ok := parseGRPCTimeout(s)
		if ok != grammar.MatchString(s) || d < 0 {
			t.Fatalf("parseGRPCTimeout(%q) = %v, %v", s, d, ok)
		}
		header := formatGRPCTimeout(d)
		if again, ok := parseGRPCTimeout(header); !ok || again < d || again-d > d/10000+1 {
			t.Fatalf("%v was written as %q, which reads as %v, %v", d, header, again, ok)
		}
	})
}

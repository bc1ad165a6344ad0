package retry

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A grpc-timeout header is up to eight digits and one of these units.
var grpcUnits = [...]struct {
	letter string
	length time.Duration
}{
	{"n", time.Nanosecond},
	{"u", time.Microsecond},
	{"m", time.Millisecond},
	{"S", time.Second},
	{"M", time.Minute},
	{"H", time.Hour},
}

const (
	grpcTimeoutHeader = "Grpc-Timeout"
	maxGRPCDigits     = 8
	maxGRPCNumber     = 99_999_999
)

func isGRPC(h http.Header) bool {
	const prefix = "application/grpc"
	v := h["Content-Type"]
	return len(v) > 0 && len(v[0]) >= len(prefix) && strings.EqualFold(v[0][:len(prefix)], prefix)
}

func parseGRPCTimeout(s string) (time.Duration, bool) {
	n, digits := leadingNumber(s, maxGRPCDigits)
	if digits == 0 {
		return 0, false
	}
	for _, unit := range grpcUnits {
		if s[digits:] != unit.letter {
			continue
		}
		if n > math.MaxInt64/unit.length {
			return math.MaxInt64, true
		}
		return n * unit.length, true
	}
	return 0, false
}

// formatGRPCTimeout writes d in the finest unit that fits. It rounds up, so
// that the backend does not give up before we do.
func formatGRPCTimeout(d time.Duration) string {
	for _, unit := range grpcUnits {
		if n := (max(d, 1)-1)/unit.length + 1; n <= maxGRPCNumber {
			return strconv.FormatInt(int64(n), 10) + unit.letter
		}
	}
	panic("unreachable: every Duration fits in eight digits of hours")
}

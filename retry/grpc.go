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
	grpcTimeoutHeader  = "Grpc-Timeout"
	grpcPushbackHeader = "Grpc-Retry-Pushback-Ms"
	grpcAttemptsHeader = "Grpc-Previous-Rpc-Attempts"

	maxGRPCDigits = 8
	maxGRPCNumber = 99_999_999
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

// pushback reads what a gRPC backend says about a retry in the response that
// failed a call. If it says anything, a negative wait means not to retry. So
// does a value that is malformed or repeated, as in gRPC's own clients.
func pushback(h http.Header) (wait time.Duration, said bool) {
	values := h[grpcPushbackHeader]
	if len(values) == 0 {
		return 0, false
	}
	ms, err := strconv.ParseInt(values[0], 10, 64)
	if err != nil || ms < 0 || len(values) > 1 {
		return -1, true
	}
	return time.Duration(min(ms, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond, true
}

// countAttempts tells a backend that retries came before this attempt. It adds
// them to those that the client has counted in h.
func countAttempts(h http.Header, retries int) {
	earlier, err := strconv.ParseUint(h.Get(grpcAttemptsHeader), 10, 16)
	if err != nil {
		earlier = 0
	}
	h.Set(grpcAttemptsHeader, strconv.Itoa(int(earlier)+retries))
}

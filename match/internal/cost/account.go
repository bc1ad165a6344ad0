package cost

import (
	"errors"
	"fmt"
	"math"
)

// Steps is an amount of work. It is a float so that the price of a condition
// which doubles a value a hundred times does not overflow.
type Steps float64

// The default limits of a route.
const (
	CompileLimit Steps = 25e6
	RunLimit     Steps = 1e6
)

const (
	// ValueSize is the length of a path or another value that prices assume.
	ValueSize = 1 << 10
	// MaxSize is the length beyond which a value earns a match no more time.
	MaxSize = 16 * ValueSize
)

// Unlimited is more than any limit.
const Unlimited Steps = math.MaxFloat64

// ErrOver is in every error about a limit.
var ErrOver = errors.New("over the match budget")

// An Account holds what a route has spent. The zero value has the default limits.
type Account struct {
	Times    int // multiplies the limits
	compiled Steps
	share    *Share // made on demand, since most routes have no costly match
}

// Scale returns a default limit as it stands for this account.
func (a *Account) Scale(limit Steps) Steps { return limit * Steps(max(a.Times, 1)) }

// CompileLeft returns how much may still be spent on compiling.
func (a *Account) CompileLeft() Steps { return a.Scale(CompileLimit) - a.compiled }

// Compile pays for work that is about to be done, or refuses it.
func (a *Account) Compile(price Steps) error {
	if price > a.CompileLeft() {
		return overLimit("to compile", price, a.compiled, a.Scale(CompileLimit))
	}
	a.compiled += price
	return nil
}

// Run pays for work that each request may cause, or refuses it.
func (a *Account) Run(price Steps) error {
	s := a.Share()
	if !(s.promised+price <= s.limit) { // also if the price is not a number
		return overLimit("for a request", price, s.promised, s.limit)
	}
	s.promised += price
	return nil
}

// Promised returns the sum of what was paid with Run.
func (a *Account) Promised() Steps {
	if a.share == nil {
		return 0
	}
	return a.share.promised
}

// Refund takes back what was paid with Run since Promised returned before.
func (a *Account) Refund(before Steps) {
	if a.share != nil {
		a.share.promised = before
	}
}

func overLimit(purpose string, price, spent, limit Steps) error {
	if spent == 0 {
		return fmt.Errorf("%w: it costs %.10g steps %s, and a route's limit is %.0f", ErrOver, price, purpose, limit)
	}
	return fmt.Errorf("%w: it costs %.10g steps %s on top of the %.0f that the route has spent, and a route's limit is %.0f",
		ErrOver, price, purpose, spent, limit)
}

// A Share divides a route's limit among its matches, in proportion to their
// prices. It is final once the route is compiled.
type Share struct{ limit, promised Steps }

// Share returns what the route's matches keep, to ask how long they may run.
func (a *Account) Share() *Share {
	if a.share == nil {
		a.share = &Share{limit: a.Scale(RunLimit)}
	}
	return a.share
}

// Unscaled returns the steps that are the same part of the default limit as spent is
// of this route's.
func (s *Share) Unscaled(spent Steps) Steps { return spent * RunLimit / s.limit }

// Allowance returns what a match that paid price may spend on a request whose
// longest value has the given size. It is never less than price.
func (s *Share) Allowance(price Steps, size int) Steps {
	return price * (s.limit / max(s.promised, 1)) * Steps(min(max(size, ValueSize), MaxSize)) / ValueSize
}

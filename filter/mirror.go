package filter

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/routekit/routekit/target"
)

// A Mirror asks for a copy of some requests to go to another backend, whose
// responses are ignored. It changes nothing in an [Exchange], so it is not a
// [Filter]: a proxy calls [Mirror.Sample] and sends the copy itself.
type Mirror struct {
	BackendRef target.BackendRef `json:"backendRef"`
	// At most one of Percent and Fraction is set. With neither, every request
	// is copied.
	Percent  *int      `json:"percent,omitempty"`
	Fraction *Fraction `json:"fraction,omitempty"`
}

// A Fraction is a share of requests.
type Fraction struct {
	Numerator   int `json:"numerator"`
	Denominator int `json:"denominator,omitempty"` // 100 by default
}

// Validate reports why m cannot be carried out, if it cannot.
func (m *Mirror) Validate() error {
	if m.Percent != nil && m.Fraction != nil {
		return errors.New("percent and fraction are both set")
	}
	if f := m.fraction(); f.Numerator < 0 || f.Numerator > f.Denominator {
		return fmt.Errorf("cannot mirror %d of every %d requests", f.Numerator, f.Denominator)
	}
	return nil
}

func (m *Mirror) fraction() Fraction {
	switch {
	case m.Percent != nil:
		return Fraction{*m.Percent, 100}
	case m.Fraction != nil:
		return Fraction{m.Fraction.Numerator, cmp.Or(m.Fraction.Denominator, 100)}
	}
	return Fraction{1, 1}
}

// Share returns the share of requests to copy, with a Denominator above zero.
// An invalid Mirror copies none.
func (m *Mirror) Share() Fraction {
	if m.Validate() != nil {
		return Fraction{0, 1}
	}
	return m.fraction()
}

// Sample decides whether to copy one request. It uses intN as [target.Pick] does.
func (m *Mirror) Sample(intN func(n int) int) bool {
	f := m.Share()
	weights := [...]int{f.Numerator, f.Denominator - f.Numerator}
	return target.Pick(len(weights), func(i int) int { return weights[i] }, intN) == 0
}

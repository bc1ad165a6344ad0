package expr

import (
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/routekit/routekit/match/internal/cost"
)

// This file works out the price of a condition without running it. It follows every
// branch, with the shapes of values in place of values. Where it has to guess, as at
// the number of headers, the meter holds the condition to the guess.

// What a request is taken to hold, beside values of cost.ValueSize.
const (
	shortSize     = 64 // of a name, a method, or a number as text
	entries       = 24 // of the headers, the query or the cookies
	nestedEntries = 2  // the same, for a loop inside another such loop

	runTimePatternPrice = 100_000
)

// A shape bounds a value. The zero shape is that of a number or a bool.
type shape struct {
	weight    cost.Steps
	count     cost.Steps // of elements or entries
	part      *shape     // bounds every element, key and value
	isMap     bool
	ofRequest bool
}

func (s shape) inner() shape {
	if s.part == nil {
		return shape{}
	}
	return *s.part
}

// either returns a shape that bounds both.
func either(a, b shape) shape {
	s := shape{weight: max(a.weight, b.weight), count: max(a.count, b.count), isMap: a.isMap && b.isMap}
	if a.part != nil || b.part != nil {
		s.part = new(either(a.inner(), b.inner()))
	}
	return s
}

func literalWeight(v ref.Val) cost.Steps {
	switch v := v.(type) {
	case types.String:
		return cost.Steps(len(v))
	case types.Bytes:
		return cost.Steps(len(v))
	}
	return 0
}

type estimator struct {
	regexps regexps
	price   cost.Steps
	lookups map[string]cost.Steps // in each of the request's maps
}

// A scope is the place of a node among the loops.
type scope struct {
	variable    string
	shape       shape
	outer       *scope
	depth       int
	runs        cost.Steps // of the node, in one evaluation
	overRequest bool       // some loop ranges over a map of the request
}

func estimate(root ast.Expr, regexps regexps) cost.Steps {
	x := estimator{regexps: regexps, price: runPrice, lookups: map[string]cost.Steps{}}
	x.visit(root, &scope{runs: 1})
	for name, n := range x.lookups {
		each := cost.Steps(lookupPrice + pairBytePrice*cost.ValueSize)
		if name == "request.headers" {
			each = lookupPrice + 2*cost.ValueSize
		}
		x.price += min(n, maxLookups+1) * each
		if n > maxLookups {
			x.price += entries * entryWeight
		}
	}
	return x.price
}

func (x *estimator) visit(e ast.Expr, in *scope) shape {
	x.price += in.runs * ownPrice(e, in.depth)
	switch e.Kind() {
	case ast.LiteralKind:
		return shape{weight: literalWeight(e.AsLiteral())}
	case ast.IdentKind:
		return x.variable(e.AsIdent(), in)
	case ast.SelectKind:
		return x.visit(e.AsSelect().Operand(), in).inner()
	case ast.CallKind:
		return x.call(e, in)
	case ast.ComprehensionKind:
		return x.loop(e.AsComprehension(), in)
	}
	var whole, part shape
	add := func(s shape, overhead cost.Steps) {
		whole.weight, part = whole.weight+overhead+s.weight, either(part, s)
	}
	switch e.Kind() {
	case ast.ListKind:
		for _, element := range e.AsList().Elements() {
			add(x.visit(element, in), elementWeight)
			whole.count++
		}
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			add(x.operand(entry.AsMapEntry().Key(), asKey, in), entryWeight)
			add(x.visit(entry.AsMapEntry().Value(), in), 0)
			whole.count, whole.isMap = whole.count+1, true
		}
	case ast.StructKind: // such as google.protobuf.ListValue, which stands for its field
		for _, field := range e.AsStruct().Fields() {
			whole = either(whole, x.operand(field.AsStructField().Value(), inMessage, in))
		}
		return whole
	}
	whole.part = &part
	return whole
}

func (x *estimator) variable(name string, in *scope) shape {
	for s := in; s != nil; s = s.outer {
		if s.variable == name {
			return s.shape
		}
	}
	value := shape{weight: cost.ValueSize}
	switch name = strings.TrimPrefix(name, "."); name {
	case "request.host":
		x.price += 2 * cost.ValueSize
		return value
	case "request.path":
		return value
	case "request.scheme", "request.method", "source.address":
		return shape{weight: shortSize}
	case "request.headers", "request.query", "request.cookies":
		x.lookups[name] += in.runs
		return shape{weight: entries * (entryWeight + shortSize + cost.ValueSize), count: entries, part: &value, isMap: true, ofRequest: true}
	}
	return shape{}
}

func (x *estimator) operand(e ast.Expr, u use, in *scope) shape {
	s := x.visit(e, in)
	if u.rate > 0 && (s.part == nil || s.isMap && u.maps || !s.isMap && u.lists) {
		x.price += in.runs * u.rate * s.weight
	}
	return s
}

func (x *estimator) call(e ast.Expr, in *scope) shape {
	function, operands := e.AsCall().FunctionName(), operands(e.AsCall())
	shapes := make([]shape, len(operands))
	for i, operand := range operands {
		shapes[i] = x.operand(operand, useOf(function, operands, i), in)
	}
	switch function {
	case operators.Add:
		sum := either(shapes[0], shapes[1])
		sum.weight, sum.count = shapes[0].weight+shapes[1].weight, shapes[0].count+shapes[1].count
		return sum
	case operators.Conditional:
		return either(shapes[1], shapes[2])
	case operators.Index:
		return shapes[0].inner()
	case overloads.TypeConvertDyn:
		return shapes[0]
	case overloads.TypeConvertString, overloads.TypeConvertBytes:
		return shape{weight: max(shapes[0].weight, shortSize)}
	case overloads.Size:
		if shapes[0].ofRequest {
			x.price += entries * entryWeight
		}
	case overloads.Matches:
		if re := x.regexps[e.ID()]; re != nil {
			x.price += in.runs * re.Price(shapes[0].weight)
		} else {
			x.price += in.runs * (runTimePatternPrice + shapes[0].weight + shapes[1].weight)
		}
	}
	return shape{}
}

// loop prices a macro. Each step gives a bool, a number, or one more element of a list.
func (x *estimator) loop(c ast.ComprehensionExpr, in *scope) shape {
	over := x.visit(c.IterRange(), in)
	x.visit(c.AccuInit(), in)
	x.visit(c.Result(), in)
	body := &scope{variable: c.IterVar(), shape: over.inner(), outer: in, depth: in.depth + 1, overRequest: in.overRequest}
	if over.ofRequest {
		x.price += entries*entryWeight + in.runs*entries*elementWeight
		if body.shape = (shape{weight: shortSize}); in.overRequest {
			over.count = nestedEntries
		}
		body.overRequest = true
	}
	body.runs = in.runs * over.count
	x.visit(c.LoopCondition(), body)
	step := x.visit(c.LoopStep(), body)
	result := shape{weight: over.count * step.weight, count: over.count * step.count, part: step.part}
	x.price += in.runs * result.weight // so that a value cannot grow for free
	return result
}

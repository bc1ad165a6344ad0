package expr

import (
	"math"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"

	"github.com/routekit/routekit/match/internal/cost"
)

// This file is the price list. CEL's own cost model does not serve here: it charges
// for a call once that has returned, counts a list as its length whatever it holds,
// and leaves out parsing and type-checking.

// The prices of running. A value's weight is what it costs to go through all of it.
const (
	runPrice      = 500 // to start and end an evaluation
	nodePrice     = 120
	scopePrice    = 30  // for a node, and each loop around it
	elementWeight = 180 // beside the element's own
	entryWeight   = 500 // beside the key's and the value's

	lookupPrice   = 200 // of a header, a parameter or a cookie
	pairBytePrice = 6   // to look through a query or cookies
	timeZonePrice = 100_000
	messagePrice  = 5000
	messageRate   = 64
)

// parsePrice goes by the punctuation, since the parser's time goes into operators and brackets.
func parsePrice(source string) cost.Steps {
	price := 20_000 + 300*len(source) + 8000*strings.Count(source, "in")
	for i, c := range []byte(source) {
		switch {
		case c == '-' && (i+1 == len(source) || source[i+1] < 'A'): // a sign takes a long look ahead
			price += 50_000
		case strings.IndexByte("([{", c) >= 0:
			price += 20_000
		case strings.IndexByte("!%&*+,-./:<=>?|", c) >= 0:
			price += 8000
		}
	}
	return cost.Steps(price)
}

// checkPrice bounds the work of the type checker. It copies what it knows at each
// call, and writes out each type at every level. Types can grow by a level with each
// list, and double with each map whose keys are not plain, as in {x: x}.
func checkPrice(root ast.Expr) cost.Steps {
	var nodes, calls, levels, doublings float64
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		nodes++
		switch e.Kind() {
		case ast.CallKind:
			if calls++; e.AsCall().FunctionName() == overloads.TypeConvertType {
				levels++
			}
		case ast.ListKind:
			if list := e.AsList(); list.Size() == 0 || !isLiteralList(e) {
				levels++
			}
		case ast.MapKind:
			levels++
			if m := e.AsMap(); m.Size() == 0 || !isLiteral(m.Entries()[0].AsMapEntry().Key()) {
				doublings++
			}
		}
	}))
	return cost.Steps(nodes*(2000+30*levels*levels*math.Exp2(doublings)) + 250*(calls+levels)*(calls+levels))
}

func isLiteral(e ast.Expr) bool { return e.Kind() == ast.LiteralKind }

func isLiteralList(e ast.Expr) bool {
	if e.Kind() != ast.ListKind {
		return false
	}
	for _, element := range e.AsList().Elements() {
		if !isLiteral(element) {
			return false
		}
	}
	return true
}

// A use says how much of an operand an operation goes through.
type use struct {
	rate        cost.Steps // for each unit of weight; 0 if its size does not matter
	lists, maps bool       // it goes through these, and not only through text
	flatten     bool       // a sum of lists is lazy, and would get slower with each term
}

var (
	wholly    = use{rate: 1, lists: true, maps: true}
	asKey     = use{rate: 4, lists: true, maps: true} // an error quotes a missing one
	inMessage = use{rate: messageRate, lists: true, maps: true}
)

// operands returns the target and the arguments of a call.
func operands(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

// useOf returns the use that a function makes of its i'th operand. Every function's
// work is in line with the weight of its operands, but for that of matches.
func useOf(function string, operands []ast.Expr, i int) use {
	switch function {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.NotStrictlyFalse,
		overloads.TypeConvertDyn, overloads.TypeConvertType, overloads.Matches:
		return use{}
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
		overloads.StartsWith, overloads.EndsWith:
		if !isLiteral(operands[i]) && isLiteral(operands[1-i]) {
			return use{} // the literal bounds the work
		}
		return wholly
	case operators.Index:
		if i == 0 {
			return use{}
		}
		return asKey
	case operators.In, operators.OldIn:
		if i == 0 {
			return wholly
		}
		return use{rate: 1, lists: !isLiteralList(operands[i])} // which is made a set
	case operators.Add:
		if isAccumulator(operands[0]) {
			return use{} // it grows in place
		}
		return use{rate: 1, lists: true, flatten: true}
	case overloads.Size:
		return use{rate: 2}
	case overloads.Contains:
		return use{rate: 4}
	}
	return use{rate: 24} // a conversion, which parses or quotes text
}

// isAccumulator reports whether e is the variable in which a macro gathers its result.
func isAccumulator(e ast.Expr) bool {
	return e.Kind() == ast.IdentKind && strings.HasPrefix(e.AsIdent(), "@")
}

// ownPrice returns what a node costs whatever its operands are, inside that many loops.
func ownPrice(e ast.Expr, depth int) cost.Steps {
	switch e.Kind() {
	case ast.LiteralKind:
		return nodePrice / 4
	case ast.StructKind:
		return messagePrice
	case ast.SelectKind:
		return nodePrice + asKey.rate*cost.Steps(len(e.AsSelect().FieldName()))
	case ast.MapKind:
		return cost.Steps(1+e.AsMap().Size()) * entryWeight
	case ast.ListKind:
		return 2 * nodePrice
	case ast.ComprehensionKind:
		return 4 * nodePrice
	case ast.CallKind:
		// As in getHours("Europe/Paris"), which reads a file each time.
		if call := e.AsCall(); strings.HasPrefix(call.FunctionName(), "get") && len(call.Args()) > 0 {
			return timeZonePrice
		}
	}
	return nodePrice + scopePrice*cost.Steps(depth)
}

package expr

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/routekit/routekit/match/internal/cost"
)

// This file makes a condition pay as it runs. It wraps each step of a loop, and each
// operand whose size matters, in a call that charges the meter. So an operation is
// paid for before it starts. Most conditions only compare with literals, and get none.

// tollFunction is a name that no condition can spell.
const tollFunction = "@toll"

type tolls struct {
	tree    *ast.AST
	regexps regexps
	factory ast.ExprFactory
	lastID  int64
	byID    map[int64]toll
	fixed   cost.Steps // the price of all that is in no loop
}

// addTolls rewrites a checked tree.
func addTolls(tree *ast.AST, regexps regexps) *tolls {
	t := &tolls{tree: tree, regexps: regexps, factory: ast.NewExprFactory(), lastID: ast.MaxID(tree), byID: map[int64]toll{}}
	t.fixed = runPrice + t.visit(tree.Expr(), 0)
	return t
}

// visit rewrites e, and returns the part of its price that no toll collects.
func (t *tolls) visit(e ast.Expr, depth int) cost.Steps {
	fixed, f := ownPrice(e, depth), t.factory
	operand := func(e ast.Expr, u use) ast.Expr {
		fixed += t.visit(e, depth)
		if isLiteral(e) {
			fixed += u.rate * literalWeight(e.AsLiteral())
		} else if u.applies(t.tree.GetType(e.ID())) {
			return t.wrap(e, toll{use: u})
		}
		return e
	}
	switch e.Kind() {
	case ast.SelectKind:
		operand(e.AsSelect().Operand(), use{})
	case ast.ListKind:
		for _, element := range e.AsList().Elements() {
			operand(element, use{})
		}
	case ast.MapKind:
		var entries []ast.EntryExpr
		for _, entry := range e.AsMap().Entries() {
			old := entry.AsMapEntry()
			entries = append(entries, f.NewMapEntry(entry.ID(), operand(old.Key(), asKey), operand(old.Value(), use{}), false))
		}
		e.SetKindCase(f.NewMap(e.ID(), entries))
	case ast.StructKind:
		var fields []ast.EntryExpr
		for _, field := range e.AsStruct().Fields() {
			old := field.AsStructField()
			fields = append(fields, f.NewStructField(field.ID(), old.Name(), operand(old.Value(), inMessage), false))
		}
		e.SetKindCase(f.NewStruct(e.ID(), e.AsStruct().TypeName(), fields))
	case ast.CallKind:
		function, old := e.AsCall().FunctionName(), operands(e.AsCall())
		args := make([]ast.Expr, len(old))
		for i := range old {
			args[i] = operand(old[i], useOf(function, old, i))
		}
		e.SetKindCase(f.NewCall(e.ID(), function, args...)) // the overload is chosen, so a target is just an argument
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		step := t.wrap(c.LoopStep(), toll{fixed: t.visit(c.LoopCondition(), depth+1) + t.visit(c.LoopStep(), depth+1)})
		e.SetKindCase(f.NewComprehension(e.ID(), operand(c.IterRange(), use{}), c.IterVar(), c.AccuVar(),
			operand(c.AccuInit(), use{}), c.LoopCondition(), step, operand(c.Result(), use{})))
	}
	return fixed
}

// applies reports whether a value of that type can cost anything in this use.
func (u use) applies(to *types.Type) bool {
	switch to.Kind() {
	case types.BoolKind, types.IntKind, types.UintKind, types.DoubleKind, types.DurationKind, types.TimestampKind:
		return false
	case types.ListKind:
		return u.lists
	case types.MapKind:
		return u.maps
	}
	return u.rate > 0
}

func (t *tolls) wrap(e ast.Expr, charge toll) ast.Expr {
	t.lastID++
	t.byID[t.lastID] = charge
	return t.factory.NewCall(t.lastID, tollFunction, e)
}

// plan puts our own steps in place of the tolls, and of the calls of matches.
func (t *tolls) plan(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := step.(interpreter.InterpretableCall)
	switch {
	case ok && call.Function() == tollFunction:
		charge := t.byID[call.ID()]
		charge.id, charge.operand = call.ID(), call.Args()[0]
		return &charge, nil
	case ok && call.Function() == overloads.Matches:
		return &matchesCall{call.ID(), call.Args()[0], call.Args()[1], t.regexps[call.ID()]}, nil
	}
	return step, nil
}

// A toll charges a fixed price and the use of its operand, and passes the operand on.
type toll struct {
	id      int64
	operand interpreter.InterpretableV2
	fixed   cost.Steps
	use     use
}

func (t *toll) ID() int64                                { return t.id }
func (t *toll) Eval(vars interpreter.Activation) ref.Val { return t.Exec(interpreter.AsFrame(vars)) }

func (t *toll) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	m := meterOf(frame)
	if t.fixed > 0 {
		m.pay(t.fixed)
		return t.operand.Exec(frame)
	}
	return m.weigh(t.operand.Exec(frame), t.use)
}

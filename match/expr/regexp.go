package expr

import (
	"errors"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/routekit/routekit/match/internal/automaton"
	"github.com/routekit/routekit/match/internal/cost"
)

// This file runs CEL's function matches on package automaton, so that a pattern has
// the same price inside a condition as outside.

// regexps holds the literal patterns of a condition, by the ID of their call.
type regexps map[int64]*automaton.Automaton

func compileRegexps(tree *ast.AST, account *cost.Account) (all regexps, err error) {
	all = regexps{}
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if err != nil || e.Kind() != ast.CallKind || e.AsCall().FunctionName() != overloads.Matches {
			return
		}
		operand := operands(e.AsCall())[1]
		pattern, isLiteral := operand.AsLiteral().(types.String)
		if !isLiteral {
			return
		}
		re, fault := automaton.Parse(string(pattern), account.Times, account.Compile)
		if fault != nil {
			err = errorAt(tree.SourceInfo().GetStartLocation(operand.ID()), fault.Error())
			return
		}
		all[e.ID()] = new(automaton.Anywhere(re, account))
	}))
	return all, err
}

type matchesCall struct {
	id            int64
	text, pattern interpreter.InterpretableV2
	compiled      *automaton.Automaton // nil if the pattern is not a literal
}

func (c *matchesCall) ID() int64 { return c.id }

func (c *matchesCall) Eval(vars interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(vars))
}

func (c *matchesCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	value := c.text.Exec(frame)
	text, ok := value.(types.String)
	if !ok {
		return types.MaybeNoSuchOverloadErr(value)
	}
	m, compiled := meterOf(frame), c.compiled
	if compiled == nil {
		value = c.pattern.Exec(frame)
		pattern, ok := value.(types.String)
		if !ok {
			return types.MaybeNoSuchOverloadErr(value)
		}
		m.pay(cost.Steps(len(pattern))) // finding its price reads it
		re, err := automaton.Parse(string(pattern), m.times, func(price cost.Steps) error { m.pay(price); return nil })
		if errors.Is(err, cost.ErrOver) {
			m.stop()
		} else if err != nil {
			return types.WrapErr(err)
		}
		compiled = new(automaton.Anywhere(re, nil))
	}
	m.pay(compiled.Price(cost.Steps(len(text))))
	return types.Bool(compiled.Matches(string(text)))
}

package expr

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"

	"github.com/routekit/routekit/match"
)

const costLimit = 100_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	}
	for _, name := range []string{"request.scheme", "request.host", "request.method", "request.path", "source.address"} {
		options = append(options, cel.Variable(name, cel.StringType))
	}
	for _, name := range []string{"request.headers", "request.query", "request.cookies"} {
		options = append(options, cel.Variable(name, cel.MapType(cel.StringType, cel.StringType)))
	}
	return cel.NewEnv(options...)
})

// Compile parses and type-checks a CEL expression. An error is one line, and
// gives the place of the fault in the expression.
func Compile(source string) (match.Func, error) {
	env, err := environment()
	if err != nil {
		return nil, fmt.Errorf("setting up CEL: %w", err)
	}
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		return nil, describe(issues.Errors()[0])
	}
	if !ast.OutputType().IsExactType(cel.BoolType) {
		return nil, fmt.Errorf("the CEL expression has type %s, not bool", ast.OutputType())
	}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize), cel.CustomDecoratorV2(limitRegexps)}
	// Counting makes a run several times slower, and most expressions cannot
	// reach the limit on any request.
	if cost, err := env.EstimateCost(ast, unboundedInput{}); err != nil || cost.Max > costLimit {
		options = append(options, cel.CostLimit(costLimit))
	}
	program, err := env.Program(ast, options...)
	if err != nil {
		return nil, fmt.Errorf("the CEL expression cannot run: %s", oneLine(err.Error()))
	}
	return func(r match.Request) bool {
		result, _, err := program.Eval(&input{request: r})
		return err == nil && result == types.True
	}, nil
}

func describe(e *cel.Error) error {
	message := oneLine(strings.TrimSuffix(e.Message, " (in container '')"))
	// Each variable is declared under its whole name, so CEL blames the first half.
	if strings.HasSuffix(message, "reference to 'request'") || strings.HasSuffix(message, "reference to 'source'") {
		message = "no such variable; there are request.scheme, .host, .method, .path, .headers, .query and .cookies, and source.address"
	}
	if e.Location.Line() < 1 {
		return errors.New("CEL: " + message)
	}
	return fmt.Errorf("CEL line %d, column %d: %s", e.Location.Line(), max(e.Location.Column(), 0)+1, message)
}

// oneLine keeps the text that CEL quotes from an expression from breaking a report.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r <= ' ' || 0x7f <= r && r < 0xa0 }), " ")
}

// unboundedInput makes a cost estimate assume nothing about the request.
type unboundedInput struct{}

func (unboundedInput) EstimateSize(checker.AstNode) *checker.SizeEstimate { return nil }

func (unboundedInput) EstimateCallCost(string, string, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
	return nil
}

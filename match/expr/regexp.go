package expr

import (
	"fmt"
	"regexp/syntax"

	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
)

// CEL charges for a call only once it has returned, which is too late for a huge
// regular expression that was taken from the request. Its own guard against those,
// RegexProgramSizeLimit, panics on a counted repeat such as "a{3}" (v0.31.0).

const (
	maxRegexpSize = 2000           // in bytes, and in parts once repeats are written out
	maxRegexpWork = 40 * costLimit // parts times bytes of text; CEL charges one unit for 40
)

// limitRegexps checks the pattern of a call of matches: a literal now, and any
// other before each call.
func limitRegexps(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := step.(interpreter.InterpretableCall)
	if !ok || call.Function() != overloads.Matches || len(call.Args()) != 2 {
		return step, nil
	}
	if literal, ok := call.Args()[1].(interpreter.InterpretableConst); ok {
		pattern, _ := literal.Value().(types.String)
		return step, checkRegexp(string(pattern), "")
	}
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), limitedMatches), nil
}

func limitedMatches(args ...ref.Val) ref.Val {
	text, isText := args[0].(types.String)
	pattern, isPattern := args[1].(types.String)
	if !isText || !isPattern {
		return types.NoSuchOverloadErr()
	}
	if err := checkRegexp(string(pattern), string(text)); err != nil {
		return types.WrapErr(err)
	}
	return text.Match(pattern)
}

func checkRegexp(pattern, text string) error {
	size := len(pattern)
	if size <= maxRegexpSize {
		re, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return err
		}
		size = regexpSize(re)
	}
	if size > maxRegexpSize || len(text) > maxRegexpWork/size {
		return fmt.Errorf("the regular expression %.40q is too large", pattern)
	}
	return nil
}

// regexpSize counts the parts of re. The parser has bounded the result.
func regexpSize(re *syntax.Regexp) int {
	size := 0
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += regexpSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return max(1, size)
}

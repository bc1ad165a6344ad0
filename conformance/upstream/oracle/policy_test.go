package oracle

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/cel/environment"
	"sigs.k8s.io/yaml"
)

// A policy is a ValidatingAdmissionPolicy that is installed with the CRDs, and
// holds the rules that cost too much for them.
type policy struct {
	spec     admissionv1.ValidatingAdmissionPolicySpec
	programs map[string]cel.Program // by their text
}

// readPolicy returns nil if there is no such file.
func readPolicy(path string) *policy {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var manifest admissionv1.ValidatingAdmissionPolicy
	if err := yaml.UnmarshalStrict(must(kubectlDocuments(must(text, err)))[0], &manifest); err != nil {
		panic(err)
	}
	base := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
	env := must(base.Extend(cel.Variable("object", cel.DynType), cel.Variable("request", cel.DynType), cel.Variable("variables", cel.DynType)))
	p := &policy{manifest.Spec, make(map[string]cel.Program)}
	compile := func(expression string) {
		ast, issues := env.Compile(expression)
		p.programs[expression] = must(env.Program(must(ast, issues.Err())))
	}
	for _, v := range p.spec.Variables {
		compile(v.Expression)
	}
	for _, v := range p.spec.Validations {
		compile(v.Expression)
	}
	return p
}

// admitter returns the policy's verdict on creating objects of one resource.
func (p *policy) admitter(plural string) func(object) error {
	if p == nil || !slices.Contains(p.spec.MatchConstraints.ResourceRules[0].Resources, plural) {
		return func(object) error { return nil }
	}
	return func(o object) error {
		variables := object{}
		eval := func(expression string) ref.Val {
			value, _, err := p.programs[expression].Eval(object{
				"object": o, "variables": variables, "request": object{"resource": object{"resource": plural}},
			})
			return must(value, err)
		}
		for _, v := range p.spec.Variables {
			variables[v.Name] = eval(v.Expression)
		}
		for _, v := range p.spec.Validations {
			if eval(v.Expression) != types.True {
				return errors.New(v.Message)
			}
		}
		return nil
	}
}

package dataplane

import (
	"net/netip"
	"reflect"
	"regexp"
	"testing"

	"github.com/routekit/routekit/match"
)

// eachChange fills v with one of everything, and calls check while each single value
// in it is changed.
func eachChange(v reflect.Value, path string, check func(path string)) {
	old := reflect.New(v.Type()).Elem()
	old.Set(v)
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		check(path)
		eachChange(v.Elem(), path, check)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		check(path)
		eachChange(v.Index(0), path, check)
	case reflect.String:
		v.SetString("x")
		check(path)
	case reflect.Bool:
		v.SetBool(true)
		check(path)
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
		check(path)
	default:
		if prefix, ok := v.Addr().Interface().(*netip.Prefix); ok {
			*prefix = netip.MustParsePrefix("10.0.0.0/8")
			check(path)
			break
		}
		for field, value := range v.Fields() {
			if field.Name != "Hash" {
				eachChange(value, path+"."+field.Name, check)
			}
		}
	}
	v.Set(old)
}

func TestHashesCoverEveryField(t *testing.T) {
	rules, backend := make([]Rule, 1), new(Backend)
	seen := map[string]string{}
	check := func(path string) {
		hash := new(hasher).rules(rules) + hashBackend(backend)
		if other, ok := seen[hash]; ok {
			t.Errorf("a change to %s gives the same hash as one to %s", path, other)
		}
		seen[hash] = path
	}
	check("nothing")
	eachChange(reflect.ValueOf(&rules[0]).Elem(), "Rule", check)
	eachChange(reflect.ValueOf(backend).Elem(), "Backend", check)
}

// joins returns every string of up to n of the pieces.
func joins(n int, pieces ...string) []string {
	all := []string{""}
	for from := 0; n > 0; n-- {
		last := all[from:]
		from = len(all)
		for _, s := range last {
			for _, piece := range pieces {
				all = append(all, s+piece)
			}
		}
	}
	return all
}

func TestPathExpressions(t *testing.T) {
	invalid, ambiguous := regexp.MustCompile(invalidPath), regexp.MustCompile(ambiguousPath)
	paths := joins(4, "/", "/.", "..", "%2e", "%2F", "%5c", `\`, ";", "%", "2", "a")
	const digits = "0123456789abcdef"
	for c := range 256 {
		paths = append(paths, "/a"+string([]byte{byte(c)}), "/a"+string([]byte{'%', digits[c>>4], digits[c&15]}))
	}
	options := match.Options{KeepSlashes: true}
	for _, path := range paths {
		normal, err := options.NormalizePath(path)
		if invalid.MatchString(path) != (err != nil) {
			t.Fatalf("InvalidPath is wrong about %q, whose error is %v", path, err)
		}
		if err != nil {
			continue
		}
		if readings, _ := options.Readings(normal); ambiguous.MatchString(normal) != (len(readings) > 0) {
			t.Fatalf("AmbiguousPath is wrong about %q, whose readings are %q", normal, readings)
		}
	}
}

func TestGRPCMatchesAsPaths(t *testing.T) {
	methods := []match.GRPCMethod{{Service: "a"}, {Method: "a"}, {Service: "a", Method: "b"}, {Service: "a/b", Method: "a"}, {Service: "a+"}}
	for _, expr := range []string{`.*`, `.+`, `^a$`, `^a|b$`, `a?b?`, `(a|)(b*)`, `[^b]*`, `a/b|b`, `(?i)A{0,2}`, `(?P<n>a*)*`, `\Qa`, `a\b`, `(^a)?b`, `\W*`, `(a?){2}`, `^$`} {
		const typ = match.RegularExpression
		methods = append(methods, match.GRPCMethod{Type: typ, Service: expr}, match.GRPCMethod{Type: typ, Service: expr, Method: expr})
	}
	paths := joins(5, "/", "a", "b")
	for _, method := range methods {
		options := match.Options{KeepSlashes: true}
		pattern, err := options.CompileGRPC(&match.GRPC{Method: &method})
		if err != nil {
			t.Fatal(err)
		}
		b := match.NewBuilder[bool](options)
		b.Add(match.Entry[bool]{Pattern: pattern})
		exported := requestMatch(pattern).Path
		if exported.Type == Exact {
			exported.Value = anchored(regexp.QuoteMeta(exported.Value))
		}
		re := regexp.MustCompile(exported.Value)
		for _, path := range paths {
			if _, want := b.Tree().Match(&match.Request{Path: "/" + path}); re.MatchString("/"+path) != want {
				t.Errorf("%+v became %s, and matching /%s should give %t", method, re, path, want)
				break
			}
		}
	}
}

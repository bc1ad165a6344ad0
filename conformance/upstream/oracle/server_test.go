package oracle

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A release is a version of Gateway API that routekit follows.
type release struct {
	version                   string
	examples, invalidExamples int // how many files it has of each

	dir     string
	servers map[route.Channel]server
}

// releases lists them from the oldest on. A module can require only the newest,
// whose Go types the tests use, so the files come from go mod download.
var releases = sync.OnceValue(func() []*release {
	list := []*release{
		{version: "v1.6.3", examples: 88, invalidExamples: 36},
		{version: "v1.7.1", examples: 89, invalidExamples: 36},
	}
	for _, r := range list {
		download := exec.Command("go", "mod", "download", "-json", "sigs.k8s.io/gateway-api@"+r.version)
		download.Dir = os.TempDir() // keeps it out of go.sum
		output, err := download.Output()
		if err != nil {
			panic(fmt.Sprintf("%v: %v\n%s", download, err, output))
		}
		r.dir = fromJSON(output)["Dir"].(string)
		r.servers = make(map[route.Channel]server)
		for _, channel := range channels {
			r.servers[channel] = newServer(filepath.Join(r.dir, "config/crd", string(channel)))
		}
	}
	return list
})

var channels = []route.Channel{route.Standard, route.Experimental}

func newest() *release { return releases()[len(releases())-1] }

// eachRelease runs a subtest for each release.
func eachRelease(t *testing.T, test func(*testing.T, *release)) {
	for _, r := range releases() {
		t.Run(r.version, func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

// A server does to an object what an API server with one channel's CRDs does.
type server map[typeMeta]*resource

type typeMeta struct{ apiVersion, kind string }

func typeOf(o object) typeMeta {
	return typeMeta{fmt.Sprint(o["apiVersion"]), fmt.Sprint(o["kind"])}
}

type resource struct {
	namespaced bool
	schema     *structural.Structural
	openAPI    validation.SchemaValidator
	cel        func() *cel.Validator
	admit      func(object) error
}

func newServer(dir string) server {
	s, policy := make(server), readPolicy(filepath.Join(dir, "gateway.networking.k8s.io_vap_externalauthheaders.yaml"))
	for _, path := range must(filepath.Glob(filepath.Join(dir, "gateway.*.yaml"))) {
		var crd crdv1.CustomResourceDefinition
		if err := yaml.Unmarshal(must(os.ReadFile(path)), &crd); err != nil {
			panic(err)
		}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				t := typeMeta{crd.Spec.Group + "/" + version.Name, crd.Spec.Names.Kind}
				s[t] = newResource(version.Schema.OpenAPIV3Schema, crd.Spec.Scope == crdv1.NamespaceScoped)
				s[t].admit = policy.admitter(crd.Spec.Names.Plural)
			}
		}
	}
	return s
}

func newResource(external *crdv1.JSONSchemaProps, namespaced bool) *resource {
	var props apiextensions.JSONSchemaProps
	if err := crdv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil); err != nil {
		panic(err)
	}
	openAPI, _, err := validation.NewSchemaValidator(&props)
	schema := must(structural.NewStructural(&props))
	return &resource{namespaced: namespaced, schema: schema, openAPI: must(openAPI, err), cel: sync.OnceValue(func() *cel.Validator {
		return cel.NewValidator(schema, true, celconfig.PerCallLimit)
	})}
}

// create returns the object as it would be stored, without its status.
func (s server) create(o object) (object, error) {
	o = runtime.DeepCopyJSON(o)
	delete(o, "status")
	return s.store(o)
}

// store validates a whole object with strict field validation, and defaults it.
func (s server) store(o object) (object, error) {
	r := s[typeOf(o)]
	if r == nil {
		return nil, fmt.Errorf("%v is not served", typeOf(o))
	}
	meta, found, unknown, err := objectmeta.GetObjectMetaWithOptions(o, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil || !found {
		return nil, fmt.Errorf("bad metadata: %w", err)
	}
	unknown = append(unknown, pruning.PruneWithOptions(o, r.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	if len(unknown) > 0 {
		return nil, fmt.Errorf("unknown fields %q", unknown)
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(o, r.schema)
	defaulting.Default(o, r.schema)
	if !r.namespaced {
		meta.Namespace = ""
	} else if meta.Namespace == "" {
		meta.Namespace = "default"
	}
	errs := metavalidation.ValidateObjectMetaAccessor(meta, r.namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	errs = append(errs, validation.ValidateCustomResource(nil, o, r.openAPI)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, r.schema, o)...)
	if len(errs) == 0 {
		errs, _ = r.cel().Validate(context.Background(), nil, r.schema, o, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(errs) > 0 {
		return o, errs.ToAggregate()
	}
	return o, r.admit(o)
}

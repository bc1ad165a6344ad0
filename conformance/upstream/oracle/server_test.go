package oracle

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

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

// module is the folder of the module sigs.k8s.io/gateway-api.
var module = sync.OnceValue(func() string {
	return strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api").Output())))
})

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
}

var servers = sync.OnceValue(func() map[route.Channel]server {
	return map[route.Channel]server{route.Standard: newServer(route.Standard), route.Experimental: newServer(route.Experimental)}
})

func newServer(channel route.Channel) server {
	s := make(server)
	for _, path := range must(filepath.Glob(filepath.Join(module(), "config/crd", string(channel), "gateway.*.yaml"))) {
		var crd crdv1.CustomResourceDefinition
		if err := yaml.Unmarshal(must(os.ReadFile(path)), &crd); err != nil {
			panic(err)
		}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				t := typeMeta{crd.Spec.Group + "/" + version.Name, crd.Spec.Names.Kind}
				s[t] = newResource(version.Schema.OpenAPIV3Schema, crd.Spec.Scope == crdv1.NamespaceScoped)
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
	return &resource{namespaced, schema, must(openAPI, err), sync.OnceValue(func() *cel.Validator {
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
	return o, errs.ToAggregate()
}

package crd

import (
	"strings"
	"time"

	"github.com/routekit/routekit/route/internal/schema"
)

var labelValue = text(0, 63).Where(format(isLabelValue, `a label value: letters and digits, with "-", "_" and "." between them`))

var labelKeys = keys(func(s string) bool { return isQualifiedName(s, 253) })

var timestamp = anyText.Where(format(func(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil
}, "a time such as 2024-01-31T12:00:00Z"))

// metadata is what the API server asks of any custom resource.
var metadata = object(fields{
	"name":        subdomain.Required(),
	"namespace":   text(0, 63).Where(format(func(s string) bool { return s == "" || isLabel(s) }, wantLabel)),
	"labels":      schema.Map(labelValue, unlimited).Where(labelKeys),
	"annotations": schema.Map(anyText, unlimited).Where(keys(isAnnotationKey), annotationsFit, settingsAreMeant),

	"generateName":               anyText,
	"uid":                        anyText,
	"resourceVersion":            anyText,
	"selfLink":                   anyText,
	"generation":                 number(0, unlimited),
	"creationTimestamp":          timestamp,
	"deletionTimestamp":          timestamp,
	"deletionGracePeriodSeconds": number(0, unlimited),
	"finalizers":                 list(anyText, 0, unlimited),
	"managedFields":              schema.Any(),
	"ownerReferences": list(object(fields{
		"apiVersion":         anyText.Required(),
		"kind":               anyText.Required(),
		"name":               anyText.Required(),
		"uid":                anyText.Required(),
		"controller":         schema.Bool(),
		"blockOwnerDeletion": schema.Bool(),
	}), 0, unlimited),
})

func isAnnotationKey(s string) bool { return isQualifiedName(strings.ToLower(s), 253) }

// keys returns the rule that the keys of labels or annotations are valid.
func keys(valid func(string) bool) schema.Rule {
	return func(r *report, n *node) {
		for _, item := range n.Items {
			if !valid(item.Key) {
				r.KeyErrorf(item, `a key is up to 63 letters, digits, "-", "_" and ".", after an optional DNS name and "/"`)
			}
		}
	}
}

func annotationsFit(r *report, n *node) {
	size := 0
	for _, item := range n.Items {
		size += len(item.Key) + len(item.Text)
	}
	if size > 256<<10 {
		r.Errorf(n, "has %d bytes, but the most allowed is 256 KiB", size)
	}
}

// settingsAreMeant checks the annotations that routekit acts on. Others often
// hold the templates of other tools.
func settingsAreMeant(r *report, annotations *node) {
	for _, item := range annotations.Items {
		if strings.HasPrefix(item.Key, "external-dns.") || strings.HasSuffix(item.Key, "/force-ssl-redirect") {
			meant(r, item)
		}
	}
}

// resource returns the schema of a whole object. Its status is not checked,
// because a cluster ignores the status of a manifest.
func resource(spec schema.Schema) *schema.Schema {
	return new(object(fields{
		"apiVersion": anyText,
		"kind":       anyText,
		"metadata":   metadata.Required(),
		"spec":       spec.Required(),
		"status":     schema.Any(),
	}))
}

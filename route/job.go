package route

import (
	"fmt"
	"maps"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A job is a task that is running. It reads objects through its methods, which
// record what it depends on.
type job struct {
	*Compiler
	task
	notes notes
	rule  int // the rule that notes are about, or noRule

	governed []api.Key    // the route's backends that have a policy
	scratch  matches      // room that one task hands to the next
	budget   match.Budget // for the route's matches
}

const noRule = -1

// notes hold what a task has to say beside a status.
type notes struct {
	assumed  []assumption
	warnings []api.Problem
}

type assumption struct {
	rule int
	text string
}

func (j *job) begin(t task) {
	*j = job{Compiler: j.Compiler, task: t, rule: noRule, scratch: j.scratch}
	if j.graph != nil {
		j.graph.forget(t)
	}
}

func (j *job) end() {
	if len(j.notes.assumed)+len(j.notes.warnings) > 0 {
		j.draft.notes.Set(j.task, new(j.notes))
	} else if j.draft.notes.Get(j.task) != nil {
		j.draft.notes.Delete(j.task)
	}
}

func (j *job) read(f fact) {
	if j.graph != nil {
		j.graph.record(j.task, f)
	}
}

// get returns the object with that key, or nil.
func (j *job) get(key api.Key) api.Object {
	j.read(fact{key, content})
	return j.object(key)
}

// list returns the members of a list, in order of their keys.
func (j *job) list(key api.Key, of aspect) []api.Object {
	j.read(fact{key, of})
	var members []api.Object
	for _, key := range slices.SortedFunc(maps.Keys(j.lists[fact{key, of}]), api.Key.Compare) {
		members = append(members, j.object(key))
	}
	return members
}

// assumes reports whether the job may take something for granted, and notes it.
func (j *job) assumes(key api.Key, claim string) bool {
	if j.options.assume {
		j.notes.assumed = append(j.notes.assumed, assumption{j.rule, key.String() + " " + claim})
	}
	return j.options.assume
}

// assumedSince returns the assumptions after the first n.
func (j *job) assumedSince(n int) []string {
	var texts []string
	for _, a := range j.notes.assumed[n:] {
		texts = append(texts, a.text)
	}
	return texts
}

// warn notes a part of an object that has no effect, or not the expected one.
func (j *job) warn(object api.Object, format string, args ...any) {
	p := problemAt(object, j.rule)
	p.Severity, p.Code, p.Message = api.SeverityWarning, api.CodeIgnored, fmt.Sprintf(format, args...)
	j.notes.warnings = append(j.notes.warnings, p)
}

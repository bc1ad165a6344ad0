package incr

import (
	"fmt"
	"strings"
	"testing"
)

func TestEqualSeesNoZeroValue(t *testing.T) {
	c := Collection[int, *int]{Equal: func(a, b *int) bool { return *a == *b }}
	first := new(1)
	for _, step := range []struct{ set, want *int }{{nil, nil}, {first, first}, {new(1), first}, {nil, nil}} {
		if c.Set(0, step.set); c.Peek(0) != step.want {
			t.Errorf("after setting %p the value is %p, want %p", step.set, c.Peek(0), step.want)
		}
	}
}

func TestWithoutEqualEverySetIsAChange(t *testing.T) {
	var e Engine
	var c Collection[int, string]
	runs := 0
	NewStage(&e, func(t *Task, _ int) { _, _, runs = c.Get(t, 1), c.Get(t, 2), runs+1 }).Schedule(0)
	for i, value := range []string{"", "", "a", "a"} {
		c.Set(1, value)
		if e.Run(); runs != i+1 {
			t.Fatalf("setting %q as change %d did not run the reader", value, i)
		}
	}
}

func TestAFirstReadRunsNoTaskTwice(t *testing.T) {
	for _, what := range reads {
		w, runs := newWords(), 0
		w.values.Set("x", "a1 a2")
		NewStage(&w.Engine, func(t *Task, _ int) { w.read(t, what); runs++ }).Schedule(0)
		if w.Run(); runs != 1 {
			t.Errorf("the reader of %s ran %d times", what, runs)
		}
	}
}

func TestDeletedValuesLeaveNothingBehind(t *testing.T) {
	w := newWords()
	has := func() string { return fmt.Sprint(w.set.Has(nil, 'a'), w.index.Len(nil, 'b')) }
	w.values.Set("x", strings.Repeat("a1 b1 b2 ", 2))
	before := has()
	w.values.Set("x", "")
	if before != "true 2" || has() != "false 0" || w.values.values.Len()+len(w.index.buckets)+len(w.index.entries) > 0 {
		t.Errorf("got %s, then %s, with %d values and %d buckets left", before, has(), w.values.values.Len(), len(w.index.buckets))
	}
}

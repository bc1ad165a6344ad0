package incr

// A Memo keeps the results of a function for as long as a task depends on them.
// When an input of the function changes, it runs once, and the tasks run again
// only if the result differs. That spares work where many tasks ask one question.
type Memo[K, V comparable] struct {
	compute func(*Task, K) V
	results map[K]V
	readers readers[K]
	stage   *Stage[K]
}

// NewMemo returns a memo of compute. Results are compared with ==.
func NewMemo[K, V comparable](e *Engine, compute func(t *Task, key K) V) *Memo[K, V] {
	m := &Memo[K, V]{compute: compute, results: map[K]V{}}
	m.stage = newStageAt(0, e, m.refresh) // before every stage that may read it
	// A task forgets its reads just before it makes them again, so the result
	// must outlive its last reader for a moment.
	m.readers.unread = newStageAt(0, e, m.dropIfUnread).Schedule
	return m
}

// Get returns the result for key, and makes t depend on it.
func (m *Memo[K, V]) Get(t *Task, key K) V {
	m.readers.add(t, key)
	if _, ok := m.results[key]; !ok {
		m.stage.runTask(key)
	}
	return m.results[key]
}

func (m *Memo[K, V]) refresh(t *Task, key K) {
	if t != nil && !m.readers.has(key) {
		delete(m.results, key)
		return
	}
	old, known := m.results[key]
	result := m.compute(t, key)
	if m.results[key] = result; known && result != old {
		m.readers.invalidate(key)
	}
}

func (m *Memo[K, V]) dropIfUnread(_ *Task, key K) {
	if !m.readers.has(key) {
		m.stage.runTask(key)
	}
}

package incr

// A dependency is kept on both sides. The task lists what it read, so that it can
// forget all that before it runs again. Each thing that can be read lists its
// readers, so that a change finds them without a search.

// A Task is the work of one stage for one key. Reads through a nil Task are not
// recorded.
type Task struct {
	schedule func()
	reads    []dependency
}

// Forget drops what t has read, so that no change makes it due. A task whose
// subject is gone calls it last, and then takes no memory.
func (t *Task) Forget() {
	if t == nil {
		return
	}
	for _, d := range t.reads {
		d.remove(t)
	}
	clear(t.reads)
	t.reads = t.reads[:0]
}

// A dependency is a readersOfKey of any type of key.
type dependency interface {
	remove(*Task)
}

// readers holds the tasks that have read each key of one source.
type readers[K comparable] struct {
	byKey  map[K]*readersOfKey[K]
	unread func(K) // if set, it is told when a key loses its last reader
}

type readersOfKey[K comparable] struct {
	source *readers[K]
	key    K
	tasks  map[*Task]struct{}
}

func (r *readers[K]) add(t *Task, key K) {
	if t == nil {
		return
	}
	of := r.byKey[key]
	if of == nil {
		if r.byKey == nil {
			r.byKey = map[K]*readersOfKey[K]{}
		}
		of = &readersOfKey[K]{r, key, map[*Task]struct{}{}}
		r.byKey[key] = of
	}
	if _, ok := of.tasks[t]; !ok {
		of.tasks[t] = struct{}{}
		t.reads = append(t.reads, of)
	}
}

func (of *readersOfKey[K]) remove(t *Task) {
	if delete(of.tasks, t); len(of.tasks) > 0 {
		return
	}
	delete(of.source.byKey, of.key)
	if of.source.unread != nil {
		of.source.unread(of.key)
	}
}

func (r *readers[K]) has(key K) bool { return r.byKey[key] != nil }

// invalidate makes the readers of key due.
func (r *readers[K]) invalidate(key K) {
	if of := r.byKey[key]; of != nil {
		for t := range of.tasks {
			t.schedule()
		}
	}
}

package incr

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"
)

func TestSnapshotsEqualClonedMaps(t *testing.T) {
	for _, keys := range []int{1, 3, leafLen + 1, 2 * leafLen * branchLen} {
		t.Run(fmt.Sprint(keys), func(t *testing.T) { compareWithClonedMaps(t, keys) })
	}
}

func compareWithClonedMaps(t *testing.T, keys int) {
	rng := rand.New(rand.NewPCG(1, 2))
	var m Map[int, int]
	twin := map[int]int{}
	var snapshots []Map[int, int]
	var twins []map[int]int
	for step := 1; step <= 20000; step++ {
		if key := rng.IntN(keys); rng.IntN(3) == 0 {
			m.Delete(key)
			delete(twin, key)
		} else {
			m.Set(key, step)
			twin[key] = step
		}
		if rng.IntN(500) == 0 {
			snapshots, twins = append(snapshots, m.Snapshot()), append(twins, maps.Clone(twin))
		}
	}
	for i, snapshot := range snapshots {
		for key := range keys {
			if got, want := snapshot.Get(key), twins[i][key]; got != want {
				t.Fatalf("snapshot %d: Get(%d) = %d, want %d", i, key, got, want)
			}
		}
		if got, want := slices.Sorted(snapshot.Keys()), slices.Sorted(maps.Keys(twins[i])); !slices.Equal(got, want) || snapshot.Len() != len(want) {
			t.Fatalf("snapshot %d: Len = %d, Keys = %v, want %v", i, snapshot.Len(), got, want)
		}
		if got, want := slices.Sorted(snapshot.Values()), slices.Sorted(maps.Values(twins[i])); !slices.Equal(got, want) {
			t.Fatalf("snapshot %d: Values = %v, want %v", i, got, want)
		}
	}
}

func TestDeleteReleasesTheValue(t *testing.T) {
	var m Map[int, *string]
	m.Set(1, new("kept"))
	m.Set(2, new("deleted"))
	deleted := weak.Make(m.Get(2))
	m.Delete(2)
	if runtime.GC(); deleted.Value() != nil {
		t.Error("the deleted value is still alive")
	}
	runtime.KeepAlive(&m)
}

func ExampleMap_Keys() {
	var m Map[string, int]
	for i, key := range []string{"d", "a", "c", "a", "b"} {
		m.Set(key, i)
	}
	fmt.Println(slices.Collect(m.Keys()))
	m.Delete("d")
	fmt.Println(slices.Collect(m.Keys()))
	// Output:
	// [d a c b]
	// [b a c]
}

func ExampleMap_Snapshot() {
	var m Map[string, int]
	m.Set("routes", 1)
	before := m.Snapshot()
	m.Set("routes", 2)
	fmt.Println(before.Get("routes"), m.Get("routes"))
	// Output: 1 2
}

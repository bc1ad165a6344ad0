package flux

import "testing"

func TestSubstitute(t *testing.T) {
	vars := map[string]variable{
		"HOST": {value: "shop.example.com", set: true}, "UP": {value: "ABC\n", set: true},
		"EMPTY": {set: true}, "TOKEN": {value: "hunter2", set: true, secret: true},
	}
	for text, want := range map[string]string{
		"a.${HOST}:${UP}":          "a.shop.example.com:ABC",
		"$HOST $${HOST} ${a.b}":    "$HOST ${HOST} ${a.b}",
		"${UNSET} ${UNSET/a/b}":    "${UNSET} ${UNSET/a/b}",
		"${TOKEN} ${TOKEN:=x}":     "${TOKEN} ${TOKEN:=x}",
		"${UNSET:=x}${EMPTY:-y}":   "xy",
		"${UNSET=${UP}} ${UP:=x}":  "ABC ABC",
		"${HOST/./-} ${HOST//./-}": "shop-example.com shop-example-com",
		`${HOST/./\/} ${HOST/.c}`:  "shop/example.com shop.exampleom",
		"${UP/#A/x} ${UP/%A/x}":    "xBC ABC",
		"${HOST#*.} ${HOST##*.}":   "example.com com",
		"${HOST%.*} ${HOST%%.*}":   "shop.example shop",
		"${UP#[AB]} ${UP#x}":       "BC ABC",
		"${UP:1} ${UP:1:1}":        "BC B",
		"${UP:0:-1} ${UP:9}":       "AB ",
		"${UP,} ${UP,,} ${#UP}":    "aBC abc 3",
		"${HOST^} ${EMPTY^}":       "Shop.example.com ",
	} {
		if got := substitute(text, func(name string) variable { return vars[name] }); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

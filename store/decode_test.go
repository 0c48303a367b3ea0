package store

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"dotclaude/internal/text/jsonline"
)

// The values are made from the types, so this fails for a new field that decode cannot read, such as one without a tag.
func TestAColumnIsDecodedAsEncodingJSONDoesIt(t *testing.T) {
	t.Run("detail", rapid.MakeCheck(decodesAlike[Detail]))
	t.Run("place", rapid.MakeCheck(decodesAlike[Place]))
	t.Run("list", rapid.MakeCheck(decodesAlike[[]string]))
	t.Run("covers", rapid.MakeCheck(decodesAlike[map[string]string]))
}

func decodesAlike[T any](t *rapid.T) {
	text := jsonline.String(rapid.Make[T]().Draw(t, "value"))
	var want T
	if text != "{}" && text != "[]" {
		if err := json.Unmarshal([]byte(text), &want); err != nil {
			t.Fatal(err)
		}
	}
	if got := decode[T](text); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s\ngot  %+v\nwant %+v", text, got, want)
	}
}

func TestAFieldOfALaterReleaseIsPassedOver(t *testing.T) {
	got := decode[Detail](`{"later":{"start":"no"},"start":"abc","spec":{"later":[1],"size":"large"}}`)
	if want := (Detail{Start: "abc", Spec: &Spec{Size: Large}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

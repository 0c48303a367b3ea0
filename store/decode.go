package store

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// decode returns the value of a JSON column, which the store wrote.
//
// Before encoding/json reads a struct, it studies every type that the struct could contain. For a [Detail] that is a
// twentieth of a status, and grows with each field. This looks only at the types that the text has.
func decode[T any](text string) (value T) {
	if len(text) > len("{}") {
		decodeInto(reflect.ValueOf(&value).Elem(), gjson.Parse(text))
	}
	return value
}

// decodeInto sets the usual kinds of value itself, and leaves all else to encoding/json.
func decodeInto(target reflect.Value, source gjson.Result) {
	switch kind := target.Kind(); {
	case kind == reflect.String && source.Type == gjson.String:
		target.SetString(source.Str)
	case kind == reflect.Bool && source.IsBool():
		target.SetBool(source.Bool())
	case target.CanInt() && source.Type == gjson.Number:
		target.SetInt(source.Int())
	case kind == reflect.Pointer && source.Type != gjson.Null:
		target.Set(reflect.New(target.Type().Elem()))
		decodeInto(target.Elem(), source)
	case kind == reflect.Slice && source.IsArray():
		items := source.Array()
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i, item := range items {
			decodeInto(target.Index(i), item)
		}
	case target.Type() == reflect.TypeFor[map[string]string]() && source.IsObject():
		entries := map[string]string{}
		for key, value := range source.ForEach {
			entries[key.Str] = value.Str
		}
		target.Set(reflect.ValueOf(entries))
	case kind == reflect.Struct && source.IsObject():
		fields := jsonFields(target.Type())
		for key, value := range source.ForEach {
			if index, known := fields[key.Str]; known {
				decodeInto(target.Field(index), value)
			}
		}
	default:
		_ = json.Unmarshal([]byte(source.Raw), target.Addr().Interface()) // the store wrote it
	}
}

// fieldsByType has what jsonFields has returned.
var fieldsByType sync.Map

// jsonFields returns the index of each field of a struct, by the name in its tag. Each field in a column has a tag.
func jsonFields(structType reflect.Type) map[string]int {
	if fields, found := fieldsByType.Load(structType); found {
		return fields.(map[string]int)
	}
	fields := make(map[string]int, structType.NumField())
	for i := range structType.NumField() {
		name, _, _ := strings.Cut(structType.Field(i).Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields[name] = i
		}
	}
	fieldsByType.Store(structType, fields)
	return fields
}

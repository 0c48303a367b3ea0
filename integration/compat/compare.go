package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// difference is one way in which this build's JSON breaks a script that was written for the release's.
type difference struct {
	// field is a path as jq writes it, such as .packages[0].state.
	field   string
	problem string
}

// comparer compares the JSON of a release with this build's. This build may add fields, and change nothing else.
type comparer struct {
	leeway leeway
	// ids is set if each build wrote a project of its own, so that ids and times cannot be equal.
	ids *idPairs
}

// compare returns the differences between two decoded JSON values.
func (c comparer) compare(field string, released, current any) []difference {
	if typeName(released) != typeName(current) {
		return []difference{retyped(field, released, current)}
	}
	switch released := released.(type) {
	case map[string]any:
		return c.compareObjects(field, released, current.(map[string]any))
	case []any:
		return c.compareLists(field, released, current.([]any))
	case string:
		if c.ids != nil && c.ids.match(released, current.(string)) {
			return nil
		}
	}
	if released == current {
		return nil
	}
	return []difference{{field, fmt.Sprintf("was %s, and is now %s", excerpt(released), excerpt(current))}}
}

func (c comparer) compareObjects(field string, released, current map[string]any) []difference {
	var found []difference
	for _, key := range slices.Sorted(maps.Keys(released)) {
		inner := field + "." + key
		value, present := current[key]
		switch {
		case !present:
			found = append(found, difference{inner, "is missing"})
		case c.leeway.onlyTypeCounts(key, released[key]):
			found = append(found, c.leeway.compareTypes(inner, released[key], value)...)
		default:
			found = append(found, c.compare(inner, released[key], value)...)
		}
	}
	return found
}

func (c comparer) compareLists(field string, released, current []any) []difference {
	if c.leeway.listKey != "" && len(released) > 0 && keyOf(released[0], c.leeway.listKey) != "" {
		return c.compareByKey(field, released, current)
	}
	if len(released) != len(current) {
		problem := fmt.Sprintf("had length %d, and now has %d: %s", len(released), len(current), excerpt(current))
		return []difference{{field, problem}}
	}
	var found []difference
	for i := range released {
		found = append(found, c.compare(fmt.Sprintf("%s[%d]", field, i), released[i], current[i])...)
	}
	return found
}

// compareByKey compares a list that may grow. It looks up each released item by its key.
func (c comparer) compareByKey(field string, released, current []any) []difference {
	byKey := map[string][]any{}
	for _, item := range current {
		key := keyOf(item, c.leeway.listKey)
		byKey[key] = append(byKey[key], item)
	}
	var found []difference
	for _, item := range released {
		key := keyOf(item, c.leeway.listKey)
		inner := fmt.Sprintf("%s[%s]", field, key)
		if len(byKey[key]) == 0 {
			found = append(found, difference{inner, "is missing"})
			continue
		}
		found = append(found, c.compare(inner, item, byKey[key][0])...)
		byKey[key] = byKey[key][1:]
	}
	return found
}

// keyOf returns the text of one field of an object, or "" if there is none.
func keyOf(item any, field string) string {
	object, _ := item.(map[string]any)
	key, _ := object[field].(string)
	return key
}

// compareTypes compares the fields and types of two values, and not their contents or the lengths of their lists.
func (l leeway) compareTypes(field string, released, current any) []difference {
	if typeName(released) != typeName(current) {
		return []difference{retyped(field, released, current)}
	}
	var found []difference
	switch released := released.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(released)) {
			value, present := current.(map[string]any)[key]
			if !present {
				found = append(found, difference{field + "." + key, "is missing"})
				continue
			}
			if slices.Contains(l.anyType, key) {
				continue
			}
			found = append(found, l.compareTypes(field+"."+key, released[key], value)...)
		}
	case []any:
		for i, item := range released {
			found = append(found, l.findItemOfType(fmt.Sprintf("%s[%d]", field, i), item, current.([]any))...)
		}
	}
	return found
}

// findItemOfType returns how the closest of the current items differs in type from a released one.
func (l leeway) findItemOfType(field string, released any, current []any) []difference {
	var closest []difference
	for i, item := range current {
		found := l.compareTypes(field, released, item)
		if i == 0 || len(found) < len(closest) {
			closest = found
		}
	}
	return closest
}

func retyped(field string, released, current any) difference {
	return difference{field, fmt.Sprintf("was %s, and is now %s", typeName(released), typeName(current))}
}

func typeName(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "a string"
	case float64:
		return "a number"
	case bool:
		return "a boolean"
	}
	return "null"
}

// excerpt returns the start of a value's JSON.
func excerpt(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON
	return fmt.Sprintf("%.200s", text)
}

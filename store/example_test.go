package store_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"dotclaude/store"
)

// A package cannot be approved before a verify has passed.
func Example() {
	ctx := context.Background()
	// For a project's own store: store.Open(ctx, ".dotclaude/store.db", store.Options{Write: true})
	s, err := store.InMemory(ctx, store.Options{})
	check(err)
	defer s.Close()

	requirements := []store.Requirement{{Number: 1, Name: "Lockout"}}
	spec := store.Spec{Size: store.Medium, Verify: "make test", Requirements: requirements}
	change, _, err := s.Begin(ctx, "login", "", spec)
	check(err)
	brief := store.Brief{Verify: "make test", Satisfies: []string{"REQ-1"}}
	_, err = s.Revise(ctx, change, store.Revision{Spec: spec, Briefs: []store.Proposal{{ID: "P1", Brief: brief}}})
	check(err)
	pkg, err := s.Package(ctx, change, "P1")
	check(err)

	_, err = s.Review(ctx, pkg, store.Verdict{Approve: true})
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		fmt.Println(refused.Reasons[0].Code, "-", refused.Reasons[0].Fix)
	}
	_, err = s.Implement(ctx, pkg, store.Claim{})
	check(err)
	table, err := s.Query(ctx, "SELECT change_id, id, state FROM v_packages")
	check(err)
	fmt.Println(table.Rows)
	// Output:
	// wrong-state - dotclaude spec implement login/P1
	// [[login P1 doing]]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

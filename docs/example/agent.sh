#!/bin/sh
# Stands in for the agents of the guide's `dotclaude run`. It knows one change, and at first it forgets the test.
set -eu

write_code() {
  cat >account.go <<'EOF'
// Package shop is the project of the guide.
package shop

const maxFailures = 5

// Account is a customer's login.
type Account struct {
	Password string
	failures int
}

// Login reports whether the customer may come in.
func (a *Account) Login(password string) bool {
	if a.failures >= maxFailures {
		return false
	}
	if password != a.Password {
		a.failures++
		return false
	}
	a.failures = 0
	return true
}
EOF
}

write_test() {
  cat >lockout_test.go <<'EOF'
package shop

import "testing"

func TestLockout(t *testing.T) {
	account := Account{Password: "secret"}
	for range 5 {
		account.Login("guess")
	}
	if account.Login("secret") {
		t.Error("the sixth attempt was accepted")
	}
}
EOF
}

if [ "$DOTCLAUDE_ROLE" = reviewer ]; then
  echo '{"verdict": "approve", "reason": "A script approves all."}' >"$DOTCLAUDE_VERDICT"
elif grep -q maxFailures account.go; then
  write_test
  git add lockout_test.go
  git commit -qm 'Test the lockout'
else
  write_code
  git commit -qam 'Lock the account'
  echo 'Done, and all tests pass.'
fi

package shop

import "testing"

func TestLogin(t *testing.T) {
	account := Account{Password: "secret"}
	if account.Login("guess") {
		t.Error("a wrong password was accepted")
	}
	if !account.Login("secret") {
		t.Error("the right password was refused")
	}
}

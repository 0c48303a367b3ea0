// Package shop is the project of the guide.
package shop

// Account is a customer's login.
type Account struct {
	Password string
}

// Login reports whether the customer may come in.
func (a *Account) Login(password string) bool {
	return password == a.Password
}

package project

import (
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// IsCheckout reports whether dir is the root of a checkout of this repository.
func (p *Project) IsCheckout(dir string) bool {
	_, found := p.checkoutAt(dir)
	return found
}

// CheckoutRoot returns the root of this repository's checkout at dir, or "" if dir is no such root. All spellings of
// one folder give the same result, so results can be compared with each other, with Main and with Home.
func (p *Project) CheckoutRoot(dir string) string {
	checkout, found := p.checkoutAt(dir)
	switch {
	case !found:
		return ""
	case textfile.SamePlace(dir, p.Main):
		return p.Main
	}
	return checkout.RegisteredRoot()
}

func (p *Project) checkoutAt(dir string) (git.Checkout, bool) {
	if dir == "" {
		return git.Checkout{}, false
	}
	checkout, err := git.Locate(dir)
	return checkout, err == nil && textfile.SamePlace(checkout.Root, dir) && checkout.SameRepository(p.Here)
}

// InMain reports whether the command runs in the main checkout.
func (p *Project) InMain() bool { return textfile.SamePlace(p.Here.Root, p.Main) }

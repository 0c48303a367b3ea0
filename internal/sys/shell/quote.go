package shell

import "strings"

// Quote makes text one word for any POSIX sh. It adds quotes only where they are needed.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/.@+-"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return QuoteAlways(text)
}

// QuoteAlways is Quote with the quotes in every case.
func QuoteAlways(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
